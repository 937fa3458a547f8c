"""The real files, as they are and saved again."""

import csv
import io
import re
import zipfile
from html import unescape

import pytest

import medkey

pytestmark = pytest.mark.filterwarnings("ignore:.*more cells than the header")

TEXT_FOLDERS = ["medline", "ris", "bibtex", "wos-plain", "pubmed-xml", "html"]
TABLE_FOLDERS = ["scopus-csv", "pubmed-csv", "wos-tab"]

TITLE_AND_ABSTRACT = {
    "medline": (r"(?m)^TI  - (.*)", r"(?m)^AB  - (.*)"),
    "ris": (r"(?m)^T[I1]  - (.*)", r"(?ms)^(?:AB|N2)  - ([^\n]*).*?^ER"),
    "bibtex": (r"(?mi)(?:^|,)\s*title\s*=\s*(.*?)(?:}, |$)", r"(?mi)^\s*abstract\s*=\s*(.*)"),
    "wos-plain": (r"(?m)^TI (.*)", r"(?m)^AB (.*)"),
    "pubmed-xml": (
        r"(?s)<ArticleTitle>(.*?)</ArticleTitle>",
        r'<Abstract>\s*<AbstractText(?: Label="(?!UNLABELLED)([^"]*)")?[^>]*>\s*(.{0,200})',
    ),
}
"""Patterns that find how each begins, and share nothing with the readers."""


def text_of(path):
    data = path.read_bytes()
    text = data.decode("utf-16" if data[:2] == b"\xff\xfe" else "utf-8-sig")
    return text.replace("\r\n", "\n")


def letters(text):
    return re.sub("[^a-z]", "", re.sub(r"</?\w+>|\\[a-z]+", "", unescape(text)).lower())


def rows_of(path):
    dialect = {"delimiter": "\t", "quoting": csv.QUOTE_NONE} if path.suffix == ".txt" else {}
    return list(csv.reader(io.StringIO(text_of(path)), **dialect))


@pytest.fixture(scope="module")
def files(shared):
    return shared / "data" / "files"


def test_every_file_gives_its_stated_records(files):
    table = re.findall(
        r"(?m)^\| `([^`]+)` \|(?:[^|]*\|){3} (\d+) \|", text_of(files / "SOURCES.md")
    )
    assert len(table) == 35
    for name, count in table:
        documents = list(medkey.read(files / name))
        assert len(documents) == int(count), name
        for document in documents:
            assert document.error is None
            assert not re.search("</|&lt;", document.title + document.abstract), name
            assert document.title or name == "docx/msword_zotero.docx"
            assert not re.search("©|rights reserved|No abstract av", document.text), name


@pytest.mark.parametrize("folder", TITLE_AND_ABSTRACT)
def test_titles_and_abstracts_of_exports(files, folder):
    for path in (files / folder).iterdir():
        documents = list(medkey.read(path))
        for part, pattern in zip(("title", "abstract"), TITLE_AND_ABSTRACT[folder], strict=True):
            starts = [letters("".join(each))[:30] for each in re.findall(pattern, text_of(path))]
            found = [letters(text) for each in documents if (text := getattr(each, part))]
            assert len(found) == len(starts), path.name
            assert all(map(str.startswith, found, starts)), path.name


@pytest.mark.parametrize("folder", [*TABLE_FOLDERS, "xlsx"])
def test_titles_and_abstracts_of_tables(files, folder):
    for path in (files / folder).iterdir():
        documents = list(medkey.read(path))
        if folder != "xlsx":
            rows = [
                row[: len(each.fields)]
                for row, each in zip(rows_of(path)[1:], documents, strict=True)
            ]
            assert [[value for _, value in each.fields] for each in documents] == rows
        for document in documents:
            row = dict(document.fields)
            assert letters(document.title) == letters(row.get("Title") or row["TI"])
            abstract = (row.get("Abstract") or row.get("AB", "")).replace(
                "[No abstract available]", ""
            )
            assert letters(document.abstract)[:25] in letters(abstract)
            assert len(document.abstract) >= len(abstract) - 500
            assert bool(document.abstract) == bool(abstract)


def test_articles(files):
    for path in [*(files / "html").iterdir(), *(files / "docx").iterdir()]:
        (document,) = medkey.read(path)
        if path.suffix == ".html":
            meta = re.findall(r"""<meta\s(?:"[^"]*"|[^>"])*>""", source := text_of(path))
            title = next(tag for tag in meta if "citation_title" in tag)
            description = next(
                tag for tag in meta if re.search('name="(og:)?description|"og:description', tag)
            )
            assert letters(document.title) in letters(title)
            assert letters(document.abstract.removeprefix("Background:"))[:60] in letters(
                description
            )
        else:
            source = zipfile.ZipFile(path).read("word/document.xml").decode()
        if document.title:
            assert 600 < len(document.abstract) < 2500
            assert len(document.keyphrases) >= 4
        assert 15_000 < len(document.body) < len(source)
        assert not re.search(
            r"(?m)^(Referen|Keywords|Palabras|Funding|Cite )|PubMed\]", document.text
        )


def test_two_layouts_of_a_page_give_one_article(files):
    new, old = (next(medkey.read(path)) for path in (files / "html").glob("pmc-*"))
    assert new == old


def saved_again(text):
    yield text.encode("utf-8-sig")
    yield text.replace("\n", "\r\n").encode("utf-16")
    yield f"\n\n{text}\n\n".replace("\n", "\r").encode()


@pytest.mark.filterwarnings("ignore::UnicodeWarning")
@pytest.mark.parametrize("folder", TEXT_FOLDERS + TABLE_FOLDERS)
def test_encodings_and_line_ends(files, read, folder):
    def parts(data):
        return [(each.text, each.keyphrases, each.error) for each in read(path.name.upper(), data)]

    for path in (files / folder).iterdir():
        text = text_of(path)
        expected = parts(path.read_bytes())
        assert all(parts(data) == expected for data in saved_again(text)), path.name
        windows = text.encode("cp1252", "ignore")
        assert parts(windows) == parts(windows.decode("cp1252").encode()), path.name


@pytest.mark.parametrize("folder", TABLE_FOLDERS)
@pytest.mark.parametrize(
    ("separator", "above", "case"),
    [
        (";", "sep=;\n", str.upper),
        ("\t", "My search, 2020\n\n", str.lower),
        (",", ",,\n", str.title),
    ],
)
def test_tables_saved_again(files, read, folder, separator, above, case):
    for path in (files / folder).iterdir():
        header, *rows = rows_of(path)
        out = io.StringIO()
        writer = csv.writer(out, delimiter=separator)
        writer.writerows([list(map(case, header)), [], *rows[:2], [""] * len(header), *rows[2:]])
        found, expected = read("a.csv", above + out.getvalue()), medkey.read(path)
        assert [(d.text, d.keyphrases, d.year, d.citation[:-1]) for d in found] == [
            (d.text, d.keyphrases, d.year, d.citation[:-1]) for d in expected
        ]


def test_labelled_posts(shared):
    for post in medkey.read(shared / "data" / "indonesian" / "chqa-dev.jsonl.gz"):
        assert post.label_error is None
        assert tuple(post.text[start:end] for start, end in post.spans) == post.keyphrases


@pytest.mark.parametrize("name", ["PMC4562040", "PMC7717794"])
def test_pdf_and_jats_give_mostly_the_same_top_five(files, name):
    printed, marked = (
        {phrase.text.lower() for phrase in medkey.extract(next(medkey.read(path)), top=5)}
        for path in (files / "pdf" / f"{name}.pdf", files / "pdf" / f"{name}.xml")
    )
    assert len(printed & marked) >= 4
