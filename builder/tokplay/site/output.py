"""A site's folder, which may hold just one file."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from tokplay.support.outputs import OutputFolder

# A single file has no listing beside it, and ends with this instead.
_STAMP = b"<!-- Built by tokplay -->"
_ATTRIBUTES = ".gitattributes"
_KEEP_BYTES = b"# Browsers check these files' sums, so git must not change line ends.\n* -text\n"


class SiteFolder(OutputFolder):
    def __init__(self, path: Path, *, inputs: Iterable[Path] = (), force: bool = False) -> None:
        super().__init__(path, "a site", ".tokplay", inputs=inputs, force=force)

    def _marked(self, files: Mapping[str, bytes], earlier: set[str]) -> dict[str, bytes]:
        if len(files) == 1:
            return {path: b"%s\n%s\n" % (data, _STAMP) for path, data in files.items()}
        if _ATTRIBUTES in earlier or not (self.path / _ATTRIBUTES).exists():
            files = {**files, _ATTRIBUTES: _KEEP_BYTES}
        return super()._marked(files, earlier)

    def _listed_files(self) -> set[str]:
        if listed := super()._listed_files():
            return listed
        page = self.path / "index.html"
        is_stamped = page.is_file() and page.read_bytes().rstrip().endswith(_STAMP)
        return {page.name} if is_stamped else set()
