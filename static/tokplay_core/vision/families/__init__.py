"""One module for each family of vision models."""
