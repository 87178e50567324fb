import pytest

from tests.support.kernel import everything_in_the_kernel, plain_python


@pytest.fixture(params=[everything_in_the_kernel, plain_python], ids=["kernel", "plain"])
def engine(request):
    """Run the test both ways."""
    with request.param():
        yield
