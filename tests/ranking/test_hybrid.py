import gzip
from collections import Counter
from itertools import groupby
from math import e, log, log2

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import medkey
from medkey import Document, Extractor, UsageError
from medkey.ranking.glossary import Glossary, read_phrases
from medkey.ranking.hybrid import candidates
from medkey.ranking.words import Runs, Words
from medkey.text.hashing import RunHasher
from medkey.text.tokens import tokenize

FIGURE_1 = (
    "This study was one of the first to investigate potential risk factors for anxiety (i.e.,"
    " behavioral inhibition, parental negative affect, parenting stress) in early childhood."
)
# "lung" is part of two phrases, "cancer" of four, "skin" of one; "cancer" and "gout" stand alone.
GLOSSARY = ["lung cancer", "small lung cancer", "skin cancer", "bone cancer", "cancer", "gout"]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    """N = 16, with "cancer" in 4 documents and "pain" in 8."""
    texts = ["cancer, pain"] * 4 + ["pain"] * 4 + ["fever"] * 8
    folder = tmp_path_factory.mktemp("hybrid")
    medkey.train([Document(body=text) for text in texts], "hybrid", to=folder, glossary=GLOSSARY)
    return folder


def scores(model, text, **settings):
    found = Extractor(model=model, top=10_000, settings=settings).extract(text)
    return {phrase.text.lower(): phrase.score for phrase in found}


def domain_score(phrase, phrases=GLOSSARY, **reading):
    words = Words(tokenize([phrase]))
    whole = Runs(words.bounds[:-1], words.bounds[1:])
    return Glossary.of(phrases, **reading).score(words, RunHasher(words.tokens.stem), whole)[0]


def test_figure_1():
    words = Words(tokenize([FIGURE_1]))
    barred = words.stop | words.among(tokenize(["one first early"]))
    edges = words.edges[np.array(words.between(barred))]
    assert ", ".join(map(words.tokens.phrase, *edges)) == (
        "study, investigate potential risk factors, anxiety, behavioral inhibition,"
        " parental negative affect, parenting stress, childhood"
    )
    printed = (
        "study, investigate, potential, risk, factors, investigate potential, potential risk,"
        " risk factors, investigate potential risk, potential risk factors, anxiety,"
        " behavioral inhibition, behavioral, inhibition, parental negative affect, parental,"
        " negative, affect, parental negative, negative affect, parenting stress, parenting,"
        " stress, childhood"
    )
    omitted = "investigate potential risk factors"  # from the figure, though the rule keeps it
    table, _ = candidates(words, barred)
    found = map(words.tokens.phrase, table.start, table.end)
    assert sorted(found) == sorted([*printed.split(", "), omitted])


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("gout", 1),  # always alone
        ("lung", 1 / log2(2)),  # never alone
        ("skin", 1),  # c = 1
        ("cancer", 0.5 * (1 + 1 / log2(4))),  # both
        ("fever", 0),
        ("lung cancers", (1 + 0.75) + 1.75),  # its keywords, and itself as a sub-phrase
        ("cancer lung", 0.75 + 1),
        ("small lung cancer", 2.75 + 2 + 1.75 + 2.75),
        ("early lung cancer", 1.75 + 1.75),
    ],
)
def test_equation_2(phrase, expected):
    assert domain_score(phrase) == pytest.approx(expected)


def test_other_readings_of_the_weights():
    assert domain_score("lung", base=e) == pytest.approx(1 / log(2))
    assert domain_score("skin", once=2) == 2


def test_a_phrase_listed_twice_counts_once():
    assert domain_score("lung", [*GLOSSARY, "Lung cancers", "", "?"]) == domain_score("lung")


TEXT = "Lung cancer, pain, lung cancer, pain, cancer, rash, rash, gout, itch."
PF_IDF = {"lung cancer": 2 * 4, "lung": 2 * 4, "cancer": 3 * 2, "pain": 2, "rash": 2 * 4, "gout": 4}
DOMAIN = {"lung cancer": 3.5, "lung": 1, "cancer": 0.75, "pain": 0, "rash": 0, "gout": 1}


def test_equation_1(model):
    assert scores(model, TEXT, alpha=1) == PF_IDF


def test_equation_3(model):
    expected = {phrase: 0.6 * PF_IDF[phrase] + 0.4 * DOMAIN[phrase] for phrase in PF_IDF}
    assert scores(model, TEXT) == pytest.approx(expected)


def test_equation_3_scaled(model):
    expected = {phrase: 0.6 * PF_IDF[phrase] / 8 + 0.4 * DOMAIN[phrase] / 3.5 for phrase in PF_IDF}
    assert scores(model, TEXT, scaling="max") == pytest.approx(expected, abs=1e-4)


def test_explain_gives_the_parts(model):
    best = Extractor(model=model, explain=True).extract(TEXT)[0]
    assert dict(best.explanation) == {
        "position": 1,
        "idf": 4,
        "pf*idf": 8,
        "glossary": 3.5,
        "from pf*idf": 4.8,
        "from glossary": 1.4,
    }


def test_a_phrase_seen_once_must_exceed_the_threshold(model):
    assert "gout" in scores(model, TEXT, threshold=0.99)
    assert "gout" not in scores(model, TEXT, threshold=1)


def test_a_text_that_the_filter_would_empty_keeps_its_candidates(model):
    assert scores(model, "itch or rash").keys() == {"itch", "rash"}


def test_the_cut_off_is_120_phrases(model):
    assert "gout" in scores(model, "pain, " * 119 + "gout")
    assert "gout" not in scores(model, "pain, " * 120 + "gout")
    assert "gout" not in scores(model, "back pain, " * 40 + "gout")  # three phrases each
    assert scores(model, "lung cancer, gout", cutoff=1).keys() == {"lung", "cancer", "lung cancer"}


def test_common_verbs_end_a_phrase_unless_in_a_compound(model):
    found = scores(model, "Biopsy revealed smoking-related fibrosis and shows scars.")
    assert found.keys() == {
        "biopsy",
        "smoking-related",
        "fibrosis",
        "smoking-related fibrosis",
        "scars",
    }


def test_a_long_run_yields_its_parts_of_up_to_five_words(model):
    found = scores(model, "severe acute non-viral left lobar pneumonia")
    assert Counter(len(phrase.split()) for phrase in found) == {1: 6, 2: 5, 3: 4, 4: 3, 5: 2}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_glossary_file_equals_its_list(model, tmp_path, encoding, pack):
    path = tmp_path / "terms.txt"
    path.write_bytes(pack("itch\r\n\r\nSjögren syndrome\r\n".encode(encoding)))
    text = f"{TEXT} Sjögren syndrome."
    expected = scores(model, text, glossary=["itch", "Sjögren syndrome"])
    assert {"itch", "sjögren syndrome"} < expected.keys()
    assert "gout" not in expected
    assert scores(model, text, glossary=path) == scores(model, text, glossary=str(path)) == expected


@pytest.mark.parametrize(
    ("name", "content", "phrases"),
    [
        ("a.txt", "itch; leg ulcer\nt(9;22)", ["itch", "leg ulcer", "t(9;22)"]),
        ("a.txt", "Diabetes, Type 2\t\n[18F]FDG", ["Diabetes, Type 2", "[18F]FDG"]),
        ("a.csv", '"Diabetes, Type 2",\nitch,', ["Diabetes, Type 2", "itch"]),
    ],
)
def test_a_glossary_file_is_split_into_phrases(tmp_path, name, content, phrases):
    (tmp_path / name).write_text(content)
    assert read_phrases(tmp_path / name) == phrases


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.CSV", "itch\nsyphilis,D013587", "line 2: several columns"),
        ("a.csv", '"syphilis";"an infection"', "line 1: several columns"),
        ("a.txt", "syphilis\t12", "line 1: several columns"),
        ("a.json", '[\n "syphilis"]', "JSON or markup"),
        ("a.jsonl", '{"title": "syphilis"}', "JSON or markup"),
        ("a.rtf", r"{\rtf1 syphilis}", "JSON or markup"),
        ("a.xml", "<terms>syphilis</terms>", "JSON or markup"),
    ],
)
def test_a_glossary_file_that_is_no_plain_list_is_refused(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(UsageError, match=f"one phrase a line.*{message}") as raised:
        read_phrases(tmp_path / name)
    assert "syphilis" not in str(raised.value)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        *(({"alpha": bad}, "from 0 to 1") for bad in (-0.1, 1.5, float("nan"), "0.6", True)),
        *(({"cutoff": bad}, "whole number") for bad in (0, 1.5, None)),
        ({"scaling": "z"}, "choose none or max"),
        ({"threshold": -1}, "at least 0"),
        ({"glossary": "no such file"}, "one phrase a line; no such file"),
        ({"glossary": "a\0b"}, "one phrase a line"),
        *(({"glossary": bad}, "list of str") for bad in (3, [3], b"gout")),
        *(({"glossary": bad}, "no words") for bad in ([], ["", "?"])),
        ({"beta": 1}, "it has alpha"),
    ],
)
def test_wrong_settings(model, settings, message):
    with pytest.raises(UsageError, match=message):
        Extractor(model=model, settings=settings)


def ngrams(words, longest=5):
    sizes = range(1, longest + 1)
    return [tuple(words[i : i + n]) for n in sizes for i in range(len(words) - n + 1)]


def reference(text, phrases, cutoff):
    listed = {tuple(phrase) for phrase in phrases}
    parts = Counter(word for phrase in listed if len(phrase) > 1 for word in phrase)

    def weight(word):
        inverse = 1 / log2(max(parts[word], 2))
        return (1 + inverse) / 2 if (word,) in listed else inverse

    table = {gram: sum(map(weight, gram)) for phrase in listed for gram in ngrams(phrase)}
    counts, position = Counter(), {}
    for is_boundary, run in groupby(text, {",", "of", "showed", "12"}.__contains__):
        if not is_boundary:
            grams = ngrams(list(run))
            position = dict.fromkeys(grams, counts.total() + 1) | position
            counts.update(grams)
    found, kept = {}, {}
    for gram in (gram for gram in counts if position[gram] <= cutoff):
        frequency = {("cancer",): 4, ("pain",): 8}.get(gram, 1)
        domain = sum(table.get(part, 0) for part in ngrams(gram))
        found[" ".join(gram)] = score = 0.6 * counts[gram] * log2(16 / frequency) + 0.4 * domain
        if counts[gram] > 1 or domain > 0.5:
            kept[" ".join(gram)] = score
    return kept or found


TERMS = ["cancer", "pain", "lung", "il-6"]


@given(
    st.lists(st.sampled_from([*TERMS, "rash", ",", "of", "showed", "12"]), max_size=40),
    st.lists(st.lists(st.sampled_from(TERMS), min_size=1, max_size=6), min_size=1, max_size=5),
    st.integers(1, 30),
)
def test_against_a_plain_reference(model, text, phrases, cutoff):
    found = scores(model, " ".join(text), glossary=[" ".join(p) for p in phrases], cutoff=cutoff)
    assert found == pytest.approx(reference(text, phrases, cutoff), abs=1e-3)
