import random
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import medkey
from medkey import storage
from medkey.ranking.article import shortlist
from medkey.ranking.article.corpus import COLUMNS, COUNTS, MESH
from medkey.ranking.article.survey import survey
from medkey.text.hashing import RunHasher
from medkey.text.tokens import tokenize
from medkey.training.article.tally import Tally, is_counted, own_counts, tabulate, without
from medkey.training.keywords import Keywords
from medkey.training.trained import quiet

torch = pytest.importorskip("torch", reason="needs the train extra")

from medkey.networks import Network  # noqa: E402
from medkey.training.article import lessons, losses, recipes  # noqa: E402
from medkey.training.article.networks import Judge  # noqa: E402
from medkey.training.export import load_weights  # noqa: E402

DISEASES = ["asthma", "gout", "malaria", "psoriasis", "epilepsy", "glaucoma", "sepsis"]
PLACES = ["harbour clinic", "hill ward", "river hospice", "island surgery", "valley unit"]


def journal(size, seed):
    """Articles whose authors always choose the place, which the bundled model would not."""
    chance = random.Random(seed)
    for _ in range(size):
        (first, second), place = chance.sample(DISEASES, 2), chance.choice(PLACES)
        yield medkey.Document(
            title=f"Outcomes of {first} and {second}",
            abstract=f"We followed adults with {first}. Care was given at the {place}.",
            keyphrases=(place,),
        )


def hashes(*phrases):
    tokens = tokenize(phrases)
    return RunHasher(tokens.form).between(tokens.bounds)


def counted(articles):
    tally = Tally()
    tally.count(survey(articles, "en"), Keywords(articles, "en"))
    return tally.corpus()


@given(st.sets(st.binary(min_size=1), max_size=300))
def test_the_table_finds_its_keys_and_no_others(names):
    keys = hashes("unknown", *(f"w{name.hex()}" for name in names))
    facts = np.tile(np.arange(1, len(keys), dtype=np.uint16)[:, None], COLUMNS)
    assert tabulate(keys[1:], facts).about(keys)[:, 0].tolist() == [*range(len(keys)), 0]


def test_counts_worked_out_by_hand():
    articles = [
        medkey.Document(title="Gout", abstract="Gout, gout.", keyphrases=("gout", "Gouts")),
        medkey.Document(title="Diet", abstract="Acute gout", keyphrases=("acute gout",)),
        medkey.Document(title="Diet", abstract="Fish", body="Gout", keyphrases=("gout diet",)),
        medkey.Document(title="Urate", keyphrases=("Gout",)),
    ]
    gout, fish, _ = counted(articles).about(hashes("gout", "fish"))
    assert dict(zip(COUNTS, gout.tolist(), strict=False)) == {
        "articles": 3,
        "chosen": 1,
        "in lead": 2,
        "chosen in lead": 1,
        "inside a keyword": 1,
        "in title": 1,
        "chosen in title": 1,
        "repeated": 1,
        "chosen when repeated": 1,
        "standing alone": 2,
        "keyword": 2,
        "opens a keyword": 1,
        "closes a keyword": 1,
    }
    assert not fish.any()


def test_an_article_does_not_find_itself_in_the_counts():
    articles = list(journal(12, 0))
    for at in range(len(articles)):
        one, others = articles[at : at + 1], articles[:at] + articles[at + 1 :]
        surveyed = survey(one, "en")
        facts = counted(articles).about(surveyed.table.key)
        without(facts[:-1], own_counts(surveyed, Keywords(one, "en")))
        assert (facts == counted(others).about(surveyed.table.key)).all()


def test_an_article_that_is_already_counted_is_recognised():
    old = list(journal(12, 0))
    new = medkey.Document(title="Harbour clinic outcomes", keyphrases=("outcomes",))
    batch = [old[3], new, old[7]]
    assert is_counted(counted(old), survey(batch, "en"), Keywords(batch, "en")).tolist() == [
        True,
        False,
        True,
    ]


@pytest.fixture(scope="module")
def adapted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("adapted")
    medkey.train(list(journal(60, 0)), to=folder)
    return folder


def hits(model):
    articles = list(journal(30, 1))
    results = medkey.extract_many(articles, model=model, top=1)
    return sum(r[0].text in a.keyphrases for r, a in zip(results, articles, strict=True))


def test_training_learns_a_journals_habits_and_keeps_the_rest(adapted):
    assert hits(None) < 5
    assert hits(adapted) > 25
    found = medkey.extract("Warfarin use in atrial fibrillation", model=adapted, top=3)
    assert "atrial fibrillation" in [phrase.text for phrase in found]


def test_the_same_seed_gives_the_same_files(adapted, tmp_path):
    counts = medkey.train(list(journal(60, 0)), to=tmp_path)
    assert storage.open_model(tmp_path).files == storage.open_model(adapted).files
    assert counts.notes()[-1] == "Training helped on the records held back."


def test_the_exported_judge_equals_its_weights():
    model, judge, articles = (
        storage.open_model(storage.bundled("article", "en")),
        Judge(),
        [*journal(3, 0)],
    )
    load_weights(judge, model.array("judge_weights"))
    screen = Network(model.path("screen").read_bytes())
    pools = lessons.measure(articles, "en", counted(articles), "", quiet, None)
    batch = lessons.for_judge(pools, lambda measures: screen(measures=measures))
    inputs = losses.judge_inputs(batch, torch.tensor(model.array("vectors")))
    exported = Network(model.path("judge").read_bytes())(
        **{name: x.numpy() for name, x in inputs.items()}
    )
    assert exported.shape == (3 * shortlist.SIZE,)
    assert exported == pytest.approx(judge.eval()(**inputs).detach().numpy(), abs=1e-3)


def test_keywords_that_no_text_has_are_refused(tmp_path):
    articles = [medkey.Document(title=f"Gout at {n}", keyphrases=("podagra",)) for n in range(30)]
    with pytest.raises(medkey.InputError, match="no record's keywords occur in its text"):
        medkey.train(articles, "article", to=tmp_path / "model")
    assert not (tmp_path / "model").exists()


def indonesian_journal(size, seed):
    """Abstracts whose authors always choose the place, and spell it otherwise than the text."""
    chance = random.Random(seed)
    for _ in range(size):
        first, second = chance.sample(["asma", "malaria", "anemia", "katarak", "stroke"], 2)
        place = chance.choice(["pesisir", "gunung", "lembah", "pulau", "hutan"])
        yield medkey.Document(
            title=f"HUBUNGAN {first.upper()} DENGAN {second.upper()}",
            abstract=f"Kami meneliti pasien dengan {first}. Mereka dirawat di klinik {place}nya.",
            keyphrases=(f"klinik {place}",),
        )


@pytest.mark.parametrize(
    "learn",
    [
        lambda articles: recipes.transfer(articles, "id", ["asma"], 0, quiet),
        lambda articles: recipes.adapt(articles, 0, quiet, "id"),
    ],
    ids=["from English", "onward"],
)
def test_an_indonesian_model(tmp_path, learn):
    trained = learn(list(indonesian_journal(150, 0)))
    storage.save_model(tmp_path, "article", trained.parameters, trained.data, "")
    new = list(indonesian_journal(20, 1))

    def places_first(**options):
        results = list(medkey.Extractor("article", language="id", **options).extract_many(new))
        assert {result.language for result in results} == {"id"}
        return sum(result[0].text.startswith("klinik ") for result in results)

    assert places_first() < 5 < 15 < places_first(model=tmp_path)


def test_a_model_from_nothing(tmp_path):
    wheel = tmp_path / "indra.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        table = "D1\tPain, Chronic\tLasting Pain|Pains, Lasting\tC23\t\n"
        archive.writestr("indra/resources/mesh_id_label_mappings.tsv", table)
    trained = recipes.build(list(journal(200, 0)), wheel, 0, quiet)
    storage.save_model(tmp_path / "model", "article", trained.parameters, trained.data, "")
    assert hits(tmp_path / "model") > 25
    corpus = recipes.Corpus(*(trained.data[name] for name in ("pilots", "keys", "facts")))
    facts = corpus.about(hashes("chronic pain", "lasting pains", "pains lasting"))
    assert facts[:3, MESH].tolist() == [2, 1, 0]
