import pytest
from hypothesis import given
from hypothesis import strategies as st

from medkey.meaning import bundled
from medkey.meaning.concepts import listed, scan
from medkey.meaning.linking import mentions
from medkey.meaning.terms import CONCEPT_SHIFT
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
    linked = mentions(tokens, bundled.wording(language), bundled.terms(language))
    assert scan(tokens)[0].T.tolist() == [[*run] for run in linked if run[2] >> CONCEPT_SHIFT]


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
