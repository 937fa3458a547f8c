"""``medkey serve``: a page and an HTTP API over the same code as the command."""
