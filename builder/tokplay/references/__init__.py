"""The libraries that tokplay must equal, each behind the same small interface."""
