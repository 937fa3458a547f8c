import pytest
from hypothesis import given
from hypothesis import strategies as st

from medkey.meaning import bundled
from medkey.meaning.concepts import listed, scan
from medkey.meaning.linking import Linker
from medkey.meaning.scanning import Scan
from medkey.meaning.terms import WHOLE
from medkey.text import links
from medkey.text.tokens import tokenize

WORDS = {
    "en": "chronic |pain |syndrome |chest |of |non|-|. |cold |had |MI |cancer |lung |induced ",
    "id": "obat |darah |tinggi |gangguan |cemas |yang |berlebihan |anti|-|, |sakit |kepala ",
}


@pytest.mark.parametrize("language", WORDS)
@given(st.data())
def test_scanning_finds_what_linking_does(language, data):
    text = st.lists(st.sampled_from(WORDS[language].split("|")), max_size=20).map("".join)
    tokens = tokenize([*data.draw(st.lists(text, max_size=3)), "malaria"], language)
    linker, terms = Linker(tokens, bundled.wording(language)), bundled.terms(language)
    _, roles = linker.wording.describe(tokens)
    runs = [
        range(start, end)
        for start in range(len(tokens))
        for end in range(start + 1, len(tokens) + 1)
        if (tokens.link[start + 1 : end] < links.PAUSE).all()
        if tokens.parted[start] and (tokens.parted[end] or roles[end] & bundled.PLAIN)
    ]
    linked = zip(runs, linker.senses(terms, runs), strict=True)
    expected = [[run.start, run.stop, sense ^ WHOLE] for run, sense in linked if sense & WHOLE]
    assert Scan(linker, terms).hits.T.tolist() == expected


@pytest.mark.parametrize(
    ("text", "language", "names"),
    [
        ("obat darah tinggi", "id", ["Hypertension"]),
        ("darah tinggi", "id", []),
        ("type 2 diabetes mellitus", "en", ["Diabetes Mellitus"]),
        ("", "en", []),
    ],
)
def test_the_diseases_inside_a_name(text, language, names):
    tokens = tokenize([text], language)
    (inside,) = listed(tokens, scan(tokens)[1])
    assert [(each.span, each.concept.name) for each in inside] == [
        ((0, len(text)), name) for name in names
    ]
