"""What every part of the builder needs: its files, the cache, the terminal and downloads."""
