"""`python -m tokplay`, for where the command is not on PATH."""

from tokplay.cli import main

if __name__ == "__main__":
    main(prog_name="tokplay")
