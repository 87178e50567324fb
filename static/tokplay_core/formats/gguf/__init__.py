"""Reads the tokenizer in a GGUF file as llama.cpp does, since that is what runs the file."""

REFERENCE = {"library": "llama.cpp", "version": "b9222"}
"""The build that the tests hold it to, which scripts/install_tools.sh installs."""
