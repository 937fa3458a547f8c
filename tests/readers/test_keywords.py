import pytest

from medkey.readers.keywords import split


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("a, b, c", ("a", "b", "c")),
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
