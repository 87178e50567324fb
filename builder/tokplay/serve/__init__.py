"""A local preview of the site."""
