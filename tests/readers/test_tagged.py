import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from medkey.documents import Citation

RIS = """\
TY  - JOUR
ID  - r1
T1  - CO<sub>2</sub> in gout
N2  - Gout is
common. © 2020 A Press.
KW  - *gout
KW  - Child, Preschool
urate
PY  - 2020/03//
ZZ  - kept
ER  -
"""
MEDLINE = """\
PMID- 12
DP  - 2019 Feb
TI  - Gout in the
      young.
AB  - AIM: To treat
      IL- 6.
CI  - Copyright 2019.
FAU - Lee, Kim
AU  - Lee K
JT  - Joints
VI  - 3
IP  - 4
PG  - 10-9
MH  - Humans
OT  - gout
AID - 10.1000/x [doi]
"""


def test_ris_keeps_its_lines(read):
    first, second = read("a.ris", f"1.\n{RIS}\nLink to the record\n2.\n{RIS}".replace("\n", "\r\n"))
    assert first == second
    assert (first.id, first.title, first.abstract) == ("r1", "CO2 in gout", "Gout is common.")
    assert (first.keyphrases, first.year) == (("gout", "Child, Preschool", "urate"), 2020)
    assert first.ris == second.ris == RIS
    assert second.origin == "a.ris, line 16"


def test_ris_records_that_lack_their_first_or_last_line(read):
    with pytest.warns(UserWarning, match="line 5: the record has no end"):
        found = read("a.ris", "TI  - A\nER  -\nTY  - JOUR\nTI  - B\nTY  - JOUR\nTI  - C")
    assert [document.ris for document in found] == [
        "TY  - GEN\nTI  - A\nER  -\n",
        "TY  - JOUR\nTI  - B\nER  - \n",
        "TY  - JOUR\nTI  - C\nER  - \n",
    ]


def test_medline(read):
    article, book = read("a.nbib", MEDLINE + "\nPMID- 13\nBTI - On gout\n")
    assert (article.id, article.title, article.year) == ("12", "Gout in the young.", 2019)
    assert (article.abstract, article.keyphrases) == ("AIM: To treat IL- 6.", ("gout",))
    assert article.citation._replace(rest=()) == Citation(
        "JOUR", ("Lee, Kim",), "Joints", "3", "4", "10-9", "10.1000/x", "12"
    )
    assert (book.title, book.citation.type) == ("On gout", "BOOK")


def test_a_medline_record_without_a_pmid_is_not_merged(read):
    assert [each.title for each in read("a.nbib", "PMID- 1\nTI  - A\n\nTI  - B\n")] == ["A", "B"]


def test_web_of_science(read):
    record = (
        "PT J\nAU Lee, K\n   Tan, A\nTI Gout\nDE uric\n   acid; gout\nID PLUS\nBP 1\nEP 9\nUT W:1"
    )
    (document,) = read("a.txt", f"FN Web of Science\nVR 1.0\n{record}\nER\n\nEF")
    assert (document.id, document.keyphrases) == ("W:1", ("uric acid", "gout"))
    assert (document.citation.authors, document.citation.pages) == (("Lee, K", "Tan, A"), "1-9")


TEXTS = st.lists(st.sampled_from(["gout", "TY", "ER", "-", "PMID-", "β", "<8", "PT"]), min_size=2)


@pytest.mark.parametrize(
    ("name", "record", "indent"),
    [
        ("a.ris", "TY  - JOUR\nTI  - {}\nAB  - {}\nER  - \n", " " * 6),
        ("a.nbib", "PMID- 1\nTI  - {}\nAB  - {}\n", " " * 6),
        ("a.ciw", "PT J\nTI {}\nAB {}\nER\n", " " * 3),
    ],
)
@given(
    records=st.lists(st.tuples(*[TEXTS.map(" ".join)] * 2), min_size=1, max_size=4),
    gap=st.sampled_from(["", "\n", "\n \n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_written_records_are_read_back(read, name, record, indent, records, gap, encoding):
    def fold(text):
        return f"\n{indent}".join(textwrap.wrap(text, 12, break_on_hyphens=False))

    content = gap.join(record.format(*map(fold, texts)) for texts in records)
    assert [(each.title, each.abstract) for each in read(name, content.encode(encoding))] == records


def test_ris_says_where_a_record_was_published(read):
    tags = "A1  - Lee, K\nA1  - Tan, A\nJO  - J\nJF  - Joints\nVL  - 3\nSP  - 1\nEP  - 9"
    (record,) = read("a.ris", f"TY  - CHAP\n{tags}\nDO  - 10.1000/x\nER  - \n")
    assert record.citation._replace(rest=()) == Citation(
        "CHAP", ("Lee, K", "Tan, A"), "Joints", "3", "", "1-9", "10.1000/x"
    )


def test_a_line_of_an_abstract_is_not_taken_for_a_tag(read):
    lines = "TY  - JOUR\nAB  - Tumours were\nER - negative, with\nOR - 1.2.\nKW - gout\nER -\n"
    (record,) = read("a.ris", lines)
    assert record.abstract == "Tumours were ER - negative, with OR - 1.2."
    assert (record.keyphrases, record.ris) == (("gout",), lines)


def test_ris_files_joined_without_a_line_end(read):
    record = "TY  - JOUR\nTI  - Gout\nER  - "
    assert [each.ris for each in read("a.ris", f"{record}\ufeff{record}\n")] == [f"{record}\n"] * 2
