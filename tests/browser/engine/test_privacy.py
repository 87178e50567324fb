from tests.support.browser import open_site
from tests.support.engines import REACHES


def test_the_content_security_policy_binds_the_worker(page, watch, site, serve):
    other = serve(site.folder, headers={"Access-Control-Allow-Origin": "*"})
    watch.allow_origin(site.url)
    watch.allow_origin(other.url)
    watch.expect("Content Security Policy")
    [worker] = open_site(page, site.url).workers
    assert worker.evaluate(REACHES, f"{site.url}icon.svg")
    assert not worker.evaluate(REACHES, f"{other.url}icon.svg")
    assert not other.requests
