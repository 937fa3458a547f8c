"""The text layer that every method shares: tokens, sentences, forms and abbreviations."""
