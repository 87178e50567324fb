"""The names by which people know a tokenizer: its maker's, and those of the models that use it."""

from tokplay.sources.catalog import catalog
from tokplay.sources.source import HubModel, Source, TiktokenEncoding


def encoding_of_model(model: str) -> str | None:
    """The encoding of an OpenAI model such as gpt-4o, by tiktoken's own table."""
    from tiktoken import encoding_name_for_model

    try:
        return encoding_name_for_model(model.lower())
    except KeyError:
        return None


def openai_models() -> dict[str, str]:
    """Each model's encoding. A name also stands for its variants, such as gpt-4o-mini."""
    from tiktoken.model import MODEL_PREFIX_TO_ENCODING, MODEL_TO_ENCODING

    families = {
        prefix.removesuffix("-"): encoding
        for prefix, encoding in MODEL_PREFIX_TO_ENCODING.items()
        if not prefix.startswith("ft:")
    }
    return MODEL_TO_ENCODING | families


def maker_of(source: Source) -> str | None:
    if source.listed:
        return source.listed.maker
    match source.location:
        case TiktokenEncoding(name) if name in openai_models().values():
            return "OpenAI"
        case HubModel(repository) if "/" in repository:
            owner = repository.partition("/")[0]
            rows = (row for row in catalog().values() if not row.preset)
            return next((row.maker for row in rows if row.source.startswith(f"{owner}/")), owner)
    return None


def models_of(source: Source) -> list[str]:
    names = list(source.listed.models) if source.listed else []
    match source.location:
        case TiktokenEncoding(name):
            names += [name, *(model for model, used in openai_models().items() if used == name)]
        case HubModel(repository):
            names.append(repository)
    return list(dict.fromkeys(names))
