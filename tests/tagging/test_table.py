import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from medkey.tagging.table import Table

hashes = st.integers(0, 2**64 - 1) | st.integers(0, 9) | st.integers(2**64 - 9, 2**64 - 1)


@given(st.sets(hashes, min_size=1), st.lists(hashes, min_size=1), st.sampled_from([1, 401]))
def test_a_key_is_placed_as_by_a_binary_search(entries, keys, times):
    entries = np.array(sorted(entries), np.uint64)
    keys = np.tile(np.append(np.array(keys, np.uint64), entries), times)
    wanted = np.minimum(entries.searchsorted(keys), len(entries) - 1)
    assert np.array_equal(Table(entries).places(keys), wanted)
