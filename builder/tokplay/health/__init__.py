"""What `tokplay check` and `tokplay diff` add to the core's checks: files and reports."""
