import json
import sys
from dataclasses import replace

import pytest

import medkey
from medkey import Document, InputError, UsageError, storage
from medkey.tagging.features import PAPER
from medkey.training import census

pytest.importorskip("torch", reason="needs the train extra")

QUICK = {"without": ["pos", "entity"]}
ENGLISH = Document(body="I have had a pain in my chest since last week, what should I do?")


def as_strings(posts):
    return [Document(body=post.body, keyphrases=post.keyphrases) for post in posts]


def test_strings_are_located_and_the_absent_ones_reported(tmp_path, posts, material, user_cache):
    records = as_strings(posts(20))
    records[0] = replace(records[0], keyphrases=("asma", *records[0].keyphrases))
    records[1] = replace(records[1], keyphrases=("asma",))
    counts = medkey.train(records, "crf", to=tmp_path, labels="binary", **material, **QUICK)
    assert (counts.language, counts.used, counts.absent_keyphrases) == ("id", 19, 2)
    assert "2 keyphrases absent from the text" in (tmp_path / "README.md").read_text("utf-8")
    parameters = json.loads((tmp_path / "model.json").read_text())["parameters"]
    assert (parameters["labels"], "pos" in parameters["blocks"]) == ("binary", False)
    assert (
        medkey.evaluate(posts(10, 5), medkey.Extractor(model=tmp_path))["crf"]["set.F1"].mean > 0.8
    )
    assert not any(user_cache.iterdir())


def test_an_interrupted_training_goes_on(tmp_path, posts, material, user_cache):
    def interrupt(stage, done, total):
        if stage == "Training crf":
            raise KeyboardInterrupt

    def train(to, progress=None, **more):
        medkey.train(
            posts(20), "crf", to=tmp_path / to, progress=progress, **material, **QUICK, **more
        )
        return {path.name: path.read_bytes() for path in (tmp_path / to).iterdir()}

    with pytest.raises(KeyboardInterrupt):
        train("resumed", interrupt)
    (work,) = user_cache.iterdir()
    assert sys.platform == "win32" or work.stat().st_mode & 0o077 == 0
    (step,) = work.iterdir()
    (step / "notes.txt").write_text("mine")
    stages = set()
    resumed = train("resumed", lambda stage, *_: stages.add(stage))
    assert f"Reusing what fits of 1 finished step in {work}" in stages
    assert "Learning word vectors" not in stages
    assert [path.name for path in work.glob("*/*")] == ["notes.txt"]
    assert resumed == train("whole", work=tmp_path / "kept")
    assert len(list((tmp_path / "kept").iterdir())) == 2


def test_the_default_method_suits_the_records(posts):
    article = Document(title="Gout in prisons", abstract="We studied 80 adults. Results: p < 0.05.")
    assert census.suited_method(posts(3)) == census.suited_method([ENGLISH]) == "post"
    assert census.suited_method([article]) == "article"


def test_unfit_posts_are_explained(tmp_path, posts):
    english = [replace(ENGLISH, keyphrases=("pain",))] * 10
    absent = [replace(post, keyphrases=("asma",)) for post in as_strings(posts(12))]
    for records, message in [
        (posts(9), "at least 10 records and has 9"),
        (absent, "no keyphrase was found in any post"),
        ([*posts(12), *english], "12 in Indonesian and 10 in English: give those of one"),
    ]:
        with pytest.raises(InputError, match=message):
            medkey.train(records, "lstm", to=tmp_path / "model")
    assert not (tmp_path / "model").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"method": "post", "labels": "bio"}, "post is adapted .* no option 'labels'"),
        ({"method": "auto", "unlabelled": "a.txt"}, "name one of the methods crf"),
        ({"labels": "bioes"}, "choose binary or bio"),
        ({"without": "colour"}, "unknown feature 'colour'.*stickiness"),
        ({"language": "fr"}, "unknown language"),
        ({"dictionary": "none.txt"}, "no such file"),
        ({"epochs": 3}, "unknown option 'epochs'"),
        ({"work": "model/steps"}, "outside that of the model"),
    ],
)
def test_a_wrong_call_is_refused_before_anything_is_read(tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(UsageError, match=message):
        medkey.train("missing.jsonl", **{"method": "lstm", "to": "model"} | arguments)


def test_the_missing_extra_is_named_before_anything_is_read(tmp_path, monkeypatch):
    for module in ("gensim", "pycrfsuite"):
        monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(UsageError, match=r'needs python-crfsuite.*pip install "\.\[train\]"'):
        medkey.train("missing.jsonl", "crf", to=tmp_path)
    with pytest.raises(UsageError, match="word vectors needs gensim"):
        medkey.train("missing.jsonl", "lstm", to=tmp_path, unlabelled="missing.txt")


def test_posts_adapt_the_bundled_post_by_default_and_repeatably(tmp_path, posts):
    def files(folder):
        return {path.name: path.read_bytes() for path in folder.iterdir()}

    model, again = tmp_path / "model", tmp_path / "again"
    counts = medkey.train(posts(12), to=model)
    medkey.train(posts(12), to=again)
    assert files(model) == files(again)
    assert set(storage.open_model(again).files.values()) < files(again).keys()
    assert (counts.method, counts.language) == ("post", "id")
    assert medkey.extract(posts(1, 5)[0], model=model).method == "post"
    assert "starts from the bundled model" in (model / "README.md").read_text("utf-8")
    old, new = (storage.open_model(each) for each in (storage.bundled("post", "id"), model))
    kept = (old.array("weights") == new.array("weights")).all()
    assert counts.notes()[-1].endswith("bundled weights were kept." if kept else "held back.")


def test_ten_posts_and_one_feature_make_a_model_that_stands_alone(tmp_path, posts):
    medkey.train(as_strings(posts(10)), "crf", to=tmp_path, without=PAPER[1:])
    model = storage.open_model(tmp_path)
    assert model.parameters["blocks"] == ["embedding"]
    assert all(model.path(name).parent == tmp_path for name in model.files)
    assert medkey.extract(posts(1)[0], model=tmp_path)


def test_english_says_which_features_nothing_teaches(tmp_path):
    counts = medkey.train([replace(ENGLISH, keyphrases=("chest",))] * 10, "crf", to=tmp_path)
    assert (counts.language, counts.missing_features) == ("en", ["pos", "entity"])
    assert "The feature pos is off: nothing teaches it without --pos." in counts.notes()
