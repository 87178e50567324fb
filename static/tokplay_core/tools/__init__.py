"""The logic behind the page's tabs, one module for each. A function's result must be JSON."""
