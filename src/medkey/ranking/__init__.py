"""Methods that rank the rows of a candidate table."""
