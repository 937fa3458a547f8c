"""From a question to a query, and search over an archive. Only `engine` needs the extra."""
