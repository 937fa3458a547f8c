import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from medkey import Document, InputError


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("PMID,Title,Abstract,Author Keywords", Document("1", "A", "B", "", ("C",))),
        ("UT (Unique WOS ID),Article Title,ABSTRACT,keywords", Document("1", "A", "B", "", ("C",))),
        ("UT,TI,AB,ID", Document("1", "A", "B")),
        ("id,Judul,Abstrak,Kata Kunci", Document("1", "A", "B", "", ("C",))),
        ("post_id,judul,pertanyaan,jawaban", Document("1", "A", "", "B")),
        ("id,answer,question,doctor_answer", Document("1", "", "", "B")),
        ("id,question,content,reply", Document("1", "A", "", "B")),
        ("id,subject,message,summary", Document("1", "A", "", "B")),
        ("id,title,x,comment", Document("1", "A")),
    ],
)
def test_usual_column_names(read, header, expected):
    assert read("a.csv", f"{header}\n1,A,B,C\n") == [expected]


def test_named_columns(read):
    table = "no,Title,Cerita,Lanjutan,Abstract\n7,A,B,C,D\n"
    assert read("a.csv", table, "cerita", "NO") == [Document("7", body="B")]
    assert read("a.txt", table, ["Lanjutan", "Title", "Cerita"], "no") == [
        Document("7", "A", body="C\n\nB")
    ]
    with pytest.raises(
        InputError, match=r"no column is named \"isi\"; the columns are 'no', 'Title'"
    ):
        read("a.csv", table, "isi")


PROSE = "my secret is that it hurts " * 5


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (f"Export\nno;cerita\n1;{PROSE}\n", "the columns are 'no', 'cerita'; .*--text-column"),
        (f"judul,cerita\nA,{PROSE}\n", "unclear whether 'cerita' belongs.*--text-column"),
        (f"{PROSE}\n{PROSE}\n", "add a header row"),
        ("1,secret\n2,secret\n", "add a header row"),
        ("Secret,my secret is gout\n", "add a header row"),
        ("secret,2021-03-04\n", "add a header row"),
        ("id,my secret is gout\n", "the columns are 'id' and 1 whose"),
        ("judul,cerita\nDada,nyeri dada sejak tiga hari lalu\n", "unclear whether 'cerita'"),
        (f"Description,Patient,Doctor\nIs it gout?,{PROSE},{PROSE}\n", "whether 'Patient'"),
        (f"Pertanyaan,,\nNo,Nama,Cerita\n1,Ani,{PROSE}\n2,Dwi,{PROSE}", "whether column 3"),
        (f"secret,question,{PROSE}\nsecret,answer,{PROSE}\n", "whether column 3"),
        ("TITLE,secret\nAUTHOR NAMES,Lee,Tan\nABSTRACT,x\nDOI,y\n", "each field has a row"),
    ],
)
def test_an_unclear_table_lists_its_columns_and_quotes_no_text(read, table, message):
    with pytest.raises(InputError, match=message) as caught:
        read("a.csv", table)
    assert "secret" not in str(caught.value)


def test_fields_lose_nothing(read):
    with pytest.warns(UserWarning, match="line 2: more cells"):
        long, short = read("a.csv", "Title,x,x,,Tahun\nA,1,2,3,04/03/2021,5\nB,\n")
    assert [name for name, _ in long.fields] == ["Title", "x", "x", "", "Tahun", ""]
    assert [value for _, value in long.fields] == ["A", "1", "2", "3", "04/03/2021", "5"]
    assert [value for _, value in short.fields] == ["B", "", "", "", ""]


def test_a_citation(read):
    header = "Title,Authors,Source title,Year,Page start,Page end,DOI"
    (row,) = read(
        "a.csv", f'{header}\nA,"Lee K., Tan A.",Joints,2020,1,9,https://doi.org/10.1000/x'
    )
    assert (row.id, row.year, row.citation.pages) == ("10.1000/x", 2020, "1-9")
    assert row.citation[:3] == ("JOUR", ("Lee K.", "Tan A."), "Joints")


@pytest.mark.parametrize(
    "table", ["text\nA, b, c\n", "id,text,x\n1,A, b, c,2\n", 'id, text\n1, "A, b, c"']
)
def test_commas_in_a_text_that_was_typed_by_hand(read, table):
    assert [each.body for each in read("a.csv", table)] == ["A, b, c"]


def test_a_stray_quote_costs_its_own_row(read):
    first, bad, third, last = read("a.csv", 'id,text\n1,"A\nB"\n2,"secret\n3,C\n4,"D"\n')
    assert [first.body, third.body, last.body] == ["A\nB", "C", "D"]
    assert bad.error.startswith("a.csv, line 4: a quotation mark")
    assert bad.fields == (("id", "2"), ("text", "secret"))
    assert last.origin == "a.csv, line 6"


def test_tabs_without_quoting(read):
    titles = ['"Gout" again', '"Open', 'shut"']
    table = "PT\tTI\tPY\n" + "".join(f"J\t{title}\t2020\t\n" for title in titles)
    assert [each.title for each in read("a.txt", table)] == titles


def test_windows_1252_far_into_the_file(read):
    with pytest.warns(UnicodeWarning, match="Windows-1252") as caught:
        found = read("a.csv", ("text\n" + "gout\n" * 9000 + "Ménière’s\n" * 2).encode("cp1252"))
    assert (found[-1].body, len(caught)) == ("Ménière’s", 1)


@given(
    texts=st.lists(st.text('ab ,;|\t"\né', max_size=12).map("x{}x".format), min_size=1, max_size=5),
    separator=st.sampled_from(",;\t|"),
    above=st.sampled_from(["", "sep={}\n", "My posts\n\n", "Title{0}March\n{0}{0}\n"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_written_tables_are_read_back(read, texts, separator, above, quoting, encoding):
    out = io.StringIO()
    writer = csv.writer(out, delimiter=separator, quoting=quoting)
    writer.writerows(
        [["ID", "Text", "n"], *([n, text, 0] for n, text in enumerate(texts)), [""] * 3]
    )
    found = read("a.csv", (above.format(separator) + out.getvalue()).encode(encoding))
    assert found == [Document(str(n), body=text) for n, text in enumerate(texts)]


def test_a_line_break_without_quotes_is_mentioned(read):
    with pytest.warns(UserWarning, match="line 2: fewer cells") as caught:
        read("a.csv", "id,text,year\n1,Gout\nand fever,2020\n")
    assert len(caught) == 1


@pytest.mark.parametrize(
    "header",
    [
        "judul,keluhan,pertanyaan",
        "title,question,description",
        "question,body,x",
        "x,question,details",
    ],
)
def test_a_question_and_its_details_are_both_read(read, header):
    cells = [f"{name}{name}".upper() for name in header.split(",")]
    (row,) = read("a.csv", f"{header}\n{','.join(cells)}\n")
    assert row.text.split() == [cell for cell in cells if cell != "XX"]


@pytest.mark.parametrize("other", ["clean_text", "answer", "concepts"])
def test_a_copy_of_the_text_or_an_answer_is_no_doubt(read, other):
    (row,) = read("a.csv", f"text,{other}\n{PROSE},{PROSE * (1 if '_' in other else 3)}\n")
    assert row.text == PROSE.strip()


@pytest.mark.parametrize(
    ("header", "authors"),
    [
        ("UI,TI,AB,YR,AU", "Lee, K\nTan, A"),  # Ovid
        ("key,title,abstract,year,authors", "Lee, K and Tan, A"),  # Rayyan
        ("Key,Title,Abstract Note,Publication Year,Author", "Lee, K; Tan, A"),  # Zotero
        ("Covidence #,Title,Abstract,Published Year,Authors", "Lee, K; Tan, A"),
        ("PUI,Title,Abstract,Publication Year,Author Names", "Lee, K; Tan, A"),  # Embase
        ("NCT Number,Study Title,Brief Summary,Year,Authors", "Lee, K; Tan, A"),
    ],
)
def test_the_columns_of_other_tools(read, header, authors):
    (row,) = read("a.csv", f'{header}\n7,Gout,It hurts.,2020,"{authors}"\n')
    assert row == Document("7", "Gout", "It hurts.")
    assert (row.year, row.citation.authors) == (2020, ("Lee, K", "Tan, A"))


def test_each_of_several_joined_tables_is_read_by_its_own_header(read):
    first, second = "id,text,year\n1,Gout,2020\n", "\ufeffJudul,No,Pertanyaan\nAsma,7,Sesak napas\n"
    with pytest.warns(UserWarning, match="a new header"):
        found = read("a.csv", (first + second) * 40)
    assert [row.text for row in found] == ["Gout", "Asma\n\nSesak napas"] * 40
    assert found[1].fields[1] == ("No", "7")


@pytest.mark.filterwarnings("ignore:.*a new header")
@pytest.mark.parametrize(
    ("second", "problem"),
    [
        ("id,year,cerita\n2,2021,secret", "line 3: no column has a usual name"),
        ("id;judul;isi\n2;secret;secret", "line 3: a table with another separator"),
    ],
)
def test_a_joined_table_that_cannot_be_read_is_named(read, second, problem):
    with pytest.raises(InputError, match=problem) as raised:
        read("a.csv", f"id,text,year\n1,Gout,2020\n{second}\n")
    assert "secret" not in str(raised.value)


def test_a_cell_that_is_also_a_columns_name_makes_no_header(read):
    assert len(read("a.csv", "text,kind\nGout hurts,question\nIs it gout,question\n")) == 2


@pytest.mark.parametrize("above", [0, 40])
@pytest.mark.parametrize(
    "row", ["user,post,Gout", "Author,Question,My toe hurts", "Title,Journal,My toe hurts"]
)
def test_the_kinds_of_a_record_make_no_header(read, row, above):
    rows = [*["doctor,answer,Rest"] * above, row, "doctor,answer,Rest"]
    found = read("a.csv", "\n".join(["role,kind,text", *rows]))
    assert [each.text for each in found] == [each.split(",")[2] for each in rows]


@pytest.mark.parametrize(
    "table",
    [
        "Budi,HIV positif,Jakarta\nAni,Batuk dan demam sejak kemarin,Bogor",
        "Budi,Sifilis\nAni,Asma",
        "HIV positif",
        "Budi,HIV,-\nAni,Asma,31",
    ],
)
def test_a_first_row_that_may_be_a_record_is_not_quoted(read, table):
    with pytest.raises(InputError, match="add a header row") as raised:
        read("a.csv", table)
    assert "HIV" not in str(raised.value)
    assert "Budi" not in str(raised.value)


@pytest.mark.parametrize(
    "table", ["Nama,Cerita\nAni,Asma", "Umur,Cerita\n31,Asma", "Cerita\nAsma sejak kecil"]
)
def test_a_row_that_is_plainly_a_header_is_listed(read, table):
    with pytest.raises(InputError, match=r"the columns are .*'Cerita'"):
        read("a.csv", table)
