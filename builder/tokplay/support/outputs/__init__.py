"""The one way to write what an output option names.

An output replaces only an earlier one of the same kind, unless it is forced, and never an input.
Making the object checks that, so make it before the work begins.
"""

from tokplay.support.outputs.file import OutputFile
from tokplay.support.outputs.folder import EditableFolder, OutputFolder

__all__ = ["EditableFolder", "OutputFile", "OutputFolder"]
