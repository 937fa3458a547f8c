"""Training the tagging methods."""
