"""Many texts as one grid of ids, and one long text as pieces that fit."""
