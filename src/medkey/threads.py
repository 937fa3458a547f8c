"""Keeps numerical libraries to one thread: on medkey's small arrays, more only cost start-up."""

ONE_THREAD = dict.fromkeys(
    ("MKL_NUM_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
"""Defaults for the environment of a process that has not yet imported NumPy."""
