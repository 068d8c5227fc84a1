"""A sweep: its jobs, the processes that run them, and the search over them."""
