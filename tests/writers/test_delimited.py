import csv
import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import medkey
from medkey.writers import delimited


def rows(*results, write=delimited.write_csv, delimiter=","):
    stream = io.BytesIO()
    write(results, stream)
    text = stream.getvalue().decode()
    assert text.startswith("\ufeff")
    return list(csv.reader(io.StringIO(text[1:], newline=""), delimiter=delimiter))


@pytest.mark.parametrize(
    "text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", "\r=1", "  =1", "\n=1", "＝1", "- fever"]
)
def test_no_cell_is_a_formula(result, text):
    header, row = rows(result(text, error=text, fields=((text, text),)))
    (cell,) = {header[0], row[0], row[1], row[-1]}
    assert (cell[0], cell.replace("'", "")) == ("'", text)


@pytest.mark.parametrize("value", ["-5", "+62812", "-0,5", "-1.5e-3", "-12%", "-", -5, -1e-07])
def test_numbers_are_left_alone(result, value):
    assert rows(result(fields=(("dose", value),)))[1][0] == str(value)


@given(st.lists(st.text(st.characters(exclude_characters="=+-@＝＋－＠")), min_size=1, max_size=4))
def test_any_text_comes_back(result, texts):
    cells = [f"é{text}" for text in texts]
    record = result(fields=tuple(("text", cell) for cell in cells))
    assert rows(record)[1][:-6] == cells
    assert rows(record, write=delimited.write_tsv, delimiter="\t")[1][:-6] == cells


def test_what_excel_would_cut_is_kept_and_mentioned(result, monkeypatch):
    with pytest.warns(UserWarning, match="32,767"):
        assert len(rows(result(body="😭" * 20_000))[1][1]) == 20_000
    monkeypatch.setattr(delimited, "EXCEL_ROWS", 2)
    with pytest.warns(UserWarning, match="at 2 rows"):
        assert len(rows(result(), result())) == 3


PIECES = st.lists(st.sampled_from([*';,\n\r "a5-+', "=A1", "@A1", "-SUM(A1)", "+cmd|"])).map(
    "".join
)


@given(st.lists(PIECES, min_size=1, max_size=3), st.sampled_from([",;", ";,"]))
def test_no_formula_appears_under_the_other_separator(result, cells, separators):
    own, other = separators
    stream = io.BytesIO()
    record = result(fields=tuple(("x", cell) for cell in cells), separator=own)
    delimited.write_csv([record], stream)
    for piece in re.split(f"[{other}\r\n]", stream.getvalue().decode()):
        assert not re.match(r'[ "]*([=@]|[-+].*(SUM\(|\|))', piece)


@pytest.mark.parametrize("text", ["Signs:\n- fever (mild)\n- cough!", "OR 1.2; -0.5 to 3 (p=0.1)"])
def test_lists_and_figures_within_a_text_are_left_alone(result, text):
    assert rows(result(fields=(("text", text),)))[1][0] == text


def test_an_input_with_semicolons_keeps_them(tmp_path):
    source, output = tmp_path / "a.csv", tmp_path / "b.csv"
    source.write_text("No;Dosis;Keluhan\n007;0,5;Dok, saya nyeri dada.\n", "cp1252")
    results = list(medkey.extract_many(medkey.read(source), method="rake"))
    medkey.write(results, output)
    assert output.read_text("utf-8").splitlines()[1].startswith("007;0,5;Dok, saya nyeri dada.;")
    medkey.write(results, output, per_keyphrase=True)
    first = next(csv.DictReader(output.read_text("utf-8").splitlines(), delimiter=";"))
    assert re.fullmatch(r"\d+,\d+", first["score"])
