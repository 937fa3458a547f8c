import pytest
from hypothesis import given
from hypothesis import strategies as st

import medkey
from medkey import Document, Keyphrase, Result, UsageError, to_frame
from medkey.writers import rows

pd = pytest.importorskip("pandas", reason="needs the pandas extra")


def test_a_row_holds_all_of_a_keyphrase():
    text = "Multiple myeloma (MM) damages bone. MM often relapses."
    result = medkey.extract(Document("a1", abstract=text), method="article", explain=True)
    frame = to_frame(result)
    assert frame["keyphrase"].tolist() == [phrase.text for phrase in result]
    assert frame["rank"].tolist() == list(range(1, len(result) + 1))
    assert frame.iloc[0].dropna().to_dict() == {
        "position": 0,
        "id": "a1",
        "rank": 1,
        "keyphrase": "Multiple myeloma",
        "score": result[0].score,
        "count": len(result[0].spans),
        "abbreviation": "MM",
        "type": "disease",
        "concept": "D009101",
        "concept_name": "Multiple Myeloma",
        "negated": False,
        "spans": result[0].spans,
        "explanation": dict(result[0].explanation),
        "language": "en",
        "method": "article",
    }


def test_the_columns_are_named_as_in_csv():
    header = [name for name in next(rows.per_keyphrase([])) if name != "title"]
    assert to_frame([]).columns.tolist() == ["position", *header]


@given(st.lists(st.sampled_from([None, 0, 1, 3]), max_size=6))
def test_every_phrase_and_failure_has_a_row_and_dtypes_never_vary(sizes):
    phrase = Keyphrase("gout", 0.5, ((0, 4),))
    results = [
        Result((phrase,) * (size or 0), "en", "post", error="broken" if size is None else None)
        for size in sizes
    ]
    frame = to_frame(iter(results))
    positions = [at for at, size in enumerate(sizes) for _ in range(1 if size is None else size)]
    assert frame["position"].tolist() == frame.index.tolist() == positions
    assert frame["error"].notna().sum() == frame["keyphrase"].isna().sum() == sizes.count(None)
    assert frame.dtypes.equals(to_frame([]).dtypes)


@pytest.mark.parametrize("dtype", [object, "str", "string", "string[pyarrow]", "category"])
def test_missing_cells_give_empty_results_in_place(dtype):
    pytest.importorskip("pyarrow")
    cells = ["nyeri dada", float("nan"), None, pd.NA, "sesak napas"]
    column = pd.Series(cells, [3, 7, 8, 8, 20], object)
    results = list(medkey.extract_many(column.astype(dtype).where(column.notna())))
    found = [result.error or [phrase.text for phrase in result] for result in results]
    assert found == [["nyeri dada"], [], [], [], ["sesak napas"]]


@pytest.mark.parametrize("dtype", ["float32", "Int64", "datetime64[ns]", "string[pyarrow]"])
def test_a_column_of_nothing_but_gaps_has_no_errors(dtype):
    pytest.importorskip("pyarrow")
    column = pd.Series([None, None], dtype=dtype)
    for items in (column, column.to_numpy()):
        assert [(len(r), r.error) for r in medkey.extract_many(items)] == [(0, None)] * 2


@pytest.mark.parametrize(
    "index",
    [
        pd.Index([20, 3, 1, 0], name="post"),
        pd.Index(["d", "c", "b", "a"]),
        pd.date_range("2024-01-01", periods=4),
        pd.MultiIndex.from_product([["x", "y"], [2, 1]], names=["forum", "post"]),
    ],
)
def test_rows_join_back_to_their_source(index, french):
    posts = pd.DataFrame({"text": ["nyeri dada", None, french, "sesak napas"]}, index)
    joined = posts.join(to_frame(medkey.extract_many(posts["text"]), posts.index))
    assert joined.index.equals(index)
    assert joined["keyphrase"].fillna("").tolist() == ["nyeri dada", "", "", "sesak napas"]
    assert joined["error"].notna().tolist() == [False, False, True, False]


def test_repeated_labels_are_told_apart_by_position():
    frame = to_frame(pd.Series(["nyeri dada", "sesak napas"], [5, 5]).map(medkey.extract))
    assert (frame.index.tolist(), frame["position"].tolist()) == ([5, 5], [0, 1])


def test_an_id_may_be_a_number_or_hold_half_an_emoji():
    documents = [Document(each, body="nyeri dada") for each in (12, "post \ud83d")]
    assert to_frame(medkey.extract_many(documents))["id"].tolist() == ["12", "post \ud83d"]


def test_an_arrow_column_gives_its_texts():
    column = pytest.importorskip("pyarrow").chunked_array([["nyeri dada"], [None]])
    assert list(medkey.extract_many(column)) == list(medkey.extract_many(["nyeri dada", None]))


def test_usual_mistakes_are_named():
    posts = pd.DataFrame({"text": ["nyeri dada", "batuk"]})
    results = list(medkey.extract_many(posts["text"]))
    for table in (posts, posts.to_numpy()):
        with pytest.raises(UsageError, match="pass one of its columns"):
            medkey.extract_many(table)
    with pytest.raises(UsageError, match="extract first"):
        to_frame(posts["text"])
    with pytest.raises(UsageError, match="1 labels for 2 results"):
        to_frame(results, ["a"])
    for wrong in (posts, "text", {"a", "b"}):
        with pytest.raises(UsageError, match="index must be labels"):
            to_frame(results, wrong)
