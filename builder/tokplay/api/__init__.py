"""The functions behind the commands, which `tokplay` exports. None prints its result."""
