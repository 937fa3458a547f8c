"""The published methods learn in the language that they are given."""

import pytest

import medkey
from medkey import storage
from medkey.training.published import frequencies, hybrid, kea
from medkey.training.trained import quiet

ARTICLES = [
    medkey.Document(
        title=f"{topic} di {place}",
        abstract=f"Pasien dengan {topic} diperiksa. Demam jarang di {place}, dan {topic}nya reda.",
        keyphrases=(topic,),
    )
    for topic in ("asma", "malaria", "anemia", "katarak", "diare", "campak")
    for place in ("desa", "kota")
]


@pytest.mark.parametrize(
    ("method", "learn"),
    [("hybrid", hybrid.learn), ("kpminer", frequencies.learn_words), ("kea", kea.learn)],
)
def test_a_model_for_indonesian(tmp_path, method, learn):
    trained = learn(ARTICLES, quiet, language="id")
    storage.save_model(tmp_path, method, trained.parameters, trained.data, "")
    result = medkey.extract("Lupus di desa. Ada lupus, dan lupusnya sudah lama.", model=tmp_path)
    assert (result.language, len(result[0].spans), result[0].spans[0]) == ("id", 3, (0, 5))
