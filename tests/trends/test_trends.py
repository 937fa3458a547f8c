"""Counting, grouping and writing trends."""

import csv
from datetime import datetime

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import medkey
from medkey import Concept, Document, Keyphrase, Result, UsageError, find_trends
from medkey.trends.keyness import keyness

INFARCT = Concept("D009203", "Myocardial Infarction")


def phrase(text, **meaning):
    return Keyphrase(text, 0.5, ((0, len(text)),), **meaning)


def result(*phrases, language="en", year=None, **fields):
    found = tuple(phrase(each) if isinstance(each, str) else each for each in phrases)
    document = Document(year=year, fields=tuple(fields.items()))
    return Result(found, language, "article", document=document)


def counts(listed):
    return [(trend.text, trend.documents, trend.denied) for trend in listed]


def sizes(trends):
    return [(group.name, group.documents) for group in trends.groups]


def test_a_concept_is_one_entry_and_a_document_counts_once():
    attack, short = phrase("heart attack", concept=INFARCT), phrase("MI", concept=INFARCT)
    [trend] = find_trends([result(attack, short), result(attack)]).overall.frequent
    assert (trend.text, trend.documents, trend.concept) == ("heart attack", 2, INFARCT)


def test_a_concept_is_named_by_what_its_wordings_share():
    texts = ["a second heart attack"] * 2 + ["heart attack", *(f"heart attack {n}" for n in "123")]
    found = find_trends(result(phrase(text, concept=INFARCT)) for text in texts)
    assert counts(found.overall.frequent) == [("heart attack", 6, 0)]


def test_other_phrases_merge_by_form():
    english = [result("Tumours"), result("tumor"), result("tumor", "ALL"), result("all")]
    assert counts(find_trends(english).overall.frequent)[0] == ("tumor", 3, 0)
    assert len(find_trends(english).overall.frequent) == 3
    typed = [result(text, language="id") for text in ("sakit perut", "skt perutnya", "sakit perut")]
    assert counts(find_trends(typed).overall.frequent) == [("sakit perut", 3, 0)]


def test_a_denied_phrase_is_never_counted_as_present():
    no_fever, no_rash = phrase("fever", negated=True), phrase("rash", negated=True)
    found = find_trends([result(no_fever, no_rash), result(no_rash), result(no_fever, "fevers")])
    assert counts(found.overall.frequent) == [("fever", 1, 1)]
    assert counts(found.overall.denied) == [("rash", 0, 2), ("fever", 1, 1)]


def test_a_groups_distinctive_phrase_is_rare_in_the_rest():
    early, late = [result("asthma", year=2019)] * 12, [result("asthma", "mpox", year=2022)] * 8
    found = find_trends(late + early, by="Year")
    assert sizes(found) == [("2019", 12), ("2022", 8)]
    assert [counts(group.distinctive) for group in found.groups] == [[], [("mpox", 8, 0)]]
    assert found.groups[0].frequent[0].by_group == {"2019": 12, "2022": 8}


@pytest.mark.parametrize(
    ("language", "common", "rare"), [("en", "patients", "gout"), ("id", "sakit", "kusta")]
)
def test_a_collection_is_set_against_the_background(language, common, rare):
    results = [result(common, language=language)] * 12 + [result(rare, language=language)] * 8
    found = find_trends(results).overall
    assert (found.frequent[0].text, found.distinctive[0].text) == (common, rare)


def test_keyness_is_the_likelihood_ratio():
    assert keyness(10, 10, 0, 10) == pytest.approx(27.726, abs=1e-3)  # 40 ln 2
    assert keyness(0, 10, 10, 10) == pytest.approx(-27.726, abs=1e-3)
    assert keyness(3, 10, 30, 100) == pytest.approx(0)


@pytest.mark.parametrize(
    "cell",
    [
        *(2021, 2021.0, "2021.0", datetime(2021, 3, 4), "2021-03-04", "2021-03-04T10:22:01Z"),
        *("04/03/2021", "4.3.2021", "3/4/21 10:22", "04-Mar-21", "2021-03", "2021 Mar 4"),
        *("March 4, 2021", "4 Maret 2021, 10:22", "Thu, 04 Mar 2021 10:22:01 GMT"),
    ],
)
def test_a_date_gives_its_year(cell):
    assert sizes(find_trends([result(when=cell)], by="when")) == [("2021", 1)]


@pytest.mark.parametrize("cell", ["Congress 2021", "2019-2021", "1.2.10", "March", "18-25"])
def test_other_cells_stay_as_they_are(cell):
    assert sizes(find_trends([result(cell=cell)], by="cell")) == [(cell, 1)]


def test_groups_ignore_case_and_spacing_and_empty_cells_come_last():
    cells = ["", "Ward 10", "ward  10 ", "Ward 9", None, ["Ward 9", "ICU"], float("nan")]
    found = find_trends([result(), *(result(Unit=cell) for cell in cells)], by=" unit")
    assert sizes(found) == [("ICU", 1), ("Ward 9", 2), ("Ward 10", 2), ("(empty)", 4)]


def test_an_unknown_column_is_refused_early_with_the_known_ones():
    endless = iter(lambda: result("gout", year=2020, Title="A", Source="B"), None)
    with pytest.raises(UsageError, match=r"no column 'site'.*Title, Source, year"):
        find_trends(endless, by="site")
    with pytest.raises(UsageError, match="it has no columns and no year"):
        find_trends([result("gout")], by="year")


def test_a_column_of_identifiers_is_refused():
    with pytest.raises(UsageError, match="more than 1,000 different values"):
        find_trends((result(id=number) for number in range(10**9)), by="id")


@pytest.mark.parametrize(
    ("results", "options"), [(["a text"], {}), ([], {"top": 0}), ([], {"by": " "}), ([], {"by": 3})]
)
def test_a_wrong_call_is_refused(results, options):
    with pytest.raises(UsageError):
        find_trends(results, **options)


def test_failed_documents_are_left_out():
    found = find_trends([Result((), "en", "article", error="broken"), result("gout"), result()])
    assert found.overall.documents == 2


ROWS = st.lists(
    st.tuples(st.sampled_from("ab"), st.sets(st.sampled_from(["gout", "Gout", "acne", "flu"])))
)


@given(ROWS, st.randoms())
def test_groups_add_up_and_order_does_not_matter(rows, random):
    results = [result(*sorted(texts), site=site) for site, texts in rows]
    found = find_trends(results, by="site")
    assert all(sum(t.by_group.values()) == t.documents for t in found.overall.frequent)
    assert find_trends(random.sample(results, len(results)), by="site") == found


def test_a_spreadsheet_gets_no_formula_and_a_table_no_control_code(tmp_path):
    found = find_trends([result("=cmd()", site="@home\x1b[2J")], by="site")
    found.write(tmp_path / "trends.csv")
    with (tmp_path / "trends.csv").open(encoding="utf-8-sig") as file:
        *_, row = csv.DictReader(file)
    assert (row["group"], row["keyphrase"], row["share"]) == ("'@home\x1b[2J", "'=cmd()", "1.0")
    assert "site: @home\\x1b[2J (1)" in str(found)


@pytest.mark.parametrize("by", [None, "site"])
def test_a_plot_shows_phrases_literally(tmp_path, by):
    matplotlib = pytest.importorskip("matplotlib")
    results = [result("$5 or $^", site="a")] * 5 + [result("gout", site="b")] * 5
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        find_trends(results, by).write(tmp_path / "trends.svg")
    assert "$5 or $^" in (tmp_path / "trends.svg").read_text()


def test_nothing_gives_an_empty_table_and_plot(tmp_path):
    pytest.importorskip("matplotlib")
    found = medkey.find_trends([])
    found.write(tmp_path / "trends.png")
    assert str(found) == "All documents (0)\n  (no keyphrases)\n"
    assert (tmp_path / "trends.png").read_bytes().startswith(b"\x89PNG")


def test_an_entry_shows_what_else_was_counted_as_it():
    texts = ["heart attack"] * 3 + ["Heart attack", "MI", "MI", "infarct"]
    found = find_trends(result(phrase(text, concept=INFARCT)) for text in texts)
    assert found.overall.frequent[0].wordings == ("MI", "infarct")
    assert "MI; infarct" in str(found)


def test_one_denial_among_many_documents_is_not_listed():
    rash, fever = (result(phrase(text, negated=True)) for text in ("rash", "fever"))
    found = find_trends([rash, rash, fever, *[result("gout")] * 100])
    assert counts(found.overall.denied) == [("rash", 0, 2)]


def test_synonyms_add_up_in_the_background_too():
    def overall(*texts):
        found = find_trends([result(phrase(text, concept=INFARCT)) for text in texts * 20])
        return found.overall.frequent[0].keyness

    assert overall("stroke", "infarction") < min(
        overall("stroke", "stroke"), overall(*["infarction"] * 2)
    )


def test_trends_as_a_workbook(tmp_path):
    find_trends([result("=gout")]).write(tmp_path / "a.xlsx")
    header, row = openpyxl.load_workbook(tmp_path / "a.xlsx").active.values
    assert dict(zip(header, row, strict=True))["keyphrase"] == "=gout"
