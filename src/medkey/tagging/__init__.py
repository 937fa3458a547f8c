"""The tagging methods, for posts: features, a network, and the spans that it marks."""
