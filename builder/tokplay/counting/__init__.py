"""What `tokplay count` adds to the core's datasets: folders, Parquet, processes and a report."""
