"""What a tokenizer can do with a chat. This is asked of each one, so it imports nothing heavy."""

from tokplay_core.codec import Codec
from tokplay_core.pipeline.added_tokens import SpecialTokens

# The id of <|endofprompt|> in cl100k_base and o200k_base. The older encodings had no chat models.
_CHAT_ENCODINGS = (100276, 200018)
# Open models built on those encodings add markers, and have templates of their own.
_TURN_MARKERS = ("<|channel|>", "<|im_start|>", "<|assistant|>")


def has_estimate(tokenizer: Codec) -> bool:
    """Whether it is that of OpenAI's hosted chat models, whose template is not public."""
    return tokenizer.token_to_id("<|endofprompt|>") in _CHAT_ENCODINGS and all(
        tokenizer.token_to_id(marker) is None for marker in _TURN_MARKERS
    )


def template_advice(tokenizer: Codec) -> str:
    """Where to get a template, for a tokenizer that has none."""
    if tokenizer.token_to_id("<|channel|>") is not None:
        return "For the Harmony template of gpt-oss, use the tokenizer named gpt-oss."
    if has_estimate(tokenizer):
        return (
            "OpenAI publishes none, only a rule for the number of tokens. For that estimate, use "
            "`tokplay count` or tokplay.count() on a file with the chat, or the Chat tab."
        )
    return (
        "Choose an instruction-tuned model's, add its tokenizer_config.json or "
        "chat_template.jinja, or give a template of your own."
    )


def special_tokens_in_chats(tokenizer: Codec) -> SpecialTokens:
    return "allow" if tokenizer.settings.get("chats_allow_special_tokens") else None
