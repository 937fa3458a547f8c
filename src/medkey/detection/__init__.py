"""Telling a document's language and kind, from a sample of bounded size."""

UNSUPPORTED = "und"
"""Stands for any language but the supported ones. It is ISO 639's code for "undetermined"."""
