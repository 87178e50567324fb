"""The tokenizer, in pure Python, for CPython and Pyodide alike. Private: use `tokplay.load`."""
