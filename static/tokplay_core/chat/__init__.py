"""Chats, as a model is fed them."""
