import itertools
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import medkey
from medkey import (
    Document,
    Extractor,
    InputError,
    MedkeyError,
    ModelError,
    UsageError,
    intake,
    methods,
    workers,
)
from medkey.documents import MAX_CHARACTERS
from medkey.findings import Findings
from medkey.text.tokens import tokenize

TEXTS = [
    "Warfarin raises bleeding risk. Warfarin needs monitoring.",
    "Statins lower LDL cholesterol.",
    "Gout flares follow high uric acid.",
]
ARTICLE = Extractor("article")


class Allergic:
    """An engine with a bug that one word sets off."""

    method, language = "article", "en"

    def find(self, documents, *, top, explain, thorough):
        for document in documents:
            if "peanut" in document.text:
                raise KeyError(document.text)
        found = [(medkey.Keyphrase(document.text, 1.0, ()),) for document in documents]
        yield Findings(tokenize([]), found, [top] * len(found))


def test_a_string_is_a_body():
    result = medkey.extract(TEXTS[0], method="article")
    assert result == medkey.extract(Document(body=TEXTS[0]), method="article")
    assert (result.language, result.method, result.error) == ("en", "article", None)
    assert any("warfarin" in phrase.text.lower() for phrase in result)


def test_options_reach_the_method():
    result = medkey.extract(" ".join(TEXTS), method="rake", top=2, explain=True)
    assert (result.method, len(result)) == ("rake", 2)
    assert result[0].explanation


@pytest.mark.parametrize("text", ["", "   ", "12.5 %", "😭?", None, Document(title=float("nan"))])
def test_nothing_gives_an_empty_result(text):
    result = medkey.extract(text)
    assert (len(result), result.error) == (0, None)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"language": "fr"}, "unknown language 'fr'; choose auto, en, id"),
        ({"top": 0}, "top must be"),
        ({"top": True}, "top must be"),
        ({"top": [5]}, "top must be"),
        ({"method": "textrank"}, "textrank"),
        ({"model": 3}, "path of a folder"),
        ({"settings": 3}, "must be a dict"),
        ({"top_n": 3}, "unknown option 'top_n'"),
    ],
)
def test_wrong_options_are_named(options, message):
    with pytest.raises(UsageError, match=message):
        medkey.extract(TEXTS[0], **options)


def test_a_missing_model_fails_at_once(tmp_path):
    with pytest.raises(ModelError):
        Extractor(model=tmp_path / "absent")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (b"asthma", r"medkey\.read"),
        (Path("a.pdf"), r"medkey\.read"),
        (TEXTS, "extract_many"),
        ({"title": "asthma"}, "build a Document"),
        (Document(title=7), "title must be a str"),
        (Document(error="a.jsonl, line 2: broken"), "^a.jsonl, line 2: broken$"),
    ],
)
def test_extract_raises_on_what_is_not_text(text, message):
    with pytest.raises(MedkeyError, match=message):
        medkey.extract(text)


def test_a_text_past_the_limit_is_refused():
    document = Document(id="big", body="a" * (MAX_CHARACTERS + 1), origin="big.txt")
    with pytest.raises(InputError, match=r"^big\.txt: .*20,000,000"):
        medkey.extract(document)
    failed, following = ARTICLE.extract_many([document, TEXTS[0]])
    assert (failed.id, failed.error[:8], following.error) == ("big", "big.txt:", None)


@pytest.mark.parametrize(
    ("items", "message"),
    [
        ("asthma", "not str; use extract"),
        (Document(), "use extract"),
        (Path("a.jsonl"), r"medkey\.read"),
        ({"a": "asthma"}, "its keys"),
        (type("DataFrame", (list,), {"columns": ()})(), "one of its columns"),
        (None, "not NoneType"),
    ],
)
def test_extract_many_refuses_at_the_call_what_is_not_many(items, message):
    with pytest.raises(UsageError, match=message):
        medkey.extract_many(items)


def test_bad_items_keep_their_places():
    items = [TEXTS[0], None, np.float32("nan"), 7, Document(id="x", error="broken"), TEXTS[1]]
    results = list(ARTICLE.extract_many(items))
    assert [bool(result) for result in results] == [True, False, False, False, False, True]
    assert [result.error for result in results[1:5]] == [
        None,
        None,
        "item at index 3: expected a str or a Document, not int",
        "item at index 4: broken",
    ]
    assert results[4].id == "x"


@given(st.lists(st.sampled_from([*TEXTS, "", None]), max_size=6))
def test_a_result_does_not_depend_on_its_batch(texts):
    assert list(ARTICLE.extract_many(texts)) == [ARTICLE.extract(text) for text in texts]


@pytest.mark.parametrize("jobs", [1, 2])
def test_an_endless_stream_is_read_only_as_needed(jobs):
    taken = itertools.count()
    results = ARTICLE.extract_many((TEXTS[1] for _ in taken), jobs)
    assert next(taken) == 0
    assert next(results) == ARTICLE.extract(TEXTS[1])
    results.close()
    assert next(taken) <= (jobs * workers.BATCHES_PER_JOB + 1) * intake.BATCH_DOCUMENTS


@pytest.mark.parametrize("jobs", [1, 2])
def test_results_come_before_the_failure_of_their_source(jobs):
    def source():
        yield from TEXTS
        raise OSError("lost")

    results = ARTICLE.extract_many(source(), jobs)
    assert list(itertools.islice(results, 3)) == list(ARTICLE.extract_many(TEXTS))
    with pytest.raises(OSError, match="lost"):
        next(results)


def test_a_document_that_breaks_the_engine_fails_alone_and_unquoted(monkeypatch):
    monkeypatch.setattr(methods, "bundled", lambda *_: Allergic())
    extractor = Extractor()
    results = list(extractor.extract_many(["egg", "milk", "soy", "peanut", "fish"]))
    assert [len(result) for result in results] == [1, 1, 1, 0, 1]
    assert results[3].error.startswith("item at index 3: extraction failed: unexpected KeyError")
    with pytest.raises(InputError) as caught:
        extractor.extract("peanut")
    assert "peanut" not in results[3].error + str(caught.value)


def test_an_extractor_and_its_results_pickle():
    settings = {"alpha": 0.5, "glossary": iter(["uric acid"])}
    extractor = Extractor("hybrid", top=2, explain=True, settings=settings)
    result = extractor.extract(" ".join(TEXTS))
    assert pickle.loads(pickle.dumps(extractor)).extract(" ".join(TEXTS)) == result
    assert pickle.loads(pickle.dumps(result)) == result


def test_threads_share_an_extractor():
    extractor = Extractor("article")
    texts = [f"{text} Marker{number} rose." for number in range(20) for text in TEXTS]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(extractor.extract, texts)) == list(extractor.extract_many(texts))


def test_jobs_work_in_a_script_without_a_main_guard(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        f"import medkey\nprint('start')\ntexts = {TEXTS} * 400\n"
        "many = medkey.Extractor('article').extract_many\n"
        "print(list(many(texts, jobs=2)) == list(many(texts)))\n"
        "abandoned = many(texts, jobs=2)\nnext(abandoned)\n"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=120)
    assert (done.stdout, done.stderr) == ("start\nTrue\n", "")


def test_an_unknown_option_is_named_whatever_comes_before_it():
    with pytest.raises(medkey.UsageError, match="unknown option 'tpo'"):
        medkey.extract("Gout", settings={}, tpo=3)
