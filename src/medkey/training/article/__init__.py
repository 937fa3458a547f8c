"""Training the `article` method."""
