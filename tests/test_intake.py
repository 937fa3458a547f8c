from hypothesis import given
from hypothesis import strategies as st

from medkey import Document, intake


@given(st.lists(st.sampled_from([0, 10, 20_000, 63_990, 64_000, 100_000]), max_size=20))
def test_batches_keep_order_and_stay_within_the_budget(lengths):
    seen = []
    for start, documents in intake.batches("a" * length for length in lengths):
        sizes = [len(document.body) for document in documents]
        assert start == len(seen)
        assert sum(sizes) <= intake.BATCH_CHARACTERS or sum(sizes) == max(sizes)
        seen += sizes
    assert seen == lengths


def test_empty_texts_are_batched_by_count():
    sizes = [len(batch.documents) for batch in intake.batches(iter([""] * 1100))]
    assert sizes == [128] * 8 + [76]


def test_a_refused_record_keeps_what_the_writers_need():
    record = Document(title="Gout", body=7, fields=(("body", 7),), ris="TY  - GEN\nER  - \n")
    ((_, [refused]),) = intake.batches(iter([record]))
    assert "must be a str" in refused.error
    assert (refused.text, refused.fields, refused.ris) == ("Gout", record.fields, record.ris)
