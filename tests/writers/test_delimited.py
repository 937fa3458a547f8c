import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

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
    assert {header[0], row[0], row[1], row[-1]} == {f"'{text}"}


@pytest.mark.parametrize("value", ["-5", "+62812", "-0,5", "-1.5e-3", "-12%", "-", -5, -1e-07])
def test_numbers_are_left_alone(result, value):
    assert rows(result(fields=(("dose", value),)))[1][0] == str(value)


@given(st.lists(st.text(), min_size=1, max_size=4))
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
