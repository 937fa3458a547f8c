import pytest
from hypothesis import given
from hypothesis import strategies as st

from medkey import Keyphrase, MedkeyError
from medkey.documents import Citation
from medkey.writers.rows import per_document, per_keyphrase

ADDED = ["keyphrases", "types", "concepts", "language", "method", "error"]


def test_inputs_with_different_columns_share_one_header(result):
    results = [
        result("gout", "urate", fields=(("Title", "A"), ("Note", "x"), ("Note", "y"))),
        result(fields=(("Votes", 3), ("title", "B"), ("Tags", ["é", None]), ("Seen", None))),
        result(error="b.csv, row 3: broken", fields=(("Title", "C"), ("", "surplus"))),
    ]
    assert list(per_document(results)) == [
        ["Title", "Note", "Note", "Votes", "Tags", "Seen", "", *ADDED],
        ["A", "x", "y", "", "", "", "", "gout; urate", *["none; none"] * 2, "en", "article", ""],
        ["B", "", "", 3, '["é", null]', "", "", "", "", "", "en", "article", ""],
        ["C", "", "", "", "", "", "surplus", "", "", "", "en", "article", "b.csv, row 3: broken"],
    ]


def test_an_input_column_is_never_replaced(result):
    fields = (("Keyphrases", "mine"), ("medkey_keyphrases", "older"), ("Language", "English"))
    header, row = per_document([result("gout", fields=fields)])
    assert header[3:7] == ["medkey_keyphrases_2", "types", "concepts", "medkey_language"]
    assert row[:4] == ["mine", "older", "English", "gout"]


@given(st.lists(st.lists(st.sampled_from(["a", "A", " a", "b", "", "error"]), min_size=1)))
def test_every_value_stands_under_its_name(result, records):
    results = [result(fields=tuple((n, at) for at, n in enumerate(names))) for names in records]
    header, *rows = per_document(results)
    for names, row in zip(records, rows, strict=True):
        cells = zip(row[:-4], header[:-4], strict=True)
        found = sorted((cell, name.strip().lower()) for cell, name in cells if cell != "")
        assert found == [(at, name.strip().lower()) for at, name in enumerate(names)]


def test_a_document_from_no_table_is_described(result):
    citation = Citation(authors=("Ana, B", "Dwi, C"), doi="10.1/x")
    article = result(id="7", title="Gout", body="long", year=2020, citation=citation)
    header, *rows = per_document([article, result(body="My toe hurts")])
    assert [{n: c for n, c in zip(header[:-3], row, strict=False) if c} for row in rows] == [
        {"id": "7", "title": "Gout", "year": 2020, "authors": "Ana, B; Dwi, C", "doi": "10.1/x"},
        {"id": 2, "text": "My toe hurts"},
    ]


def test_too_many_columns_are_refused(result):
    with pytest.raises(MedkeyError, match="16,384"):
        list(per_document([result(fields=tuple((str(n), n) for n in range(16_381)))]))


def test_a_row_for_each_keyphrase_and_for_each_document_without(result):
    phrase = Keyphrase("uric acid", 0.9, ((0, 9), (11, 13)), "UA", (("idf", 2.5),))
    results = [result(phrase, "gout", id="a", title="T"), result(id="b"), result(error="broken")]
    header, *rows = per_keyphrase(results)
    first, *others = (dict(zip(header, row, strict=True)) for row in rows)
    assert {name: cell for name, cell in first.items() if cell} == {
        "id": "a",
        "title": "T",
        "rank": 1,
        "keyphrase": "uric acid",
        "score": 0.9,
        "count": 2,
        "abbreviation": "UA",
        "negated": "no",
        "spans": "[[0, 9], [11, 13]]",
        "explanation": "idf: 2.5",
        "language": "en",
        "method": "article",
    }
    assert [(row["id"], row["rank"], row["error"]) for row in others] == [
        ("a", 2, ""),
        ("b", "", ""),
        (3, "", "broken"),
    ]
