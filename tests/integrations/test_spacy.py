import pickle
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import medkey
from medkey import InputError, UsageError
from medkey.extractor import Options

spacy = pytest.importorskip("spacy", reason="needs the spacy extra")

from spacy.tokens import Doc, DocBin  # noqa: E402

NEW_USER = """
import multiprocessing, sys
import spacy

multiprocessing.set_start_method("spawn")
nlp = spacy.blank("en")
print("medkey.routing" in sys.modules, "onnxruntime" in sys.modules)
nlp.add_pipe("medkey")
for doc in nlp.pipe(["I have gout.", "I have asthma."], n_process=2, batch_size=1):
    print(doc.spans["keyphrases"][0]._.keyphrase["text"])
"""


def pipeline(lang="xx", **config):
    nlp = spacy.blank(lang)
    nlp.add_pipe("medkey", config=config)
    return nlp


@pytest.fixture(scope="module")
def nlp():
    return pipeline()


def seen(doc, key="keyphrases"):
    group = doc.spans[key]
    return [
        (span.text, span.label_, span.kb_id_, span.id_, score, span._.keyphrase["negated"])
        for span, score in zip(group, group.attrs["scores"], strict=True)
    ]


def test_the_entry_point_is_light_and_works_in_spawned_processes():
    printed = subprocess.check_output([sys.executable, "-c", NEW_USER], text=True)
    assert printed.split() == ["False", "False", "gout", "asthma"]


def test_spans_carry_type_concept_score_and_denial():
    text = "Saya nyeri dada tapi tidak demam. Nyeri dada ini kenapa, dok?"
    scores = {
        phrase.text.lower(): phrase.score for phrase in medkey.extract(text, method="article")
    }
    doc = pipeline(method="article")(text)
    assert ("Nyeri dada", "SYMPTOM", "D002637", "nyeri dada", scores["nyeri dada"], False) in seen(
        doc
    )
    assert ("demam", "SYMPTOM", "D005334", "demam", scores["demam"], True) in seen(doc)
    assert doc.spans["keyphrases"].attrs["language"] == "id"
    assert doc[:1]._.keyphrase is None


def test_a_phrase_inside_a_token_takes_the_token(nlp):
    doc = nlp(Doc(nlp.vocab, ["I", "have", "(gout,gout)", "again"]))
    assert [(span.text, span.id_) for span in doc.spans["keyphrases"]] == [("(gout,gout)", "gout")]


PIECES = [
    "chest pain",
    "no",
    "gout",
    "COVID-19",
    "😭",
    "anti-\ncoagulation",
    " ",
    "  ",
    "\r\n",
    "/",
]


@given(st.lists(st.sampled_from([*PIECES, " ", ". "]), max_size=14).map("".join))
def test_every_occurrence_lies_in_a_span_of_its_phrase(nlp, text):
    (result,) = medkey.extract_many([text])
    if result.error is None:
        doc = nlp(text)
        spans = doc.spans["keyphrases"]
        assert {span.id_ for span in spans} == {phrase.text for phrase in result}
        for phrase in result:
            own = [(span.start_char, span.end_char) for span in spans if span.id_ == phrase.text]
            assert all(any(a <= start and end <= b for a, b in own) for start, end in phrase.spans)


def test_pipe_extracts_in_batches_and_equals_single_calls(nlp, texts, monkeypatch):
    expected = [seen(nlp(text)) for text in [*texts, ""]]
    calls, real = [], medkey.Extractor.extract_many
    monkeypatch.setattr(medkey.Extractor, "extract_many", lambda *a: calls.append(a) or real(*a))
    assert list(map(seen, nlp.pipe([*texts, ""], batch_size=3))) == expected
    assert len(calls) == 2


def test_docs_keep_everything_when_saved(nlp, texts):
    docs, vocab = list(nlp.pipe(texts)), spacy.blank("xx").vocab
    binned = DocBin().from_bytes(DocBin(docs=docs).to_bytes()).get_docs(vocab)
    for copies in (binned, pickle.loads(pickle.dumps(docs))):
        assert list(map(seen, copies)) == list(map(seen, docs))


def test_a_failure_goes_to_the_error_handler_and_spares_the_rest(french):
    nlp, failed = pipeline(), []
    items = [("I have gout.", 1), (french, 2), ("I have asthma.", 3)]
    for run in (lambda: nlp(french), lambda: list(nlp.pipe(items, as_tuples=True))):
        with pytest.raises(InputError, match=r"^medkey reads"):
            run()
    nlp.set_error_handler(lambda name, pipe, docs, error: failed.append((name, docs[0].text)))
    assert [number for _, number in nlp.pipe(items, as_tuples=True)] == [1, 3]
    assert len(nlp(french).spans["keyphrases"]) == 0
    assert failed == [("medkey", french)] * 2


def test_the_language_is_the_pipelines(french):
    assert pipeline("en")(french).spans["keyphrases"].attrs["language"] == "en"
    assert seen(pipeline("en", language="auto")("Saya batuk, dok"))[0][0] == "batuk"
    with pytest.raises(UsageError, match="the pipeline's language is 'nb'"):
        pipeline("nb")


def test_the_settings_are_the_options_of_extractor(texts):
    nlp = pipeline(spans_key="drugs", type=["drug"], top=1)
    assert [each[:2] for each in seen(nlp(texts[3]), "drugs")] == [("Warfarin", "DRUG")]
    assert nlp.get_pipe_config("medkey").keys() >= Options.__annotations__.keys()
    with pytest.raises(UsageError, match="unknown method"):
        pipeline(method="magic")


def test_a_saved_pipeline_holds_the_users_files(texts, own, tmp_path):
    nlp = pipeline(**own.options)
    expected, data = seen(nlp(texts[3])), nlp.to_bytes()
    assert "OWN:1" in [each[2] for each in expected]
    nlp.to_disk(tmp_path / "saved")
    own.remove()
    spacy.load(tmp_path / "saved").to_disk(tmp_path / "saved")
    moved = (tmp_path / "saved").rename(tmp_path / "moved")
    rebuilt = spacy.util.load_model_from_config(nlp.config).from_bytes(data)
    assert seen(spacy.load(moved)(texts[3])) == seen(rebuilt(texts[3])) == expected


def test_a_plain_pipeline_is_saved_with_its_settings(texts, tmp_path):
    nlp = pipeline(top=1)
    nlp.to_disk(tmp_path)
    assert seen(spacy.load(tmp_path)(texts[3])) == seen(nlp(texts[3]))
