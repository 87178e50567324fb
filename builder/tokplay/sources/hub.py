"""Fetch a tokenizer's files from the Hugging Face hub, all from one commit."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

from tokplay import cache
from tokplay.console import step, warn
from tokplay.sources.files import licence_names, list_folder, tokenizer_names, vocabulary_names
from tokplay.sources.source import HubModel, Source, SourceUnavailableError
from tokplay_core.errors import TokplayError

ANSWER_SECONDS = 5


class _UnreachableError(SourceUnavailableError):
    """The hub gave no answer at all."""


@dataclass(frozen=True)
class Snapshot:
    commit: str
    files: list[str]
    gated: bool


def find_snapshot(source: Source, model: HubModel, *, refresh: bool) -> Snapshot:
    """The commit to use. The hub is asked once, and again only on `refresh`."""
    key = [os.environ.get("HF_ENDPOINT", ""), model.repository, model.revision or ""]
    if not refresh and (known := cache.recall("hub", key)):
        return Snapshot(**json.loads(known))
    try:
        snapshot = _ask_hub(source, model)
    except _UnreachableError:
        if refresh or not (found := _in_hub_cache(model)):
            raise
        warn(f"The hub cannot be reached, so {model.repository} comes from its local cache.")
        return found
    download(source, model, snapshot)
    cache.store("hub", key, json.dumps(asdict(snapshot)).encode())
    return snapshot


def download(source: Source, model: HubModel, snapshot: Snapshot) -> Path:
    """The snapshot's folder in the hub's own cache. Files already there need no network."""
    from huggingface_hub import hf_hub_download

    vocabularies = vocabulary_names(snapshot.files)
    if not vocabularies:
        raise SourceUnavailableError(
            f"{model.repository} holds no tokenizer files. If it is an adapter or a GGUF copy, "
            "name the model that it was made from."
        )
    names = [*tokenizer_names(snapshot.files, source), *licence_names(snapshot.files)]
    paths = {}
    with _quietly(), _explaining(source, model):
        for name in names:
            # The step's line shows only if this takes long, so not for a file in the cache.
            with step(f"Downloading {model.repository}/{name}"):
                paths[name] = hf_hub_download(model.repository, name, revision=snapshot.commit)
    return Path(paths[vocabularies[0]]).parent


def _ask_hub(source: Source, model: HubModel) -> Snapshot:
    from huggingface_hub import model_info

    # Unlike a download, this call neither retries nor takes its timeout from the environment.
    with _explaining(source, model):
        info = model_info(model.repository, revision=model.revision, timeout=ANSWER_SECONDS)
    files = [sibling.rfilename for sibling in info.siblings or []]
    return Snapshot(str(info.sha), files, bool(info.gated))


def _in_hub_cache(model: HubModel) -> Snapshot | None:
    """What an earlier use of transformers left on this machine."""
    from huggingface_hub import try_to_load_from_cache

    found = try_to_load_from_cache(
        model.repository, "tokenizer_config.json", revision=model.revision
    )
    if not isinstance(found, str):
        return None
    folder = Path(found).parent
    files = list_folder(folder)
    return Snapshot(folder.name, files, gated=False) if vocabulary_names(files) else None


@contextmanager
def _quietly() -> Iterator[None]:
    """The library's progress bars would fight with ours."""
    from huggingface_hub.utils.tqdm import (
        are_progress_bars_disabled,
        disable_progress_bars,
        enable_progress_bars,
    )

    were_on = not are_progress_bars_disabled() and "HF_HUB_DISABLE_PROGRESS_BARS" not in os.environ
    if were_on:
        disable_progress_bars()
    try:
        yield
    finally:
        if were_on:
            enable_progress_bars()


@contextmanager
def _explaining(source: Source, model: HubModel) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Each version of the library has its own HTTP client's errors.
        raise _explain(error, source, model) from error


def _explain(error: Exception, source: Source, model: HubModel) -> TokplayError:
    from huggingface_hub import constants, errors, get_token

    name = model.repository
    if isinstance(error, errors.GatedRepoError):
        token = "check that HF_TOKEN is of that account" if get_token() else "set HF_TOKEN"
        return SourceUnavailableError(
            f"{name} is gated. Accept its licence at {constants.ENDPOINT}/{name}, then {token}."
        )
    status = error.response.status_code if isinstance(error, errors.HfHubHTTPError) else None
    if isinstance(error, errors.RevisionNotFoundError):
        return SourceUnavailableError(
            f'{name} has no revision "{model.revision or "main"}". '
            "Give a branch, tag or commit that it has, or try --refresh."
        )
    if isinstance(error, errors.RepositoryNotFoundError | errors.HFValidationError):
        advice = " Check the spelling; for a private model, set HF_TOKEN."
        return SourceUnavailableError(
            f'"{name}" is not a catalog name, a file or folder, or a model on the hub.'
            + (source.hint or advice)
        )
    if status:
        at = f"@{model.revision}" if model.revision else ""
        advice = (
            " Check its name and HF_TOKEN; a gated model needs its licence accepted."
            if status in (401, 403, 404)
            else " Try again later."
        )
        return SourceUnavailableError(
            f"The hub refused {name}{at} (HTTP {status}).{source.hint or advice}"
        )
    if isinstance(error, OSError) and error.filename:
        return TokplayError(
            f"Cannot write {error.filename}: {error.strerror}. HF_HOME moves the hub's cache."
        )
    reason = str(error).partition("\n")[0] or type(error).__name__
    if isinstance(error, errors.OfflineModeIsEnabled):
        reason = "HF_HUB_OFFLINE is set"
    elif secret := get_token():
        reason = reason.replace(secret, "HF_TOKEN")
    return _UnreachableError(
        f"Cannot get {name} from {constants.ENDPOINT} ({reason.rstrip('.')}). "
        f"Check the network, or give a local copy.{source.hint}"
    )
