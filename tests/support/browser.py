"""Start Chromium, open a site in it, and watch what the page does."""

import os
import re
import shutil
from urllib.parse import urlsplit

CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
DISABLED_FEATURES = (
    # Pages for the browser's own toolbar, which cost over a second of CPU in each new context.
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,PreloadTopChromeWebUI,"
    "InitialWebUI,WebUIReloadButton,"
    # From Playwright's list, which this one replaces. They keep Chromium off the network.
    "AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,HttpsUpgrades,"
    "HttpsFirstBalancedModeAutoEnable,LensOverlay,MediaRouter,PaintHolding,"
    "ThirdPartyStoragePartitioning,AvoidCorsURLLoaderRestartOnRedirect,OptimizationHints,"
    "NetworkTimeServiceQuerying,AimEnabled,PreconnectToSearch"
)
QUIET_FLAGS = ["--disable-gpu", "--disable-quic", f"--disable-features={DISABLED_FEATURES}"]
TIMEOUT_MS = 60_000


def chromium_options():
    """For Playwright's `launch`. With no Chromium named or on PATH, it uses Playwright's own."""
    found = filter(None, map(shutil.which, CHROMIUM_NAMES))
    path = os.environ.get("TOKPLAY_CHROMIUM") or next(found, None)
    return {"executable_path": path, "args": QUIET_FLAGS}


def open_site(page, url):
    page.goto(url)
    wait_until_live(page)
    return page


def wait_until_live(page):
    # Playwright's own waiting uses eval, which the site's Content-Security-Policy refuses.
    page.evaluate(
        """async (timeout) => {
          const late = new Promise((_, reject) =>
            setTimeout(() => reject(new Error("The page did not come alive.")), timeout));
          const pause = () => new Promise((resolve) => setTimeout(resolve, 20));
          while (!window.tokplay) await Promise.race([pause(), late]);
          await Promise.race([window.tokplay.ready, late]);
        }""",
        TIMEOUT_MS,
    )


class Watch:
    """Collects console errors, and requests to any origin but the one that a page was opened at."""

    def __init__(self):
        self.requests = []
        self._errors = []
        self._expected = []
        self._origins = set()

    def attach(self, context):
        context.on("console", self._on_console)
        context.on("weberror", lambda event: self._errors.append(f"Uncaught {event.error}"))
        context.on("request", self._on_request)

    def expect(self, pattern):
        """Allow the console errors that this regex finds."""
        self._expected.append(pattern)

    def allow_origin(self, url):
        self._origins.add(_origin(url))

    def check(self):
        """Fail on what was seen since the last check."""
        errors = [e for e in self._errors if not any(re.search(p, e) for p in self._expected)]
        outside = [url for url in self.requests if _origin(url) not in {None, *self._origins}]
        for seen in (self._errors, self._expected, self.requests):
            seen.clear()
        assert not errors, f"Console errors: {errors}"
        assert not outside, f"Requests to another origin: {outside}"

    def _on_console(self, message):
        if message.type == "error":
            self._errors.append(f"{message.text} ({message.location['url'][:200]})")

    def _on_request(self, request):
        if request.is_navigation_request() and not self.requests:
            self.allow_origin(request.url)
        self.requests.append(request.url)


def _origin(url):
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}" if parts.scheme.startswith(("http", "ws")) else None
