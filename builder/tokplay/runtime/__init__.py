"""The Python that runs in the browser: Pyodide, cut down to what the core needs and precompiled."""
