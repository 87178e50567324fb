"""One request to the hub: waiting out a rate limit, and saying why it failed."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from math import ceil
from time import sleep, time
from typing import TYPE_CHECKING, TypeVar

from tokplay.sources.source import HubModel, Source, SourceUnavailableError
from tokplay.support.console import say
from tokplay_core.errors import TokplayError

if TYPE_CHECKING:
    from huggingface_hub.errors import HfHubHTTPError

T = TypeVar("T")

_TRIES = 4


class TemporaryError(SourceUnavailableError):
    """The hub gave no answer, or cannot serve one now. What was fetched earlier may serve."""


def request(call: Callable[[], T], source: Source, model: HubModel, *, patience: float) -> T:
    """The result of `call`. A rate limit is waited out, for at most `patience` seconds in all."""
    tries = 1
    while True:
        try:
            return call()
        except TokplayError:
            raise
        except Exception as error:  # Each version of the library has its own HTTP client's errors.
            refusal = _refusal(error)
            limited = refusal is not None and refusal.response.status_code == 429
            wait = _seconds_to_wait(refusal.response.headers, tries) if refusal else 0
            if not limited or tries == _TRIES or wait > patience:
                raise _explain(refusal or error, source, model) from error
        say(f"The hub is limiting requests for {model.repository}. Trying again in {wait} s.")
        sleep(wait)
        tries, patience = tries + 1, patience - wait


def _refusal(error: BaseException) -> "HfHubHTTPError | None":
    """The hub's own answer, which the library often reports as a fault of the network."""
    from huggingface_hub.errors import HfHubHTTPError

    return next((cause for cause in _causes(error) if isinstance(cause, HfHubHTTPError)), None)


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__


def _seconds_to_wait(headers: Mapping[str, str], tries: int) -> int:
    """By Retry-After, in seconds or as a date, or by the hub's own RateLimit header."""
    stated = headers.get("Retry-After", "").strip()
    if stated.isdecimal():
        return int(stated)
    with suppress(ValueError):
        return max(0, ceil(parsedate_to_datetime(stated).timestamp() - time()))
    reset = re.search(r"\br=0;\s*t=(\d+)", headers.get("RateLimit", ""))
    return int(reset[1]) if reset else tries


def _explain(error: Exception, source: Source, model: HubModel) -> TokplayError:
    from huggingface_hub import constants, errors, get_token

    name = model.repository
    if isinstance(error, errors.GatedRepoError):
        token = "check that HF_TOKEN is of that account" if get_token() else "set HF_TOKEN"
        return SourceUnavailableError(
            f"{name} is gated. Accept its licence at {constants.ENDPOINT}/{name}, then {token}.",
            "It is gated: accept its licence, and set HF_TOKEN.",
        )
    if isinstance(error, errors.RevisionNotFoundError):
        return SourceUnavailableError(
            f'{name} has no revision "{model.revision or "main"}". '
            "Give a branch, tag or commit that it has, or try --refresh.",
            "The hub has no such revision.",
        )
    if isinstance(error, errors.RepositoryNotFoundError | errors.HFValidationError):
        advice = " Check the spelling; for a private model, set HF_TOKEN."
        return SourceUnavailableError(
            f'"{name}" is not a catalog name, a file or folder, or a model on the hub.'
            + (source.hint or advice),
            f"{name} is not on the hub.",
        )
    if isinstance(error, errors.HfHubHTTPError):
        return _explain_status(error.response.status_code, source, model)
    if isinstance(error, OSError) and error.filename:
        return TokplayError(
            f"Cannot write {error.filename}: {error.strerror}. HF_HOME moves the hub's cache."
        )
    reason = str(error).partition("\n")[0] or type(error).__name__
    if isinstance(error, errors.OfflineModeIsEnabled):
        reason = "HF_HUB_OFFLINE is set"
    elif secret := get_token():
        reason = reason.replace(secret, "HF_TOKEN")
    return TemporaryError(
        f"Cannot get {name} from {constants.ENDPOINT} ({reason.rstrip('.')}). "
        f"Check the network, or give a local copy.{source.hint}",
        "The hub cannot be reached.",
    )


def _explain_status(status: int, source: Source, model: HubModel) -> SourceUnavailableError:
    from huggingface_hub import constants, get_token

    at = f"@{model.revision}" if model.revision else ""
    refused = f"The hub refused {model.repository}{at} (HTTP {status})."
    brief = f"The hub refused it (HTTP {status})."
    if status == 404:
        brief = f"{model.repository} is not on the hub."
    if status == 429:
        fix = "with this HF_TOKEN. Try" if get_token() else "without HF_TOKEN. Set it, or try"
        return TemporaryError(
            f"{refused} There were too many requests {fix} again later.",
            "The hub limits requests; HF_TOKEN allows more.",
        )
    if status >= 500:
        return TemporaryError(f"{refused} Try again later.", brief)
    advice = " Check its name and HF_TOKEN; a gated model needs its licence accepted."
    if status == 403 and get_token():
        advice = (
            " HF_TOKEN has no access to it. If the model is gated, accept its licence at "
            f"{constants.ENDPOINT}/{model.repository}, and allow the token to read gated "
            f"repositories at {constants.ENDPOINT}/settings/tokens."
        )
    return SourceUnavailableError(refused + (source.hint or advice), brief)
