import pytest
from huggingface_hub import constants, hf_api

from tests.support.mock_hub import MockHub
from tokplay.support.cache import cache_dir

USUAL_CACHE = cache_dir()


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    """An empty working folder, and an empty cache."""
    folder = tmp_path / "mön projet"
    folder.mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setenv("TOKPLAY_CACHE_DIR", str(tmp_path / "cache"))
    return folder


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """A mock hub, for this process and for those that it starts."""
    hub = MockHub()
    for name in ("HF_TOKEN", "HF_HUB_CACHE", "HF_HUB_OFFLINE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HF_HOME", str(tmp_path / "hub"))
    monkeypatch.setenv("HF_ENDPOINT", hub.url)
    monkeypatch.setenv("HF_HUB_DISABLE_TELEMETRY", "1")
    # The library read the environment when it was imported.
    monkeypatch.setattr(hf_api.api, "endpoint", hub.url)
    for name, value in {
        "ENDPOINT": hub.url,
        "HUGGINGFACE_CO_URL_TEMPLATE": hub.url + "/{repo_id}/resolve/{revision}/{filename}",
        "HF_HUB_CACHE": str(tmp_path / "hub/hub"),
        "HF_TOKEN_PATH": str(tmp_path / "hub/token"),
    }.items():
        monkeypatch.setattr(constants, name, value)
    yield hub
    hub.stop()


@pytest.fixture
def runtime():
    """Lend the test's empty cache the runtime, which is slow to fetch and compile."""
    cache_dir().mkdir()
    for kind in ("packages", "bytecode"):
        (USUAL_CACHE / kind).mkdir(parents=True, exist_ok=True)
        (cache_dir() / kind).symlink_to(USUAL_CACHE / kind)
