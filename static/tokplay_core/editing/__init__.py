"""A text under edit, of which only the changed blocks are tokenized again."""
