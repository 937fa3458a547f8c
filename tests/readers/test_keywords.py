import pytest

from medkey.readers.keywords import split


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("a, b, c", ("a", "b", "c")),
        ("a, b, c;\n", ("a", "b", "c")),
        ("Gout, Hypertension", ("Gout", "Hypertension")),
        ("gout, type 2 diabetes", ("gout", "type 2 diabetes")),
        ("gout,urate", ("gout", "urate")),
        ("Child, Preschool; gout;", ("Child, Preschool", "gout")),
        ("Diabetes Mellitus, Type 2", ("Diabetes Mellitus, Type 2",)),
        (
            "1,25-dihydroxyvitamin D, N,N-dimethylglycine",
            ("1,25-dihydroxyvitamin D", "N,N-dimethylglycine"),
        ),
        ("statins (low, high), gout", ("statins (low, high)", "gout")),
    ],
)
def test_split(line, expected):
    assert split(line) == expected


def test_only_ris_keeps_an_inverted_heading_whole(read):
    (record,) = read("a.ris", "TY  - JOUR\nTI  - Gout\nKW  - Child, Preschool\nER  - \n")
    assert record.keyphrases == ("Child, Preschool",)


@pytest.mark.parametrize("listed", ['"a, b, c"', '"a, b, c\\n"', '["a, b, c"]'])
def test_a_json_record_may_list_its_keywords_in_one_string(read, listed):
    (record,) = read("a.jsonl", f'{{"text": "Gout", "keywords": {listed}}}')
    assert record.keyphrases == ("a", "b", "c")
