import pickle
import re
from math import inf

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import medkey
from medkey import Concept, Keyphrase, UsageError, methods
from medkey.findings import Findings
from medkey.meaning.annotation import Annotator
from medkey.text.tokens import tokenize

TRIAL = (
    "This randomized trial measured blood pressure after a trial of labour. Women with preeclampsia"
    " or gestational diabetes were followed in three hospitals. Maternal age, parity, smoking and"
    " obesity were recorded, and birth weight was compared. Few needed labetalol or insulin. The"
    " nurses kept a zorbex diary. Preeclampsia raised the risk of stroke and preterm birth."
)


def annotated(text, *phrases, language="en", merge=inf):
    """What becomes of these phrases of a text, offered best first."""
    offered = [
        Keyphrase(each, 1 / rank, tuple(m.span() for m in re.finditer(each, text)))
        for rank, each in enumerate(phrases, 1)
    ]
    return Annotator().annotate(Findings(tokenize([text], language), [offered], [None]), merge)[0]


def texts(phrases):
    return [phrase.text for phrase in phrases]


@pytest.fixture
def terms(tmp_path):
    path = tmp_path / "terms.csv"
    path.write_text(
        "id,name,synonyms\nZ1,Zorbex log,zorbex diary\nZ2,Toxaemia,preeclampsia\nZ3,Gout,\n"
    )
    return path


def test_synonyms_become_one_entry():
    text = "A heart attack, or myocardial infarction, needs aspirin."
    phrases = "heart attack", "aspirin", "myocardial infarction"
    first, second = annotated(text, *phrases)
    assert (first.text, first.score, first.spans) == ("heart attack", 1, ((2, 14), (19, 40)))
    url = "https://meshb.nlm.nih.gov/record/ui?ui=D001241"
    assert (second.type, second.concept) == ("drug", Concept("D001241", "Aspirin", url))
    assert texts(annotated(text, *phrases, merge=0)) == list(phrases)


def test_an_abstract_keeps_synonyms_apart_if_both_are_likely():
    text, phrases = (
        "A heart attack is a myocardial infarction. ",
        ("heart attack", "myocardial infarction"),
    )
    assert len(annotated(text, *phrases, merge=0.15)) == 1
    assert len(annotated(text * 20, *phrases, merge=0.15)) == 2
    assert len(annotated(text * 20, *phrases, merge=0.6)) == 1


@pytest.mark.parametrize(
    ("language", "phrases"),
    [
        ("id", ["batuk kering", "batuk berdahak"]),
        ("en", ["Ritalin", "Concerta"]),
        ("en", ["dry cough", "wet cough"]),
    ],
)
def test_kinds_and_brands_stay_apart(language, phrases):
    first, second = annotated(", ".join(phrases), *phrases, language=language)
    assert first.concept == second.concept is not None


def test_an_entry_is_denied_only_if_every_mention_is():
    assert annotated("No fever. Denies pyrexia.", "fever", "pyrexia")[0].negated
    assert not annotated("No fever. Then pyrexia began.", "fever", "pyrexia")[0].negated
    assert not annotated("No fever then. Now fever is high.", "fever")[0].negated


@pytest.mark.parametrize(
    ("method", "language"), [(m, code) for m in methods.METHODS for code in methods.languages(m)]
)
def test_every_method_has_meaning(method, language):
    text = {
        "en": "I have asthma. Is asthma curable? My asthma is bad.",
        "id": "Dok, saya menderita asma. Apa obat asma? Asma saya sering kambuh.",
    }[language]
    result = medkey.extract(text, method=method, language=language, top=10)
    assert ("disease", "D001249") in [(p.type, p.concept and p.concept.id) for p in result]


def test_a_published_method_gives_the_abbreviation():
    result = medkey.extract("Multiple myeloma (MM) is rare.", method="rake", top=5)
    assert (result[0].text, result[0].abbreviation) == ("Multiple myeloma", "MM")


def test_a_type_is_refilled_from_below_the_top():
    assert "labetalol" not in texts(medkey.extract(TRIAL, method="article", top=2))
    drugs = medkey.extract(TRIAL, method="article", top=2, type="drug")
    assert sorted(texts(drugs)) == ["insulin", "labetalol"]


@pytest.mark.parametrize("method", ["article", "hybrid", "rake"])
def test_an_excluded_phrase_is_gone_and_the_list_refills(method):
    plain = texts(medkey.extract(TRIAL, method=method, top=5))
    unwanted = [plain[0].upper(), plain[2].title(), "trial"]
    kept = texts(medkey.extract(TRIAL, method=method, top=5, exclude=unwanted))
    assert len(kept) == 5
    assert plain[1] in kept
    assert not {plain[0], plain[2]} & set(kept)


def test_exclude_reads_a_file_anew(tmp_path):
    path = tmp_path / "stop.txt"
    for line, is_kept in (("Strokes", False), ("gout", True)):
        path.write_text(f"\n{line}\r\n", encoding="utf-16")
        found = medkey.extract("Stroke risk. A stroke.", method="article", exclude=str(path))
        assert ("stroke" in map(str.lower, texts(found))) == is_kept


@pytest.mark.parametrize("content", ["phrase;why\nstroke;common\n", "gout, stroke\n"])
def test_exclude_reads_the_cells_of_a_table(tmp_path, content):
    (path := tmp_path / "stop.csv").write_text(content)
    found = medkey.extract("Stroke and asthma. A stroke.", method="article", exclude=path)
    assert texts(found) == ["asthma"]


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        ("AF is common. We treated AF.", [2]),
        ("Amniotic fluid (AF) was drawn. AF was clear.", []),
        ("Atrial fibrillation (AFB) is common. We treated AFB.", [3]),
    ],
)
def test_own_terms_follow_the_definitions_of_a_text(tmp_path, text, counts):
    (path := tmp_path / "terms.csv").write_text("id,name,synonyms\nT1,Atrial fibrillation,AF\n")
    found = medkey.extract(text, method="rake", vocabulary=path, only_vocabulary=True, top=5)
    assert [len(phrase.spans) for phrase in found] == counts


@pytest.mark.parametrize("method", ["article", "kpminer", "post"])
def test_own_terms_are_found_and_favoured(terms, method):
    result = medkey.extract(TRIAL, method=method, language="en", top=6, vocabulary=terms)
    by_id = {phrase.concept.id: phrase for phrase in result if phrase.concept}
    assert by_id["Z1"].text == "zorbex diary"
    assert (len(by_id["Z2"].spans), by_id["Z2"].type) == (2, "disease")
    assert [p.score for p in result] == sorted((p.score for p in result), reverse=True)


def test_only_own_terms(terms):
    result = medkey.extract(TRIAL, method="article", vocabulary=terms, only_vocabulary=True)
    assert [phrase.concept for phrase in result] == [
        Concept("Z2", "Toxaemia"),
        Concept("Z1", "Zorbex log"),
    ]


def test_the_options_travel_to_workers_without_their_files(terms):
    extractor = medkey.Extractor("article", vocabulary=terms, exclude=["stroke"], type="disease")
    expected = extractor.extract(TRIAL)
    terms.unlink()
    assert expected[0].concept.id == "Z2"
    assert pickle.loads(pickle.dumps(extractor)).extract(TRIAL) == expected
    assert set(extractor.extract_many([TRIAL] * 400, jobs=2)) == {expected}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"type": "drugs"}, "unknown type 'drugs'; choose disease"),
        ({"only_vocabulary": True}, "needs a vocabulary"),
        ({"vocabulary": ["gout"]}, "must be the path"),
        ({"vocabulary": "nowhere.csv"}, "nowhere.csv: no such file"),
        ({"exclude": [3]}, "exclude must be phrases"),
    ],
)
def test_a_wrong_option(options, message):
    with pytest.raises(UsageError, match=message):
        medkey.Extractor(**options)


WORDS = [
    "diabetes",
    "mellitus",
    "fever",
    "pyrexia",
    "no",
    "and",
    ",",
    ".",
    "heart attack",
    "MI",
    "(",
    ")",
]


@settings(max_examples=40)
@given(
    st.lists(st.lists(st.sampled_from(WORDS), max_size=16).map(" ".join), max_size=3),
    st.integers(1, 4),
)
def test_lists_are_sound_whatever_the_batch(batch, top):
    extractor = medkey.Extractor("article", "en", top)
    for text, result in zip(batch, extractor.extract_many(batch), strict=True):
        assert result == extractor.extract(text)
        assert len(result) <= top
        assert all(list(phrase.spans) == sorted(set(phrase.spans)) for phrase in result)
