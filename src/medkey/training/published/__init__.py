"""Training the published rankers: `hybrid`, `kpminer` and `kea`."""
