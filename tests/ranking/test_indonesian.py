"""The cases in which other extractors fail on Indonesian."""

import pytest

import medkey


@pytest.fixture(params=["rake", "article"])
def extract(request):
    extractor = medkey.Extractor(method=request.param, language="id", top=50)
    return lambda text: {phrase.text: phrase for phrase in extractor.extract(text)}


def rake(text):
    return [phrase.text for phrase in medkey.extract(text, method="rake", language="id", top=50)]


@pytest.mark.parametrize(
    ("text", "phrases"),
    [
        ("Kulit gatal-gatal dan mata berkunang-kunang.", "Kulit gatal-gatal|mata berkunang-kunang"),
        ("sakit kepala...mual--muntah!!!demam tinggi???", "sakit kepala|demam tinggi|mual|muntah"),
        ("darah tinggi dan saya telat datang bulan.", "telat datang bulan|darah tinggi"),
        ("Pembengkakan gusi disertai perdarahan.", "Pembengkakan gusi|perdarahan"),
        (
            "dok perut sy kembuuung bgt, udh minum obat maag tp gk",
            "minum obat maag|perut|kembuuung",
        ),
        ("Selamat siang dok,saya nyeri diperut.makasih", "nyeri|perut"),
    ],
)
def test_rake_finds_whole_phrases_as_written(text, phrases):
    assert rake(text) == phrases.split("|")


@pytest.mark.parametrize("text", ["", "   ", "terima kasih ya", "dok sy udh bgt tp"])
def test_nothing_to_find(extract, text):
    assert extract(text) == {}


def test_an_abstract_with_a_title_in_capitals():
    abstract = medkey.Document(
        title="HUBUNGAN STATUS GIZI DENGAN ANEMIA PADA IBU HAMIL",
        abstract="Anemia masih banyak ditemukan pada ibu hamil. Penelitian ini bertujuan untuk"
        " mengetahui hubungan status gizi dengan anemia. Hasilnya menunjukkan bahwa ibu hamil"
        " dengan status gizi kurang lebih sering mengalami anemia.",
    )
    result = medkey.extract(abstract, method="article", language="id", top=3)
    assert {phrase.text.lower() for phrase in result} == {"anemia", "ibu hamil", "status gizi"}
    assert min(len(phrase.spans) for phrase in result) == 3


def test_no_phrase_cuts_a_reduplication(extract):
    for phrase in extract("Kulit gatal - gatal dan mata berkunang-kunang."):
        assert phrase.count("gatal") in (0, 2)
        assert phrase.count("kunang") in (0, 2)


@pytest.mark.parametrize(
    ("text", "spellings"),
    [
        ("Asam urat, lagi. Apa itu asam urat yang parah?", ["Asam urat", "asam urat"]),
        ("Dok 😭🙏\r\nsaya demam berdarah", ["demam berdarah"]),
        ("kembuuung, kembung, dan kembungnya", ["kembuuung", "kembung", "kembungnya"]),
        ("sesak nafas atau sesak napas", ["sesak nafas", "sesak napas"]),
        ("kulit gatal2, kulit gatal-gatal", ["kulit gatal2", "kulit gatal-gatal"]),
    ],
)
def test_one_entry_has_every_spelling_where_it_stands(extract, text, spellings):
    found = [[text[start:end] for start, end in each.spans] for each in extract(text).values()]
    assert spellings in found
