"""The most frequent and the most distinctive keyphrases of a collection."""

from medkey.trends.counting import find_trends
from medkey.trends.results import Group, Trend, Trends

__all__ = ["Group", "Trend", "Trends", "find_trends"]
