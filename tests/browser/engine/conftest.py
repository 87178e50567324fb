import pytest
from tokenizers import Tokenizer

from tests.support.engines import open_engine
from tests.support.server import StaticServer
from tests.support.vocabularies import tokenizer_json


@pytest.fixture(scope="session")
def gpt2():
    return Tokenizer.from_file(str(tokenizer_json("gpt2")))


@pytest.fixture
def server(site, serve):
    """The shared site on a server that the test may give faults."""
    return serve(site.folder)


@pytest.fixture
def fresh(page, server, site):
    """A page whose engine has not started."""
    return open_engine(page, server, site.manifest)


@pytest.fixture(scope="package")
def running(browser, site):
    """A page whose engine is shared, for tests that do it no harm."""
    with StaticServer(site.folder) as server, browser.new_context() as context:
        yield open_engine(context.new_page(), server, site.manifest)
