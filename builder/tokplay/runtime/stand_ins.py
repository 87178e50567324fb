"""Replacements for the parts of Pyodide that it loads at every start, and the core never uses.

The core is synchronous and installs no packages. Without an event loop and a package installer,
far fewer modules are downloaded and imported. These fit the pinned version of Pyodide.
"""

STAND_INS = {
    # Pyodide's C code imports it at once, but looks inside only when something is awaited.
    "asyncio/__init__.py": b"",
    # The original starts the event loop.
    "pyodide/__init__.py": b"",
    # Pyodide's JavaScript uses these as it starts.
    "pyodide/_package_loader.py": b"""
class Folder:
    def __str__(self):
        return "/usr/lib"

SITE_PACKAGES = DSO_DIR = Folder()

def init_loaded_packages():
    pass
""",
}
