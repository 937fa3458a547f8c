"""Training the detector behind `auto`."""
