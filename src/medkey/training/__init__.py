"""Learning models from articles with keywords."""
