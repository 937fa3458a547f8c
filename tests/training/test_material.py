import gzip

import pytest

from medkey import Document, InputError, UsageError
from medkey.training import material
from medkey.training.records import RecordCounts

TERMS = {"nyeri dada": "other", "asma, berat": "other"}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", b"nyeri dada\r\n\r\nasma, berat\r\n"),
        ("a.txt", "nyeri dada\nasma, berat".encode("utf-16")),
        ("a.tsv.gz", gzip.compress(b"name\tlevel\nnyeri dada\t2\nasma, berat\t4A\n", mtime=0)),
        ("a.csv", b'\xef\xbb\xbfTerm,Code\nnyeri dada,1\n,\n"asma, berat",2\n'),
        ("a.CSV", b"Our list\nIstilah;Kode\nnyeri dada;1\nasma, berat;2\n"),
    ],
)
def test_a_dictionary_is_a_list_or_a_first_column(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert material.read_terms(tmp_path / name) == TERMS


def test_terms_may_have_types():
    assert material.read_terms({"asma": "Disease", "x": 3}) == {"asma": "disease", "x": "other"}
    assert material.read_terms(iter(TERMS)) == TERMS


@pytest.mark.parametrize(
    ("terms", "message"), [("none.txt", "no such file"), (["", "12"], "no terms"), (3, "must be")]
)
def test_an_unfit_dictionary_is_explained(terms, message):
    with pytest.raises(UsageError, match=message):
        material.read_terms(terms)


def test_each_line_of_plain_text_is_a_text(tmp_path):
    (tmp_path / "a.txt").write_text("saya demam\n\nadik batuk\n")
    texts = material.read_unlabelled(tmp_path / "a.txt", RecordCounts())
    assert [each.text for each in texts] == ["saya demam", "adik batuk"]


@pytest.mark.parametrize(
    ("reader", "message"),
    [
        (material.read_unlabelled, "no words"),
        (material.read_tagged, "no sentence has parts of speech"),
        (material.read_entities, "no text has entities"),
    ],
)
def test_material_that_teaches_nothing_is_refused(reader, message):
    with pytest.raises(InputError, match=f"{message}.*f, line 1: broken"):
        reader([Document(body="12"), Document(error="f, line 1: broken")], RecordCounts())
