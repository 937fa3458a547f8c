"""Building the data of `medkey.meaning`."""
