"""The committed module is what the source gives."""

from scripts.build_kernel import MODULE, build


def test_the_source_gives_the_committed_bytes(tmp_path):
    build(tmp_path / "kernel.wasm")
    is_current = (tmp_path / "kernel.wasm").read_bytes() == MODULE.read_bytes()
    assert is_current, "Run `make kernel`, and commit the module."
