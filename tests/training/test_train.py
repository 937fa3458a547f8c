import json
import sys
from dataclasses import replace
from itertools import count

import pytest

import medkey
from medkey import Document, Extractor, InputError, MedkeyError, ModelError, UsageError, storage

TOPICS = ["gout", "asthma", "sepsis", "migraine", "anemia", "eczema"]
ARTICLES = [
    Document(
        title=f"{topic} in {place}",
        abstract=f"Adults with {topic} were seen. Fever was rare in {place}, and {topic} eased.",
        keyphrases=(topic, "primary care"),
    )
    for topic in TOPICS
    for place in ("clinics", "prisons")
]
BARE = [replace(article, keyphrases=()) for article in ARTICLES]
TEXT = "Lupus in schools. Fever was rare, and so was lupus."

each_method = pytest.mark.parametrize("method", ["hybrid", "kpminer", "kea"])


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@each_method
def test_a_trained_model_extracts_and_holds_no_text(tmp_path, method):
    assert medkey.train(ARTICLES, method, to=tmp_path).used == 12
    result = medkey.extract(TEXT, model=tmp_path)
    assert (result.method, result[0].text.lower()) == (method, "lupus")
    assert "Trained on 12 records" in (tmp_path / "README.md").read_text("utf-8")
    everything = b"".join(contents(tmp_path).values())
    assert not [word for word in (*TOPICS, "prisons") if word.encode() in everything]


@each_method
def test_training_repeats_byte_for_byte(tmp_path, method):
    for name, articles in (("a", ARTICLES), ("b", reversed(ARTICLES))):
        medkey.train(articles, method, to=tmp_path / name, seed=3)
    assert contents(tmp_path / "a") == contents(tmp_path / "b")


@each_method
def test_every_stage_is_reported_to_its_end(tmp_path, method):
    stages = {}
    medkey.train(ARTICLES, method, to=tmp_path, progress=lambda s, *at: stages.update({s: at}))
    assert len(stages) > 1
    assert set(stages.values()) == {(12, 12)}


@each_method
def test_an_interruption_at_any_step_leaves_a_whole_model(tmp_path, monkeypatch, method):
    folder = tmp_path / "model"
    medkey.train(ARTICLES, method, to=tmp_path / "new")
    medkey.train(ARTICLES[:10], method, to=folder)
    new, old = (medkey.extract(TEXT, model=each) for each in (tmp_path / "new", folder))
    assert new != old

    def step(*_):
        if next(steps) == fatal:
            raise KeyboardInterrupt

    monkeypatch.setattr(storage.os, "fsync", step)
    found = []
    for fatal in count():  # noqa: B007
        steps = count()
        try:
            medkey.train(ARTICLES, method, to=folder, progress=step)
            break
        except KeyboardInterrupt:
            found.append(medkey.extract(TEXT, model=folder))
    assert found == [old] * (len(found) - 1) + [new]  # the last step writes only the card
    assert contents(folder) == contents(tmp_path / "new")


def test_records_that_are_left_out_are_counted(tmp_path):
    broken = Document(origin="a.jsonl, line 4", error="a.jsonl, line 4: broken")
    others = [*BARE[:2], Document(keyphrases=("gout",)), broken]
    counts = medkey.train([*ARTICLES, *others], "kea", to=tmp_path)
    assert counts.left_out() == [
        "2 records without keywords",
        "1 record without text",
        "1 record that could not be read",
    ]
    assert (counts.used, counts.errors) == (12, ["a.jsonl, line 4: broken"])


@pytest.mark.parametrize(("method", "glossary"), [("kpminer", None), ("hybrid", ["lupus"])])
def test_some_training_needs_no_keywords(tmp_path, method, glossary):
    assert medkey.train(BARE, method, to=tmp_path, glossary=glossary).used == 12


@pytest.mark.parametrize(
    ("records", "message"),
    [
        (BARE, "12 records without keywords: give each record its authors' keywords"),
        (ARTICLES[:9], "at least 10 records and has 9: add more"),
        ([], "has 0: add more"),
        ([BARE[0], *[replace(a, title="", abstract="...") for a in ARTICLES]], "its title, abs"),
        ([ARTICLES[0], Document(error="a, line 2: broken")], "mend the input.*a, line 2"),
        ([replace(a, keyphrases=("lupus",)) for a in ARTICLES], "no example to learn from"),
        ("missing.jsonl", "missing.jsonl: no such file"),
    ],
)
def test_unfit_data_is_explained_and_writes_nothing(tmp_path, records, message):
    with pytest.raises(InputError, match=message):
        medkey.train(records, "kea", to=tmp_path / "model")
    assert not (tmp_path / "model").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"method": "yake"}, "unknown method 'yake': choose one of .*kea, post"),
        ({"method": "rake"}, "rake has nothing to learn"),
        ({"glossary": ["gout"]}, "kea has no glossary"),
        ({"method": "hybrid", "glossary": []}, "no words"),
        ({"seed": -1}, "seed must be"),
        ({"progress": True}, "progress must be"),
        ({"to": ""}, "to must be"),
        ({"to": "notes.txt"}, "is a file"),
        ({"to": "."}, "holds something else"),
    ],
)
def test_a_wrong_call_is_refused_before_anything_is_read(tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.txt").touch()
    with pytest.raises(UsageError, match=message):
        medkey.train("missing.jsonl", **{"method": "kea", "to": "model"} | arguments)


def test_only_networks_need_the_train_extra(tmp_path, monkeypatch):
    for module in ("torch", "onnx"):
        monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(UsageError, match=r'torch and onnx.*pip install "\.\[train\]"'):
        medkey.train(ARTICLES, to=tmp_path)
    assert medkey.train(ARTICLES, "kea", to=tmp_path).used == 12


def test_a_full_disk_is_explained(tmp_path, monkeypatch):
    def fail(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(storage.os, "fsync", fail)
    with pytest.raises(MedkeyError, match=r"cannot write .*: no space left"):
        medkey.train(ARTICLES, "kea", to=tmp_path)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda m: m.update(format=storage.FORMAT + 1), "upgrade medkey"),
        (lambda m: m["files"].clear(), "damaged model.*make it again"),
        (lambda m: m["parameters"].update(documents=0), "damaged model"),
        (lambda m: m["parameters"].update(language="xx"), "upgrade medkey"),
        (lambda m: m["parameters"]["first"]["yes"].pop(), "damaged model"),
    ],
)
def test_an_unfit_model_says_what_to_do(tmp_path, damage, message):
    medkey.train(ARTICLES, "kea", to=tmp_path)
    manifest = json.loads((tmp_path / "model.json").read_text())
    damage(manifest)
    (tmp_path / "model.json").write_text(json.dumps(manifest))
    with pytest.raises(ModelError, match=message):
        Extractor(model=tmp_path)


def test_a_missing_model_says_what_to_do(tmp_path):
    with pytest.raises(ModelError, match="name a folder that `medkey train` wrote"):
        Extractor(model=tmp_path / "none")


def test_article_counts_the_copies_of_a_record_once(tmp_path):
    pytest.importorskip("torch", reason="needs the train extra")
    copies = [replace(a, title=a.title.upper(), body="The full text.") for a in ARTICLES]
    with pytest.raises(InputError, match="has 12, having left out 24 records with the text of an"):
        medkey.train([*ARTICLES, *copies, *ARTICLES], "article", to=tmp_path)
