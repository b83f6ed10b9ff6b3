"""Events that nobody writes: a worker finds them in what has been written, and logs them."""
