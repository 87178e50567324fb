"""The bridge to the page's worker, and each tab's answers, which must be JSON."""
