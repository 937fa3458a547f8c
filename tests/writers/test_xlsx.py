import io
import tempfile
from datetime import UTC, date, datetime, time, timedelta

import openpyxl
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from medkey.writers import xlsx


def saved(*results):
    stream = io.BytesIO()
    xlsx.write_xlsx(results, stream)
    stream.seek(0)
    return stream


def book(*results):
    return openpyxl.load_workbook(saved(*results))


@pytest.mark.parametrize("text", ["=1+1", "{=A1}", "https://example.org", "<r><t>a</t></r>"])
def test_text_stays_text(result, text):
    sheet = book(result(text, fields=((text, text),))).active
    cells = [sheet["A1"], sheet["A2"], sheet["B2"]]
    assert {(cell.value, cell.data_type, cell.hyperlink) for cell in cells} == {(text, "s", None)}


def test_values_keep_their_types(result):
    same = [-5, 0.25, True, 123456789012345, datetime(2020, 2, 29, 8, 30), time(8, 30)]
    same += [timedelta(hours=30), "007", "250.00", "1.234", "1e5", "1234567890123", "-0", "٣"]
    changed = [
        *[("2019", 2019), ("-3.5", -3.5), (date(2020, 2, 29), datetime(2020, 2, 29))],
        *[(10**17 + 1, "100000000000000001"), (float("nan"), "nan"), ("\ud800", r"\ud800")],
        (date(1850, 1, 2), "1850-01-02"),
        (datetime(2020, 1, 2, tzinfo=UTC), "2020-01-02 00:00:00+00:00"),
    ]
    pairs = [(value, value) for value in same] + changed
    _, row = book(result(fields=tuple(("cell", given) for given, _ in pairs))).active.values
    assert list(row[:-6]) == [expected for _, expected in pairs]


@settings(max_examples=20)
@given(st.text())
@example(" \0\x1b\r\n_x0041_\uffff&< ")
def test_any_text_comes_back(result, text):
    workbook = CalamineWorkbook.from_filelike(saved(result(body=f"a{text}")))
    sheet = workbook.get_sheet_by_index(0, load_merged_cells=False)
    assert sheet.to_python()[1][1].replace("_xFFFF_", "\uffff") == f"a{text}"


@pytest.mark.parametrize("text", ["ab" * 40_000, "😭" * 20_000], ids=["letters", "emoji"])
def test_a_long_text_goes_on_in_another_sheet(result, text):
    with pytest.warns(UserWarning, match="Long cells"):
        workbook = book(result("gout", body=text), result("urate", body="short"))
    _, *rest = workbook["Long cells"].values
    assert workbook.active["B2"].value + "".join(row[3] for row in rest) == text
    assert rest[0][:3] == ("Keyphrases", "B2", 2)
    assert [cell.value for cell in workbook.active["C"]] == ["keyphrases", "gout", "urate"]


def test_rows_go_on_in_further_sheets(result, monkeypatch):
    monkeypatch.setattr(xlsx, "EXCEL_ROWS", 3)
    with pytest.warns(UserWarning, match="3 sheets"):
        workbook = book(*(result(id=name) for name in "abcde"))
    assert {sheet.title: [cell.value for cell in sheet["A"]] for sheet in workbook} == {
        "Keyphrases": ["id", "a", "b"],
        "Keyphrases 2": ["id", "c", "d"],
        "Keyphrases 3": ["id", "e"],
    }


def test_no_text_is_left_in_the_temporary_folder(result, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    assert book(result(body="gout")).active["B2"].value == "gout"
    assert not list(tmp_path.iterdir())
