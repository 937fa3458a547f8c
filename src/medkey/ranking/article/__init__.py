"""The learned ranker for research articles."""
