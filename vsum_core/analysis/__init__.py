"""Running the costly work: on many cores or machines, and once for each file."""
