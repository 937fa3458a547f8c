import gzip
import io

import pytest

import medkey
from medkey import InputError, UsageError
from medkey.readers import read_stream

LINES = b'{"id": "a", "title": "Gout"}\n{"title": "Asthma"}\n'
JATS = (
    b"<article><front><article-meta><title-group><article-title>Gout</article-title>"
    b"</title-group></article-meta></front></article>"
)


class Trickle(io.BytesIO):
    """A pipe that delivers a byte at a time."""

    def read1(self, size=-1):
        return self.read(1)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("name", ["x.jsonl", "x.NDJSON", "x.JSONL.GZ", "x", "x.txt", "x.json"])
def test_json_lines_under_any_likely_name(save, name, pack):
    documents = [(found.id, found.title) for found in medkey.read(save(name, pack(LINES)))]
    assert documents == [("a", "Gout"), (f"{name}, line 2", "Asthma")]


@pytest.mark.parametrize("name", ["x.xml", "x.NXML.gz", "x"])
def test_jats(save, name):
    (document,) = medkey.read(save(name, gzip.compress(JATS)))
    assert (document.id, document.title) == (name, "Gout")


@pytest.mark.parametrize(
    "text",
    ["", "{braces} in gout", "<5 mg", "[1] Gout\r\n", "Title, abstract, text", "Title\tGout"],
)
def test_text_that_only_resembles_a_format(save, text):
    assert list(medkey.read(save("x.txt", text.encode()))) == [medkey.Document("x.txt", body=text)]


def test_a_slow_pipe_is_recognised_too():
    documents = read_stream(Trickle(gzip.compress(LINES.decode().encode("utf-16"))), "pipe", "pipe")
    assert [document.title for document in documents] == ["Gout", "Asthma"]


@pytest.mark.filterwarnings("ignore::UnicodeWarning")
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize(
    ("text", "encoding"),
    [("gout " * 4000 + "Ménière", "cp1252"), ("痛風" * 2000, "utf-8"), ("😭" * 3000, "utf-16")],
    ids=["late accent", "no ascii", "surrogates"],
)
def test_the_encoding_does_not_depend_on_how_the_bytes_arrive(text, encoding, pack):
    (document,) = read_stream(Trickle(pack(text.encode(encoding))), "pipe", "pipe")
    assert document.body == text


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("x.RTF", b"{\\rtf1 Gout}", "RTF files are not supported; save it as text, PDF"),
        ("x.txt", b"%0 Journal Article\n%T Gout", "EndNote files are not supported"),
        ("x.ris", b"Gout is common.", "no line begins with a tag of RIS"),
        ("x.bib", b"Gout is common.", "no line begins a BibTeX entry"),
        ("x.xml", b"<records/>", "not JATS or PubMed"),
        ("x.xlsx", b"Gout", "not an XLSX or DOCX file"),
        ("x.docx", b"\xd0\xcf\x11\xe0", "XLS and DOC files are not supported"),
        ("x.jsonl", b"\x01\x02\x03\x04\0\x05", "binary data"),
        ("x.txt.gz", b"\x1f\x8b" + b"junk" * 9, "gzip file is damaged"),
        ("x.txt.gz", gzip.compress(b"Gout", mtime=0)[:-6], "gzip file is cut short"),
    ],
)
def test_an_unusable_file_is_named_with_the_cause(save, name, data, message):
    with pytest.raises(InputError, match=f"{name}: .*{message}"):
        list(medkey.read(save(name, data)))


def test_a_missing_file_fails_when_it_is_read(tmp_path):
    documents = medkey.read(tmp_path / "absent.pdf")
    with pytest.raises(InputError, match=r"absent\.pdf: no such file"):
        next(documents)


@pytest.mark.parametrize("path", ["", ["a.txt"], None])
def test_what_is_not_a_path(path):
    with pytest.raises(UsageError, match="path"):
        medkey.read(path)


def test_a_truncated_gzip_gives_its_good_records_first(save):
    documents = medkey.read(save("x.jsonl.gz", gzip.compress(LINES * 50)[:-8]))
    assert [next(documents).error for _ in range(100)] == [None] * 100
    with pytest.raises(InputError, match="cut short"):
        next(documents)


def test_a_folder_is_read_in_order_past_a_broken_file(save, tmp_path):
    for name in ["c.txt", "b/a.TXT", ".hidden.txt", ".git/a.txt", "~$b.docx"]:
        save(name, b"Gout")
    save("a.txt", b"\0\0\0")
    documents = [(found.id, found.error is None) for found in medkey.read(tmp_path)]
    assert documents == [("a.txt", False), ("b/a.TXT", True), ("c.txt", True)]


def test_a_folder_with_nothing_to_read(tmp_path):
    with pytest.raises(InputError, match="the folder has no text, PDF"):
        list(medkey.read(tmp_path))


def test_what_a_folder_holds_besides_is_mentioned(save, tmp_path):
    for name in ["a.txt", "b/b.odt", "c.rtf", "d.png", "e", ".hidden"]:
        save(name, b"Gout")
    with pytest.warns(UserWarning, match=r"passed over .*: b/b\.odt, c\.rtf, d\.png and 1 more$"):
        assert [found.id for found in medkey.read(tmp_path)] == ["a.txt"]


def test_a_fault_in_a_reader_costs_one_file_and_quotes_nothing(save, tmp_path, monkeypatch):
    def fail(*_, **__):
        raise ValueError("secret")

    monkeypatch.setattr("medkey.readers.text.text_of", fail)
    save("a.txt", b"Gout")
    save("b.jsonl", LINES)
    failed, *rest = medkey.read(tmp_path)
    assert "a.txt: reading failed: unexpected ValueError" in failed.error
    assert "secret" not in failed.error
    assert [found.title for found in rest] == ["Gout", "Asthma"]


def test_a_text_in_place_of_a_path_is_not_repeated():
    with pytest.raises(UsageError, match="pass a text to extract") as caught:
        medkey.read("She has HIV/AIDS and takes 0.5 mg daily.")
    assert "HIV" not in str(caught.value)


def test_a_name_of_many_words_is_still_a_path(save, tmp_path, monkeypatch):
    save("papers on gout to read/a.txt", b"Gout")
    monkeypatch.chdir(tmp_path)
    assert [found.id for found in medkey.read("papers on gout to read")] == ["a.txt"]
    with pytest.raises(InputError, match="no such file"):
        next(medkey.read("a paper on gout.pdf"))


@pytest.mark.parametrize("name", ["x.txt", "x.ris", "x.nbib", "x.csv", "x.bib", "x"])
@pytest.mark.parametrize(
    "content",
    [
        "PMID- 1\nTI  - Gout\n",
        "Record #1 of 2\r\nProvider: A\r\n\r\nTY  - JOUR\r\nTI  - Gout\r\nER  -\r\n",
        "FN Web of Science\nVR 1.0\nPT J\nTI Gout\nER\nEF",
        "Exported today\n\n@article{a,\n title = {Gout}}",
        "PT\tAU\tTI\nJ\tLee, K\tGout\n",
        'PMID,"Title",Authors\n1,Gout,A',
        '[{"title": "Gout"}]',
        "<!DOCTYPE html><title>Gout</title>",
    ],
)
def test_content_decides_where_exports_are_misnamed(read, name, content):
    assert [document.title for document in read(name, content)] == ["Gout"]


def test_a_table_may_quote_a_record_of_another_format(read):
    (document,) = read("x.csv", 'title,raw,year\nGout,"\nTY  - JOUR\nTI  - Other\n",2020\n')
    assert document.title == "Gout"


@pytest.mark.parametrize(("name", "content"), [("x.ris", ""), ("x.csv", "id,title\n")])
def test_a_failed_export_is_mentioned(read, name, content):
    with pytest.warns(UserWarning, match="there are no records"):
        assert read(name, content) == []


def test_the_folder_of_a_saved_page_is_passed_over(save, tmp_path):
    save("gout.html", b"<p>Gout</p>")
    save("gout_files/advert.html", b"<p>Buy</p>")
    assert [found.body for found in medkey.read(tmp_path)] == ["Gout"]


@pytest.mark.parametrize("name", ["x.txt.gz", "x.csv.gz", "x.jsonl.gz", "x.xml.gz"])
def test_gzip_that_unpacks_too_far_is_refused(read, monkeypatch, name):
    monkeypatch.setattr("medkey.readers.streams.FREE_BYTES", 1000)
    with pytest.raises(InputError, match="unpacks to more than the limit of 400 times"):
        read(name, gzip.compress(b" " * 5_000_000))


@pytest.mark.parametrize("wrong", [{"text_column": 3}, {"text_column": [""]}, {"id_column": 0}])
def test_columns_are_named(wrong):
    with pytest.raises(UsageError, match="by its name"):
        medkey.read("x.csv", **wrong)


@pytest.mark.parametrize(
    ("name", "content", "instead"),
    [
        ("a.txt", "1. Joints. 2020.\n\nGout.\n\nPMID: 1 [Indexed]\n\n\n2. Joints.\n", '"PubMed"'),
        ("a.txt", "1: Lee K. Gout. PMID:\r\n1; PMCID: PMC2.\r\n\r\n2: Tan A.", '"PubMed"'),
        ("a.txt", "RECORD 1\nTITLE\n  Gout\nABSTRACT\n  It hurts.\n", "RIS"),
        ("a.txt", "Database: Ovid\n\n<1>\nUI  - 1\nTI  - Gout\n", "RIS"),
        ("a.txt", "Scopus\nEXPORT DATE: 1 May 2024\n\nLee K.\nGout\n", "RIS or CSV"),
        ("a.xml", '<?xml version="1.0"?><xml><records><record/></records></xml>', "RIS"),
        ("a.xls", "<html><table><tr><td>Title</td></tr></table></html>", "XLSX or DOCX"),
    ],
)
def test_an_export_is_not_misread_as_one_text(read, name, content, instead):
    with pytest.raises(InputError, match=f"not supported; save it as .*{instead}$"):
        read(name, content)


def test_a_numbered_list_is_a_text(read):
    text = "1. Take allopurinol (PMID: 1).\nDrink water.\n2. Rest."
    assert read("a.txt", text)[0].body == text
