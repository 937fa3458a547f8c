import io

import pytest

from medkey import Concept, Keyphrase, writers
from medkey.writers import notes

FEVER = Keyphrase("fever", 0.5, ((3, 8),), None, (), "symptom", Concept("D005334", "<Fever>"), True)


def written(result, name, per_keyphrase=False):
    writers.writer_for(name, None, per_keyphrase)(
        [result(FEVER, body="No fever")], stream := io.BytesIO()
    )
    return stream.getvalue().decode()


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("table", "symptom, denied  D005334 <Fever>"),
        ("csv", "fever (denied),symptom,D005334 <Fever>"),
        ("ris", "KW  - fever (denied)\nN1  - medkey: fever = symptom, denied, D005334 <Fever>\n"),
        ("html", 'data-status="symptom, denied" data-denied>fever</mark>'),
        ("html", "symptom, denied · D005334 &lt;Fever&gt;"),
        ("jsonl", '"negated": true'),
    ],
)
def test_every_format_carries_the_meaning(result, name, expected):
    assert expected in written(result, name)


def test_a_row_for_each_keyphrase(result):
    assert ",symptom,D005334,<Fever>,yes," in written(result, "csv", True)


def test_a_short_form_is_not_shown_beside_itself():
    assert notes.short_form(Keyphrase("DOACs", 1, (), "DOACs")) == ""
    assert notes.short_form(Keyphrase("multiple myeloma", 1, (), "MM")) == "MM"
