"""Florence-2: BART's tokenizer with task tags and a thousand locations."""

from tokplay_core.errors import TokplayError
from tokplay_core.export.schema import Export
from tokplay_core.formats.numbering import number_added_tokens


def _pairs(names: str) -> list[str]:
    return [tag for name in names.split() for tag in (f"<{name}>", f"</{name}>")]


TAGS = [
    *_pairs("od ocr"),
    *(f"<loc_{place}>" for place in range(1000)),
    *_pairs("cap ncap dcap grounding seg"),
    "<sep>",
    *_pairs("region_cap region_to_desciption proposal poly"),  # The misspelling is the model's.
    "<and>",
]

# What the processor writes in place of each task prompt. {} is the rest of the prompt.
SENTENCES = {
    "<OCR>": "What is the text in the image?",
    "<OCR_WITH_REGION>": "What is the text in the image, with regions?",
    "<CAPTION>": "What does the image describe?",
    "<DETAILED_CAPTION>": "Describe in detail what is shown in the image.",
    "<MORE_DETAILED_CAPTION>": "Describe with a paragraph what is shown in the image.",
    "<OD>": "Locate the objects with category name in the image.",
    "<DENSE_REGION_CAPTION>": "Locate the objects in the image, with their descriptions.",
    "<REGION_PROPOSAL>": "Locate the region proposals in the image.",
    "<CAPTION_TO_PHRASE_GROUNDING>": "Locate the phrases in the caption: {}",
    "<REFERRING_EXPRESSION_SEGMENTATION>": "Locate {} in the image with mask",
    "<REGION_TO_SEGMENTATION>": "What is the polygon mask of region {}",
    "<OPEN_VOCABULARY_DETECTION>": "Locate {} in the image.",
    "<REGION_TO_CATEGORY>": "What is the region {}?",
    "<REGION_TO_DESCRIPTION>": "What does the region {} describe?",
    "<REGION_TO_OCR>": "What text is in the region {}?",
}


def task_of(prompt: str) -> str:
    """The task prompt that it holds, or ""."""
    return next((task for task in SENTENCES if task in prompt), "")


def sentence_for(prompt: str) -> str:
    """What the processor tokenizes.

    >>> sentence_for("<OPEN_VOCABULARY_DETECTION>a car")
    'Locate a car in the image.'
    """
    if not (task := task_of(prompt)):
        return prompt
    if "{}" not in SENTENCES[task] and prompt != task:
        raise TokplayError(
            f"Florence-2's processor refuses anything beside {task}, even a space. Remove the rest."
        )
    return SENTENCES[task].format(prompt.replace(task, "").strip())


def apply(export: Export) -> Export:
    tags = [{"content": tag, "special": True} for tag in TAGS]
    added = number_added_tokens([*export["added_tokens"], *tags], export["model"])
    return {**export, "added_tokens": added, "preset": {"name": "florence-2"}}
