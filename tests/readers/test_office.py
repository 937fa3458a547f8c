from datetime import date

import pytest

from medkey import InputError

SHEET = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
PACKAGE = "http://schemas.openxmlformats.org/package/2006/relationships"
WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def cell(place, value):
    if isinstance(value, date):
        return f'<c r="{place}" s="1"><v>{(value - date(1899, 12, 30)).days}</v></c>'
    if isinstance(value, str):
        return f'<c r="{place}" t="inlineStr"><is><t>{value}</t></is></c>'
    return f'<c r="{place}"><v>{value}</v></c>'


def workbook(**sheets):
    """The parts of a workbook, whose sheets are given as {row number: cells from column B on}."""
    listed = "".join(f'<sheet name="{name}" sheetId="1" r:id="{name}"/>' for name in sheets)
    links = "".join(
        f'<Relationship Id="{name}" Type="{LINKS}/worksheet" Target="worksheets/{name}.xml"/>'
        for name in sheets
    )
    parts = {
        "_rels/.rels": f'<Relationships xmlns="{PACKAGE}"><Relationship Id="a" '
        f'Type="{LINKS}/officeDocument" Target="xl/workbook.xml"/></Relationships>',
        "xl/workbook.xml": f'<workbook xmlns="{SHEET}" xmlns:r="{LINKS}"><sheets>{listed}</sheets>'
        "</workbook>",
        "xl/_rels/workbook.xml.rels": f'<Relationships xmlns="{PACKAGE}">{links}</Relationships>',
        "xl/styles.xml": '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs>'
        "</styleSheet>",
    }
    for name, rows in sheets.items():
        data = "".join(
            f'<row r="{n}">{"".join(cell(f"{chr(66 + i)}{n}", v) for i, v in enumerate(row))}</row>'
            for n, row in rows.items()
        )
        parts[f"xl/worksheets/{name}.xml"] = f"<worksheet><sheetData>{data}</sheetData></worksheet>"
    return parts


POSTS = {2: ["Export"], 4: ["id", "isi", "tanggal", "x"], 6: [7, "Demam", date(2021, 3, 4), 1.5]}


@pytest.mark.parametrize("name", ["a.xlsx", "a.xls", "a"])
def test_a_sheet_keeps_its_types_and_row_numbers(read, pack, name):
    (row,) = read(name, pack(workbook(posts=POSTS)))
    assert (row.id, row.body, row.year, row.origin) == ("7", "Demam", 2021, f"{name}, row 6")
    assert repr(row.fields[-4:]) == repr(tuple(zip(POSTS[4], POSTS[6], strict=True)))


def test_a_hidden_sheet_is_mentioned_if_it_has_a_text(read, pack):
    parts = workbook(a=POSTS, old=POSTS, codes={1: ["Code"]})
    for name in ("old", "codes"):
        parts["xl/workbook.xml"] = parts["xl/workbook.xml"].replace(
            f'name="{name}"', f'name="{name}" state="hidden"'
        )
    with pytest.warns(UserWarning, match="sheet old: it is hidden") as caught:
        (row,) = read("a.xlsx", pack(parts))
    assert (row.origin, len(caught)) == ("a.xlsx, row 6", 1)


def test_every_sheet_with_a_text_is_read(read, pack):
    with pytest.warns(UserWarning, match="passed over a.xlsx, sheet notes"):
        found = read("a.xlsx", pack(workbook(notes={1: ["Query"]}, a=POSTS, empty={}, b=POSTS)))
    assert [row.origin for row in found] == ["a.xlsx, sheet a, row 6", "a.xlsx, sheet b, row 6"]
    assert [row.fields[-1] for row in found] == [("sheet", "a"), ("sheet", "b")]
    with pytest.raises(InputError, match="the columns are 'Query'"):
        read("a.xlsx", pack(workbook(notes={1: ["Query"], 2: ["gout or urate"]})))


def test_a_small_workbook_that_would_fill_the_memory(read, pack, monkeypatch):
    parts = workbook(a=POSTS)
    sheet = parts["xl/worksheets/a.xml"]
    with pytest.raises(InputError, match="spans more than the limit"):
        read("a.xlsx", pack(parts | {"xl/worksheets/a.xml": sheet.replace("E6", "XFD1048576")}))
    monkeypatch.setattr("medkey.readers.xlsx.MAX_WORKBOOK", 10_000)
    parts["xl/sharedStrings.xml"] = f"<sst><si><t>{'a' * 1000}</t></si></sst>"
    parts["xl/worksheets/a.xml"] = sheet.replace("</row>", '<c t="s"><v>0</v></c>' * 9 + "</row>")
    with pytest.raises(InputError, match="unpacks to more than the limit"):
        read("a.xlsx", pack(parts))


@pytest.mark.parametrize("part", ["xl/workbook.xml", "word/document.xml"])
def test_an_archive_past_the_limit_is_refused(read, pack, monkeypatch, part):
    monkeypatch.setattr("medkey.readers.office.MAX_WORKBOOK", 10**6)
    monkeypatch.setattr("medkey.readers.office.MAX_MANUSCRIPT", 10**6)
    data = pack({part: " " * 2_000_000})
    with pytest.raises(InputError, match="unpacks to more than the limit of 1 MB"):
        read("a", data)
    understated = data.replace((2_000_000).to_bytes(4, "little"), (9).to_bytes(4, "little"))
    with pytest.raises(InputError, match="damaged"):
        read("a", understated)


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"a.txt": "Gout"}, "unpack it first"),
        ({"xl/workbook.xml": "<"}, "the workbook is damaged"),
        ({"word/document.xml": "<"}, "XML is broken"),
    ],
)
def test_other_archives(read, pack, parts, message):
    with pytest.raises(InputError, match=message):
        read("a.docx", pack(parts))


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def paragraph(*runs, style=""):
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr>{"".join(runs)}</w:p>'


def table(*paragraphs):
    return f"<w:tbl><w:tr><w:tc>{''.join(paragraphs)}</w:tc></w:tr></w:tbl>"


def manuscript(*paragraphs, doctype=""):
    body = f'<w:document xmlns:w="{WORD}"><w:body>{"".join(paragraphs)}</w:body></w:document>'
    style = '<w:style w:styleId="Judul1"><w:name w:val="heading 1"/></w:style>'
    return {"word/document.xml": doctype + body, "word/styles.xml": style}


def test_a_manuscript(read, pack):
    raised, long = '<w:vertAlign w:val="superscript"/>', "It hurts a lot. " * 40
    parts = manuscript(
        paragraph(run("Gout in the young", "<w:b/>")),
        paragraph(run("Kim Lee, Example University")),
        table(*(paragraph(run(each)) for each in ("Abstrak", "Gout.", "Kata kunci: Gout, Urat"))),
        paragraph(run("Joints"), style="Judul1"),
        paragraph(
            run("Sepsis") + run("1,2", raised) + run(" per m") + run("2", raised),
            f"<w:ins>{run(' rose')}</w:ins><w:del>{run(' fell')}</w:del>{run('x', '<w:vanish/>')}",
        ),
        table(paragraph(run("Age")), table(paragraph(run("42")))),
        paragraph(run(long)),
        paragraph(run("References", "<w:b/>")),
        paragraph(run("Lee K. Gout. 2020.")),
    )
    (document,) = read("a.docx", pack(parts))
    assert (document.title, document.abstract) == ("Gout in the young", "Gout.")
    assert document.keyphrases == ("Gout", "Urat")
    assert document.body == f"Joints\n\nSepsis per m2 rose\n\n{long.strip()}"


def test_a_form_that_is_all_one_table(read, pack):
    (document,) = read("a.docx", pack(manuscript(table(paragraph(run("Chest pain."))))))
    assert document.text == "Chest pain."


def test_entities_are_not_fetched_or_expanded(read, pack, save):
    entities = f'<!ENTITY a SYSTEM "{save("a.txt", b"secret").as_uri()}"><!ENTITY b "secret">'
    parts = manuscript(paragraph(run("Gout.&a;&b;")), doctype=f"<!DOCTYPE d [{entities}]>")
    assert read("a.docx", pack(parts))[0].text == "Gout."
