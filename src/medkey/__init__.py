"""medkey finds the keyphrases of medical text, offline."""
