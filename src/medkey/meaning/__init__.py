"""What a keyphrase means: its concept, type and short form, and whether it is denied."""
