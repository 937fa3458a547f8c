"""Tokens, compounds, sentences and stop words."""

from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from medkey.text import links, pieces
from medkey.text.abbreviations import find_definitions
from medkey.text.language import load_language
from medkey.text.tokens import tokenize


def cut(text, link, language="en"):
    """The text, cut at every link as loose as this one."""
    tokens = tokenize([text], language)
    return [tokens.phrase(*run) for run in pairwise((tokens.link >= link).nonzero()[0])]


def stop_words(text, language="en"):
    tokens = tokenize([text], language)
    return [tokens.phrase(at, at + 1) for at in tokens.stop.nonzero()[0]]


@pytest.mark.parametrize(
    "words",
    [
        "Paxlovid|shortened|COVID-19|and|SARS-CoV-2|load",
        "IL-6|but|not|IL-10|tracked|HbA1c|in|type 2|diabetes",
        "Vitamin D|and|vitamin A|with|hepatitis B",
        "Beta-blockers|in|non-small-cell|lung|cancer",
        "H&E|staining|of|CD4+|T|cells|in|HIV/AIDS",
        "Take|0.5|mg|or|0·5|mg|of|1,25-dihydroxyvitamin",
        "E. coli|and|Ae. aegypti|in vitro|with|St. John's|wort",
        "Na+/K+-ATPase|in|HER2-|tumors",
        "the|3'-untranslated|and|5′UTR|regions",
        "Crohn’s|and|Crohn\u02bcs|Graves|disease",
        "Mann–Whitney|on|bipolar I|disorder",
        "Me\u0301nie\u0300re|disease",
    ],
)
def test_compounds_stay_whole(words):
    assert cut(words.replace("|", " "), links.SPACE) == words.split("|")


@pytest.mark.parametrize(
    ("text", "clauses"),
    [
        ("head ache...nausea--cramp!!!high fever???", "head ache|nausea|cramp|high fever"),
        ("• Fever. • Cough.", "Fever|Cough"),
        ("Is it migraine? So, migraine (migraine).", "Is it migraine|So|migraine|migraine"),
        ("Anemia (Hb <8 g/dL & ferritin <b>low</b>)", "Anemia|Hb|8 g/dL & ferritin|b|low|b"),
        ("pre- and postnatal", "pre|and postnatal"),
        ("pre-\nand postnatal", "pre|and postnatal"),
        ("HIV- and HCV-infected", "HIV|and HCV-infected"),
        ("ER- and PR+ tumors", "ER- and PR+ tumors"),
        ("salt+water", "salt|water"),
        ("nurses’ attitudes to Graves' disease", "nurses’ attitudes to Graves' disease"),
        ("the ‘Placebo’ group", "the|Placebo|group"),
        ("dose\tweight", "dose|weight"),
        ("heart \u200bfailure", "heart \u200bfailure"),
    ],
)
def test_punctuation_is_a_boundary(text, clauses):
    assert cut(text, links.PAUSE) == clauses.split("|")


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("She has shortness of breath. Asthma is likely.", 2),
        ("Take 0.5 mg colchicine.  Stop if a rash appears.", 2),
        ("It was low in vitamin D. Bones were weak.", 2),
        ("It healed.Scars remained.", 2),
        ("Results\nAn ulcer healed", 2),
        ("One\r\n\r\ntwo", 2),
        ("It was clinic-\nal. It came fir-\nst. Then it went.", 3),
        ("It was Crohn's. then it healed", 2),
        ("As Wu et al. (2013) saw in Fig. 2, e.g. in rats vs. mice", 1),
        ("An intramuscular (i.m.) dose", 1),
        ("the risk of\nParkinson disease in\r\nolder adults", 1),
    ],
)
def test_sentences(text, count):
    assert len(cut(text, links.SENTENCE)) == count


@pytest.mark.parametrize(
    ("text", "stopped"),
    [
        ("Back pain and other side effects on the immune system.", "and other on the"),
        ("A dose of vitamin A and botulinum toxin A helped.", "A of and"),
        ("Methods A total of ten", "A of"),
        ("Gout As A Warning", "As A"),
        ("Not all children with ALL relapse.", "Not all with"),
        ("GOUT IN ALL ADULTS", "IN ALL"),
        ("the same SAMe", "the same"),
        ("follow-up in vitro, e.g. Down syndrome", "e g"),
        ("it doesn't and does-\nn't hurt", "it doesn't and doesn't"),
    ],
)
def test_stop_words(text, stopped):
    assert stop_words(text) == stopped.split()


@pytest.mark.parametrize("texts", [[], [""], ["   "], ["", "?!", "😭\0"]])
def test_texts_without_words_have_no_tokens(texts):
    tokens = tokenize(texts)
    assert len(tokens) == 0
    assert tokens.sizes.tolist() == [0] * len(texts)
    assert find_definitions(tokens) == []


def seen(tokens, number=0):
    """All that a method can learn about one text of a batch."""
    first, last = tokens.bounds[number : number + 2].tolist()
    own, offset = slice(first, last), tokens.offsets[number]
    return {
        "spans": np.stack([tokens.start[own] - offset, tokens.end[own] - offset], 1).tolist(),
        "words": tokens.words[own].tolist(),
        "gaps": tokens.gaps[first + 1 : last].tolist(),
        "links": tokens.link[first : last + 1].tolist() if last > first else [],
        "stop": tokens.stop[own].tolist(),
        "definitions": [
            [at - first for at in definition]
            for definition in find_definitions(tokens)
            if first <= definition.long_start < last
        ],
    }


def test_offsets_count_code_points():
    text = "Dok 😭🙏\r\nMe\u0301nie\u0300re \ufb01ts"
    assert seen(tokenize(["before", text]), 1)["spans"] == [[0, 3], [8, 17], [18, 21]]


def test_a_text_of_millions_of_characters_is_read_to_its_end():
    text = "Insulin resistance precedes type 2 diabetes. " * 40_000
    tokens = tokenize([text])
    assert (len(tokens), tokens.sentence[-1]) == (240_000, 40_000)
    assert tokens.end[-1] - tokens.offsets[0] == len(text) - 2
    assert len(set(tokens.form.tolist())) == 6


def test_an_acronym_broken_over_lines_needs_no_other_in_its_batch():
    assert stop_words("children with AL-\nL") == stop_words("children with AL\u00adL") == ["with"]


@pytest.mark.parametrize(
    "words",
    [
        "vitamin C|dan|hepatitis B|pada|diabetes|tipe 2",
        "infeksi|E. coli|atau|h. pylori",
        "sakitkepala|bolak - balik|tanpa|antinyeri",
    ],
)
def test_indonesian_compounds_stay_whole(words):
    assert cut(words.replace("|", " "), links.SPACE, "id") == words.split("|")


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("pusing.saya mual. apa obatnya", ["pusing", "saya mual", "apa obatnya"]),
        ("sakit y. saya demam", ["sakit y", "saya demam"]),
        ("minum vitamin C. perut perih", ["minum vitamin C", "perut perih"]),
        ("DEMAM.SAYA LEMAS", ["DEMAM", "SAYA LEMAS"]),
        ("suhu 38.5 kata dr. Sari", ["suhu 38.5 kata dr. Sari"]),
    ],
)
def test_indonesian_sentences_need_no_capitals(text, sentences):
    assert cut(text, links.SENTENCE, "id") == sentences


def test_indonesian_punctuation_needs_no_spaces():
    assert cut("dok,saya Demam+batuk", links.PAUSE, "id") == ["dok", "saya Demam", "batuk"]


def test_indonesian_stop_words():
    polite = "Selamat pagi dokter, sy udh tp bgt, terima kasih ya dokk"
    assert stop_words(polite, "id") == polite.replace(",", "").split()
    assert stop_words("darah tinggi, datang bulan, dokter gigi, mual pagi, kromosom Y", "id") == []


WORDS = "A ALL AI DS CD4 vitamin D E coli e g s t and St al 3 multiple myeloma MM ͺ \u0301 \ufb01"
WORDS += " gatal gatal 2 nya an hati diperut 3hari TD pagi dok kulit² hari atau"
GAPS = [*"\"” \n\r\t\f\0\ud800.,;()[]/&+-'’\u00ad", "-\n", "-\r\n", ". ", "- ", "' ", " (", ") "]
GAPS += [" - ", ' " ', ""]
LANGUAGES = pytest.mark.parametrize("language", ["en", "id"])
FRAGMENTS = st.tuples(st.sampled_from(["", *WORDS.split()]), st.sampled_from(GAPS + [" "] * 9))
TEXTS = st.one_of(
    st.lists(FRAGMENTS.map("".join), max_size=30).map("".join),
    st.text(st.characters(exclude_categories=()), max_size=30),
)


@LANGUAGES
@given(TEXTS)
def test_tokens_are_ordered_slices_that_miss_no_letter(language, text):
    spans = seen(tokenize([text], language))["spans"]
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    assert edges == sorted(edges)
    assert all(text[start:end].strip() == text[start:end] != "" for start, end in spans)
    between = "".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    assert not any(each.isalnum() and each != "\u02bc" and each < "\U00020000" for each in between)


@LANGUAGES
@given(st.lists(TEXTS, max_size=6))
def test_a_text_is_read_alike_in_any_batch(language, texts):
    batch = tokenize(texts, language)
    for number, text in enumerate(texts):
        assert seen(batch, number) == seen(tokenize([text], language))


@LANGUAGES
@given(TEXTS)
def test_a_text_is_read_alike_whatever_the_table_remembers(language, text):
    expected = seen(tokenize([text], language))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pieces, "_SLOT_BITS", 2)  # nearly every piece evicts another
        forgetful = pieces.Pieces(load_language(language), prepared=False)
        patch.setattr("medkey.text.tokens._describer", lambda _: forgetful)
        assert seen(tokenize([text], language)) == seen(tokenize([text], language)) == expected


def test_threads_read_alike():
    texts = [
        " ".join(f"Gene{n}x{i} anti-\nbodies mut{'ab'[i % 2] * n}ating" for i in range(50))
        for n in range(40)
    ]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda text: seen(tokenize([text])), texts))
    assert together == [seen(tokenize([text])) for text in texts]


def test_a_terminals_colours_are_no_words():
    text = "\x1b[1;31mChest\x1b[0m pain\x1b[K"
    tokens = tokenize([text])
    assert [text[slice(*tokens.span(0, at, at + 1))] for at in range(len(tokens))] == [
        "Chest",
        "pain",
    ]
    assert tokens.phrase(0, 2) == "Chest pain"


@given(st.lists(st.text("ab-+ .", max_size=12), min_size=1, max_size=3))
def test_runs_reverse_spans(texts):
    tokens = tokenize(texts)
    for text in range(len(texts)):
        own = range(tokens.bounds[text], tokens.bounds[text + 1] + 1)
        runs = [(start, end) for start in own for end in own if start < end]
        assert tokens.runs(text, [tokens.span(text, *run) for run in runs]) == runs
