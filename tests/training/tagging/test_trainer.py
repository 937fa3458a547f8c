from dataclasses import replace
from itertools import product

import pytest

pytest.importorskip("torch", reason="needs the train extra")

import medkey
from medkey import Document, InputError, storage
from medkey.training.copies import without_copies
from medkey.training.tagging import helpers, lessons, post
from medkey.training.tagging.corpora import CORPORA
from medkey.training.tagging.renaming import renamed
from medkey.training.tagging.trainer import Material, Trainer
from medkey.training.tagging.workspace import Workspace
from medkey.training.trained import quiet

FRAMES = [
    "Hello, my mother has had {} since last week and we are worried.",
    "Could {} come from the heat? Thank you for any advice.",
    "Please help, {} keeps me from work every day.",
]
COMPLAINTS = ["back pain", "nausea", "a dry cough", "ringing ears", "hot flushes", "cramps"]


def posts():
    plain = [Document(body=f.format(c), keyphrases=(c,)) for f, c in product(FRAMES, COMPLAINTS)]
    located, _ = lessons.locate(plain, "en")
    return [replace(each, entities=((*each.spans[0], "symptom"),)) for each in located]


def phrases(trained, method, folder, text):
    storage.save_model(folder, method, trained.parameters, trained.data, "")
    return [phrase.text for phrase in medkey.extract(text, model=folder)]


def test_keyphrases_are_found_in_any_form_and_absent_ones_are_counted():
    given = Document(
        title="Kidney stones", body="A kidney stone.", keyphrases=("kidney stone", "gout", "?")
    )
    (located,), absent = lessons.locate([given], "en")
    assert (located.spans, absent) == (((0, 13), (17, 29)), 2)


def test_a_keyphrase_is_not_located_across_punctuation_or_inside_a_compound():
    text = "My chest. Pain too. Is COVID, or COVID-19, behind my non-stop ache, (ache)?"
    given = Document(body=text, keyphrases=("chest pain", "COVID", "stop", "ache, (ache"))
    (located,), absent = lessons.locate([given], "en")
    assert ([text[a : b + 1] for a, b in located.spans], absent) == (
        ["COVID,", "stop ", "ache, (ache)"],
        1,
    )


def test_beside_spans_too_an_absent_keyphrase_is_counted():
    given = Document(body="A rash, an itch!", keyphrases=("rash", "itch", "gout", "!"))
    given = replace(given, spans=((2, 6), (15, 16)))
    assert lessons.locate([given], "en") == ([given], 2)


@pytest.mark.parametrize(
    "wordless",
    [
        {"unlabelled": [Document(body="?")]},
        {"unlabelled": [Document(body="my secret rash")] * 3},
        {"pos": [Document(body="?", tags=((0, 1, "PUNCT"),))]},
        {"entities": [Document(body="?", entities=((0, 1, "drug"),))]},
    ],
)
def test_material_with_too_few_words_is_refused_and_not_quoted(wordless):
    plain = [replace(each, entities=()) for each in posts()]
    with pytest.raises(InputError, match="words") as raised:
        Trainer(Material("en", **wordless)).learn(plain, "crf")
    assert "secret" not in str(raised.value)


def test_english_trains_from_the_users_own_text_and_goes_on_from_its_workspace(tmp_path):
    pytest.importorskip("gensim")
    material = Material("en", posts(), {"nausea": "symptom"})
    stages = []
    trainer = Trainer(material, 0, Workspace(tmp_path / "work"), lambda *step: stages.append(step))
    trained = trainer.learn(posts(), "weighted-bilstm", without=["centrality"])
    assert {"pos", "centrality"}.isdisjoint(trained.parameters["blocks"])
    text = "Hello, my mother has had cramps since last week."
    assert phrases(trained, "weighted-bilstm", tmp_path / "model", text) == ["cramps"]

    stages.clear()
    again = Trainer(material, 0, Workspace(tmp_path / "work"), lambda *step: stages.append(step))
    resumed = again.learn(posts(), "weighted-bilstm", without=["centrality"])
    assert not any(stage.startswith(("Training", "Learning")) for stage, _, _ in stages)
    assert resumed.data["network"] == trained.data["network"]


def test_no_post_gets_its_entity_feature_from_a_recogniser_that_saw_it(monkeypatch):
    pytest.importorskip("gensim")
    seen, learn = [], helpers.learn

    def watched(name, examples, *rest):
        seen.append({example.text for example in examples})
        return learn(name, examples, *rest)

    monkeypatch.setattr(helpers, "learn", watched)
    Trainer(Material("en", posts(), {})).learn(posts(), "crf")
    texts = [each.text for each in posts()]
    assert seen == [set(texts[1::2]), set(texts[::2]), set(texts)]


def test_indonesian_posts_alone_get_all_nine_features_from_the_bundled_model():
    plain = [
        Document(body=f"Dok, saya {c} sejak kemarin.", keyphrases=(c,)) for c in ("mual", "batuk")
    ]
    trained = Trainer(Material("id")).learn(lessons.locate(plain, "id")[0], "crf", labels="binary")
    assert len(trained.parameters["blocks"]) == 9
    assert trained.data["transitions"].shape == (2, 2)


def test_post_adapts_to_other_habits(tmp_path):
    text = "Since last week my mother has had nausea."
    plain = [replace(each, keyphrases=("my mother",), spans=()) for each in posts()]
    trained = post.adapt(lessons.locate(plain, "en")[0], "en", 0, quiet)
    assert "my mother" not in [phrase.text for phrase in medkey.extract(text, method="post")]
    assert "my mother" in phrases(trained, "post", tmp_path, text)


def test_post_is_not_harmed_by_a_few_posts_like_those_that_it_knows(shared):
    known = list(medkey.read(shared / "data/indonesian/chqa-train.jsonl.gz"))[12::13]
    assert "moved 0%" in post.adapt(known, "id", 0, quiet).summary


def test_renaming_moves_every_label():
    text, spans = "gout or cramps? Is gout bad?", ((0, 4), (8, 14), (19, 23))
    entities = tuple((*spans[at], kind) for at in (0, 2) for kind in ("disease", "focus"))
    original = Document(body=text, spans=spans, entities=entities)
    (made,) = renamed([original, Document(body="cramps")], {"lichen planus": "disease"}, 0)
    name, other, again = made.keyphrases
    assert (name[0].lower(), other, again) == ("l", "cramps", name)
    assert made.text == f"{name} or cramps? Is {name} bad?"
    assert {entity[:2] for entity in made.entities} == {made.spans[0], made.spans[2]}


def test_renaming_gives_other_diseases_names_of_their_own_too():
    entities = ((0, 4, "disease"), (0, 4, "focus"), (8, 13, "disease"))
    original = Document(body="gout or lupus?", spans=((0, 4), (8, 13)), entities=entities)
    made = renamed([original] * 20, {"acne": "disease"}, 0)
    assert {each.keyphrases[1][0].lower() for each in made} == {"a", "l"}
    assert all(each.text == "{} or {}?".format(*each.keyphrases) for each in made)


def test_near_copies_are_dropped_and_stock_phrases_are_not():
    held_out = Document(
        body="Dok , sudah 3 hari kaki kiri saya bengkak dan nyeri . apa obatnya ya ?"
    )
    copy = Document(title="Kaki bengkak", body="dok sudah 3hari kaki kiri saya bengkak dan nyeri")
    others = [Document(body="apa obatnya ya"), Document(body="Anak saya demam sudah 3 hari.")]
    assert without_copies([copy, *others], [held_out]) == others


def test_the_model_labels_fit_the_indonesian_posts(shared):
    modelled = CORPORA["id"](shared / "data").modelled.posts
    assert len(modelled) > 2900
    assert all(
        phrase and phrase == phrase.strip() for each in modelled for phrase in each.keyphrases
    )
