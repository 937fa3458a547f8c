"""Scoring systems against the keywords that authors chose."""
