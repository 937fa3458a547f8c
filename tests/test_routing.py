import pickle
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

import medkey
from medkey import Document, Extractor, InputError, Keyphrase, ModelError, UsageError, methods
from medkey.findings import Findings
from medkey.storage import bundled
from medkey.text.tokens import tokenize

ROUTED = {
    "We randomised 412 adults with gout to allopurinol or placebo.": ("article", "en"),
    "My knee hurts when I climb stairs. What can I take?": ("post", "en"),
    "Penelitian ini bertujuan untuk mengetahui hubungan anemia dengan gizi.": ("article", "id"),
    "Dok, sudah 3 hari saya nyeri dada tapi tidak demam.": ("post", "id"),
}
PAPER, POST, MAKALAH, KELUHAN = ROUTED
SPANISH = "El paciente tiene fiebre y dolor de cabeza."


class Echo:
    """An engine whose one keyphrase says which engine it is and what it was given."""

    def __init__(self, method, language, calls):
        self.method, self.language, self.calls = method, language, calls

    def find(self, documents, *, top, explain, thorough):
        self.calls.append((self.method, self.language, len(documents), top))
        found = [(Keyphrase(f"{self.method} {self.language} {d.text}", 1, ()),) for d in documents]
        yield Findings(tokenize([]), found, [top] * len(found))


@pytest.fixture
def calls(monkeypatch):
    made = []
    monkeypatch.setattr(methods, "bundled", lambda *route: Echo(*route[:2], made))
    return made


def test_a_batch_is_split_by_engine_and_put_back_in_order(calls):
    texts = [*ROUTED, *ROUTED]
    for text, result in zip(texts, medkey.extract_many(texts), strict=True):
        assert (result.method, result.language) == ROUTED[text]
        assert result[0].text == " ".join((*ROUTED[text], text))
    assert calls == [(*route, 2, None) for route in ROUTED.values()]


def test_an_unsupported_text_fails_alone_and_unquoted(calls):
    first, refused, last = medkey.extract_many([POST, Document("x", body=SPANISH), KELUHAN])
    assert (first.error, last.error) == (None, None)
    assert (refused.id, refused.language, refused.method, len(refused)) == ("x", "und", "auto", 0)
    assert refused.error.startswith("item at index 1: medkey reads English and Indonesian")
    with pytest.raises(InputError, match="another language: translate it, or name") as caught:
        medkey.extract(SPANISH)
    assert "fiebre" not in refused.error + str(caught.value)


def test_a_named_language_refuses_nothing_and_leaves_the_kind_to_be_found(calls):
    results = medkey.extract_many([SPANISH, "糖尿病", PAPER, POST], language="id")
    routes = [(result.method, result.language, result.error) for result in results]
    assert {route[1:] for route in routes} == {("id", None)}
    assert [route[0] for route in routes[2:]] == ["article", "post"]


def test_what_has_no_letters_needs_no_engine(calls):
    assert [result.error for result in medkey.extract_many(["", "120/80", None])] == [None] * 3
    assert calls == []


def test_a_named_method_follows_the_language():
    results = medkey.extract_many([POST, KELUHAN, "paracetamol"], method="rake")
    assert [result.language for result in results] == ["en", "id", "en"]


@pytest.mark.parametrize(
    ("options", "language", "other", "name"),
    [
        ({"method": "hybrid"}, "en", KELUHAN, "Indonesian"),
        ({"model": bundled("rake", "id")}, "id", POST, "English"),
    ],
)
def test_one_language_takes_a_neutral_text_and_refuses_a_clear_one(options, language, other, name):
    result = medkey.extract("paracetamol", **options)
    assert (result.language, result[0].text) == (language, "paracetamol")
    with pytest.raises(InputError, match=f"seems to be {name}: use the method auto or a model"):
        medkey.extract(other, **options)
    assert medkey.extract(other, language=language, **options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "kea", "language": "id"}, "kea reads English, not Indonesian"),
        ({"model": bundled("rake", "id"), "language": "en"}, "reads Indonesian, not English"),
        ({"settings": {"alpha": 0.5}}, "auto has no setting 'alpha'"),
        ({"method": "rake", "settings": {"alpha": 0.5}}, "rake has no setting 'alpha'"),
    ],
)
def test_options_that_do_not_go_together_fail_at_once(options, message):
    with pytest.raises(UsageError, match=message):
        Extractor(**options)


def test_the_method_is_auto_until_a_name_or_a_model_settles_it():
    extractors = Extractor(), Extractor("kea"), Extractor(model=bundled("rake", "id"))
    copies = pickle.loads(pickle.dumps(extractors))
    assert [each.method for each in extractors + copies] == ["auto", "kea", "rake"] * 2


@pytest.fixture
def unloaded():
    methods._bundled.cache_clear()
    yield
    methods._bundled.cache_clear()


def test_an_engine_loads_once_and_only_when_needed(monkeypatch, unloaded):
    loaded = []

    def load(method, folder, settings):
        loaded.append(folder.name)
        time.sleep(0.02)  # lets the other threads arrive
        return Echo(method, "en", [])

    monkeypatch.setattr(methods, "load", load)
    extractor = Extractor()
    assert loaded == []
    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(extractor.extract, [POST] * 4))
    assert loaded == ["post-en"]


def test_a_model_that_cannot_be_loaded_stops_the_stream(monkeypatch, unloaded, tmp_path):
    monkeypatch.setattr(medkey.storage, "bundled", lambda *_: tmp_path)
    with pytest.raises(ModelError, match=r"has no model\.json"):
        list(medkey.extract_many([PAPER, POST]))


def test_workers_route_as_this_process_does():
    texts = [*ROUTED, SPANISH, ""] * 100
    extractor = Extractor("rake")
    assert list(extractor.extract_many(texts, jobs=2)) == list(extractor.extract_many(texts))


@given(st.lists(st.sampled_from([*ROUTED, SPANISH]) | st.text(max_size=30), max_size=8))
def test_a_route_does_not_depend_on_the_batch(texts):
    def outcomes(items):
        results = medkey.extract_many(items, method="rake")
        return [(each.language, each.keyphrases, each.error is None) for each in results]

    assert outcomes(texts) == [outcomes([text])[0] for text in texts]
