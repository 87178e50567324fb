import pytest


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    """An empty working folder, and an empty cache."""
    folder = tmp_path / "mön projet"
    folder.mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setenv("TOKPLAY_CACHE_DIR", str(tmp_path / "cache"))
    return folder
