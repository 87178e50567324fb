"""What a picture becomes in a prompt. Only its width and height matter, never its pixels."""
