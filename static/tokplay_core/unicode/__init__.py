"""Unicode data as the reference libraries have it, whatever the host Python has."""
