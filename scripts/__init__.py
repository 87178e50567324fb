"""Programs that write the generated files in this repository."""
