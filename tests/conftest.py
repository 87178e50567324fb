"""What holds for every test: seeded properties, tiktoken's cache, and no stray network use."""

import os
import sys
from urllib.parse import urlsplit
from urllib.request import getproxies

import pytest
from hypothesis import HealthCheck, settings

from tests.support.vocabularies import TIKTOKEN_CACHE, seed_tiktoken_cache

settings.register_profile(
    "quick", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
# For a longer search: pytest --hypothesis-profile thorough
settings.register_profile("thorough", settings.get_profile("quick"), max_examples=2000)
settings.load_profile("quick")

os.environ["TIKTOKEN_CACHE_DIR"] = str(TIKTOKEN_CACHE)
os.environ["TOKENIZERS_PARALLELISM"] = "false"

HUB_DOMAINS = (".huggingface.co", ".hf.co")
OTHER_HOSTS = {"localhost", "127.0.0.1", "::1"} | {
    urlsplit(url).hostname for url in [os.environ.get("HF_ENDPOINT", ""), *getproxies().values()]
}


def refuse_other_hosts(event, arguments):
    """npm and pip run in processes of their own, so only the hub is ever looked up from here."""
    if event == "socket.getaddrinfo" and (host := arguments[0]):
        host = host.decode() if isinstance(host, bytes) else host
        if host not in OTHER_HOSTS and not f".{host}".endswith(HUB_DOMAINS):
            pytest.fail(f"A test tried to reach {host}.")


sys.addaudithook(refuse_other_hosts)


@pytest.fixture(scope="session", autouse=True)
def tiktoken_cache():
    seed_tiktoken_cache()


def pytest_collection_modifyitems(items):
    for item in items:
        if item.get_closest_marker("exhaustive"):
            item.add_marker(pytest.mark.timeout(1800))
