import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import medkey
from medkey import Extractor, InputError, UsageError
from medkey.extractor import Options

pytest.importorskip("sklearn", reason="needs the sklearn extra")

from sklearn.base import clone
from sklearn.cluster import KMeans
from sklearn.compose import ColumnTransformer
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC, LinearSVC
from sklearn.utils import estimator_checks, get_tags

from medkey.integrations.sklearn import KeyphraseVectorizer

POSTS = [
    f"I have had {complaint} for {days} days."
    for days in (2, 3, 4, 5)
    for complaint in ("chest pain", "a migraine")
]
LABELS = ["heart", "head"] * 4


def table(texts, **parameters):
    """Each feature's column."""
    vectorizer = KeyphraseVectorizer(**parameters)
    matrix = vectorizer.fit_transform(texts).toarray()
    return dict(zip(vectorizer.get_feature_names_out(), matrix.T.tolist(), strict=True))


def test_forms_of_a_phrase_share_a_column_named_by_the_commonest():
    texts = ["Kidney stones", "kidney stone", "KIDNEY STONES", "kidney stones", None, "COVID-19"]
    assert table(texts, method="kpminer", language="en", top=1) == {
        "COVID-19": [0, 0, 0, 0, 0, 1],
        "kidney stones": [1, 1, 1, 1, 0, 0],
    }


def test_a_form_that_was_not_seen_finds_its_column():
    vectorizer = KeyphraseVectorizer().fit(["I have kidney stones."])
    matrix = vectorizer.transform(["I have a Kidney Stone.", "I have gout."])
    assert [list(names) for names in vectorizer.inverse_transform(matrix)] == [
        ["kidney stones"],
        [],
    ]


def test_a_word_of_two_languages_is_one_column():
    texts = ["My mother has diabetes.", "Ibu saya kena diabetes, dok."]
    assert table(texts)["diabetes"] == [1, 1]


def test_a_denied_phrase_never_counts_as_present():
    texts = ["Saya demam dan batuk.", "Saya batuk tapi tidak demam."]
    apart, dropped = table(texts, method="article"), table(texts, method="article", denied="drop")
    assert (apart["demam"], apart["demam (denied)"]) == ([1, 0], [0, 1])
    assert dropped == {name: apart[name] for name in apart if name != "demam (denied)"}


def test_concepts_merge_synonyms():
    texts = ["I have high blood pressure.", "I have hypertension."]
    assert table(texts, concepts=True)["hypertension"] == [1, 1]
    assert table(texts)["hypertension"] == [0, 1]


def test_values():
    text = "I have gout. Is gout hereditary?"
    score = next(phrase.score for phrase in medkey.extract(text) if phrase.text == "gout")
    found = [table([text], value=value)["gout"] for value in ("count", "binary", "score")]
    assert found == [[2], [1], [score]]


def test_limits_count_documents():
    texts = ["I have asthma.", "I have asthma.", "I have gout. Gout, gout and more gout."]
    assert list(table(texts, min_df=2)) == list(table(texts, max_features=1)) == ["asthma"]
    assert "asthma" not in table(texts, max_df=0.5)


def test_a_failed_document_raises_unless_it_is_ignored(french):
    with pytest.raises(InputError, match=r'index 1: .*errors="ignore"') as caught:
        table(["I have gout.", french])
    assert "douleur" not in str(caught.value)
    assert table(["I have gout.", french, 7], errors="ignore") == {"gout": [1, 0, 0]}


def test_fit_transform_extracts_once(texts, monkeypatch):
    calls, real = [], Extractor.extract_many
    monkeypatch.setattr(Extractor, "extract_many", lambda *a: calls.append(a) or real(*a))
    assert KeyphraseVectorizer(n_jobs=2).fit_transform(iter(texts)).shape[0] == len(texts)
    assert [jobs for _, _, jobs in calls] == [2]


@settings(max_examples=15)
@given(st.data())
def test_fit_transform_equals_fit_and_transform_in_any_order(texts, data):
    some = [texts[0], *data.draw(st.lists(st.sampled_from([*texts, "", None]), max_size=5))]
    vectorizer = KeyphraseVectorizer(value=data.draw(st.sampled_from(["count", "score"])))
    matrix = vectorizer.fit_transform(some)
    other = clone(vectorizer).fit(data.draw(st.permutations(some)))
    assert other.vocabulary_ == vectorizer.vocabulary_
    assert (other.transform(some) != matrix).nnz == 0


def test_it_pickles_with_its_vocabulary(texts, own):
    vectorizer = KeyphraseVectorizer(vocabulary=own.options["vocabulary"], dtype=np.int32)
    matrix, saved = vectorizer.fit_transform(texts), pickle.dumps(vectorizer)
    own.remove()
    again = pickle.loads(saved).transform(texts)
    assert (again != matrix).nnz == 0
    assert again.dtype == np.int32


def test_a_search_over_a_pipeline():
    pipeline = make_pipeline(KeyphraseVectorizer(), LogisticRegression())
    grid = {"keyphrasevectorizer__value": ["binary", "score"]}
    search = GridSearchCV(pipeline, grid, cv=2, error_score="raise").fit(POSTS, LABELS)
    assert search.predict(["My migraine is back.", "Chest pain again."]).tolist() == [
        "head",
        "heart",
    ]


def test_a_column_transformer():
    pd = pytest.importorskip("pandas")
    frame = pd.DataFrame({"text": ["I have gout.", None], "age": [50, 60]}, [9, 4])
    columns = ColumnTransformer([("k", KeyphraseVectorizer(), "text")], remainder="passthrough")
    assert columns.fit_transform(frame).tolist() == [[1, 50], [0, 60]]
    assert columns.get_feature_names_out().tolist() == ["k__gout", "remainder__age"]
    with pytest.raises(UsageError, match="name the column"):
        ColumnTransformer([("k", KeyphraseVectorizer(), ["text"])]).fit(frame)


@pytest.mark.parametrize(
    "check",
    [
        "check_do_not_raise_errors_in_init_or_set_params",
        "check_estimator_cloneable",
        "check_estimator_repr",
        "check_get_params_invariance",
        "check_mixin_order",
        "check_no_attributes_set_in_init",
        "check_set_params",
        "check_valid_tag_types",
    ],
)
def test_scikit_learns_checks_that_need_no_numbers(check):
    getattr(estimator_checks, check)("KeyphraseVectorizer", KeyphraseVectorizer())


def test_it_takes_strings_and_the_options_of_extractor():
    vectorizer = KeyphraseVectorizer()
    assert get_tags(vectorizer).input_tags.string
    assert Options.__annotations__.keys() - vectorizer.get_params().keys() == {"explain"}


@pytest.mark.parametrize(
    ("parameters", "texts", "message"),
    [
        ({}, "I have gout.", "put it in a list"),
        ({}, ["", None], "no keyphrases"),
        ({"value": "tfidf"}, POSTS, "unknown value"),
        ({"value": "score", "dtype": int}, POSTS, "floating-point"),
        ({"method": "magic"}, POSTS, "unknown method"),
        ({"min_df": -1}, POSTS, "min_df"),
    ],
)
def test_mistakes_are_value_errors(parameters, texts, message):
    with pytest.raises(ValueError, match=message):
        KeyphraseVectorizer(**parameters).fit(texts)


def test_it_must_be_fitted():
    with pytest.raises(NotFittedError):
        KeyphraseVectorizer().transform(POSTS)


@pytest.mark.parametrize("model", [SVC(), LinearSVC(), SGDClassifier(), KMeans(2)], ids=repr)
def test_models_that_need_32_bit_indices_take_the_matrix(model):
    pipeline = make_pipeline(KeyphraseVectorizer(), clone(model).set_params(random_state=0))
    heart, head, *others = pipeline.fit(POSTS, LABELS).predict(POSTS)
    assert heart != head
    assert others == [heart, head] * 3


def test_no_texts_give_no_rows():
    vectorizer = KeyphraseVectorizer(dtype="float32").fit(POSTS)
    matrix = vectorizer.transform([])
    assert (matrix.shape, matrix.dtype) == ((0, len(vectorizer.vocabulary_)), np.float32)
