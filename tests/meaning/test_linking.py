import pytest
from hypothesis import given
from hypothesis import strategies as st

from medkey.meaning import bundled
from medkey.meaning.concepts import listed, scan, synonyms
from medkey.meaning.reading import Reader
from medkey.meaning.terms import CONCEPT_SHIFT, TYPE, TYPE_NAMES
from medkey.text.abbreviations import find_definitions
from medkey.text.tokens import tokenize


def read(marked, language="en"):
    """The concept's name and the type of the part of a text between stars, or else of all of it."""
    before, phrase, after = marked.split("*") if "*" in marked else ("", marked, "")
    tokens = tokenize([before + phrase + after], language)
    reader = Reader(tokens, find_definitions(tokens))
    (run,) = tokens.runs(0, [(len(before), len(before + phrase))])
    (sense,) = reader.link([reader.spelled_out(0, *run)])
    number = sense >> CONCEPT_SHIFT
    return bundled.concept(number).name if number else None, TYPE_NAMES[sense & TYPE]


@pytest.mark.parametrize(
    ("text", "name", "kind"),
    [
        ("heart attacks", "Myocardial Infarction", "disease"),
        ("MI", "Myocardial Infarction", "disease"),
        ("Pain, Postoperative", "Pain, Postoperative", "symptom"),
        ("cancer of the pancreas", "Pancreatic Neoplasms", "disease"),
        ("haemolytic anaemia", "Anemia, Hemolytic", "disease"),
        ("throwing up", "Vomiting", "symptom"),
        ("can’t sleep", "Sleep Initiation and Maintenance Disorders", "symptom"),
        ("pins and needles", "Paresthesia", "symptom"),
        ("sore throat", "Pharyngitis", "symptom"),
        ("Tylenol", "Acetaminophen", "drug"),
        ("Cymbalta", "Duloxetine Hydrochloride", "drug"),
        ("Eliquis", "apixaban", "drug"),
        ("hysterectomy", "Hysterectomy", "treatment"),
        ("chlorhexidine gluconate", "Chlorhexidine", "drug"),
        ("body fat", "Adipose Tissue", "anatomy"),
        ("hives", "Urticaria", "symptom"),
        ("suicide prevention", "Suicide Prevention", None),
        ("anti-nausea", None, None),
        ("The coronavirus disease (COVID-19) spread. *COVID-19* kills.", "COVID-19", "disease"),
        ("MRI", "Magnetic Resonance Imaging", "test"),
        ("kidneys", "Kidney", "anatomy"),
        ("E. coli", "Escherichia coli", "organism"),
        ("quality of life", "Quality of Life", None),
        ("DNA", "DNA", None),
        ("relentless dry cough", "Cough", "symptom"),
        ("treatment of gout", "Gout", "disease"),
        ("metformin tablets", "Metformin", "drug"),
        ("Multiple myeloma (MM) hurts. *Relapsed MM* is worse.", "Multiple Myeloma", "disease"),
        (
            "Motivational interviewing (MI) helps. We used *MI*.",
            "Motivational Interviewing",
            "treatment",
        ),
        ("I caught a *cold*.", "Common Cold", "disease"),
        (
            "Children with *ALL* had chemotherapy.",
            "Precursor Cell Lymphoblastic Leukemia-Lymphoma",
            "disease",
        ),
        ("My fasting *sugar* is high.", "Blood Glucose", "test"),
    ],
)
def test_english(text, name, kind):
    assert read(text) == (name, kind)


@pytest.mark.parametrize(
    "text",
    [
        "The water was *cold*.",
        "It hurts *ALL* the time.",
        "Visual *aids* were shown.",
        "Ten *tips* for parents",
        "WHAT I *DID* WAS WRONG",
        "We walked 3 *mi* home.",
        "A piano *sonata* played.",
        "can sleep",
        "non-diabetic",
        "anti-insulin",
        "blood pressure cuff",
        "shear stress",
        "tricalcium phosphate",
        "fried chicken",
        "dopamine transporter imaging",
        "ear is still blocked",
    ],
)
def test_a_wrong_link_is_worse_than_none(text):
    assert read(text)[0] is None


@pytest.mark.parametrize(
    ("text", "name", "kind"),
    [
        ("darah tinggi", "Hypertension", "disease"),
        ("obat untuk nyeri dada", "Chest Pain", "symptom"),
        ("dada saya terasa nyeri", "Chest Pain", "symptom"),
        ("sakit tenggorokan", "Pharyngitis", "symptom"),
        ("kepala saya sering sakit", "Headache", "symptom"),
        ("hamil", "Pregnancy", None),
        ("kembuuung", "Flatulence", "symptom"),
        ("rivaroxaban", "Rivaroxaban", "drug"),
        ("hasil cek fungsi ginjal dan *hati*", "Liver", "anatomy"),
        ("*Hati* saya senang", None, None),
    ],
)
def test_indonesian(text, name, kind):
    assert read(text, "id") == (name, kind)


@pytest.mark.parametrize("text", ["jantung berdetak kuat", "krim wajah", "kaki ibu jari"])
def test_a_longer_indonesian_phrase_is_no_part_of_the_body(text):
    assert read(text, "id")[0] is None


@pytest.mark.parametrize("word", ["pagi", "papa", "beri", "lari"])
def test_an_indonesian_word_is_no_english_term(word):
    assert read(word, "id")[0] is None


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("I was prescribed *zolvatinib* last week.", "drug"),
        ("She was diagnosed with *Quenby-Tarrant syndrome*.", "disease"),
        ("We used a *weighted sampling scheme*.", None),
    ],
)
def test_the_type_of_an_unknown_name(text, kind):
    assert read(text) == (None, kind)


@pytest.mark.parametrize(
    ("text", "language"), [("cough syrup", "en"), ("acne creams", "en"), ("salep jerawat", "id")]
)
def test_a_remedy_is_a_drug_and_not_its_complaint(text, language):
    assert read(text, language) == (None, "drug")


def concepts_in(texts, language):
    tokens = tokenize(texts, language)
    return listed(tokens, scan(tokens)[0])


def test_every_concept_of_a_text():
    text = "Chronic kidney disease (KD) and non-diabetic gout. Cisplatin-induced KD"
    (found,) = concepts_in([text], "en")
    assert [(text[slice(*each.span)], each.concept.id) for each in found] == [
        ("Chronic kidney disease", "D051436"),
        ("KD", "D007674"),
        ("gout", "D006073"),
        ("Cisplatin", "D002945"),
        ("KD", "D007674"),
    ]


WORDS = ["chest", "pain", "of", "non", "-", ".", "(", ")", "CP", "gout", "cold", "had", "é", "\n"]
TEXTS = st.lists(st.sampled_from(WORDS), max_size=14).map(" ".join)


@given(st.lists(TEXTS, max_size=4))
def test_mentions_are_in_order_whatever_the_batch(texts):
    for text, found in zip(texts, concepts_in(texts, "en"), strict=True):
        assert [found] == concepts_in([text], "en")
        edges = [0, *(edge for each in found for edge in each.span), len(text)]
        assert edges == sorted(edges)


def test_a_cued_word_in_capitals():
    """In capitals it has another form, and so another key than the one that its cues have."""
    for text in ("*GAS*", "The *GAS* bill came.", "THE *GAS* BILL CAME"):
        assert read(text)[0] != "Flatulence"
        (found,) = concepts_in([text.replace("*", "")], "en")
        assert "Flatulence" not in [each.concept.name for each in found]
    assert read("MY STOMACH HAS *GAS* AND BLOATING") == ("Flatulence", "symptom")


def test_synonyms():
    assert {"Myocardial Infarction", "Heart Attack"} <= set(synonyms("D009203", "en"))
    assert {"darah tinggi", "hipertensi"} <= set(synonyms("D006973", "id"))
    assert "batuk kering" not in synonyms("D003371", "id")
    assert synonyms("D0", "en") == []
