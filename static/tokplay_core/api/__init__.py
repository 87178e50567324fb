"""What `tokplay.load` and `window.tokplay` offer: one class, and its typed results."""
