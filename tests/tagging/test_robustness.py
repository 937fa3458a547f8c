"""What holds for a tagger whatever its network has learned."""

import json
import shutil
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import medkey
from medkey import storage
from medkey.tagging.screening import LONGEST_PHRASE

each_head = pytest.mark.parametrize("method", ["post", "crf", "lstm"])
WORDS = ["sakit kepala", "mual", "diperut", "3hari", "gatal2", "FEV(1)", "CD4+", "12", "saya"]
GAPS = [" ", " ", "", "\n- ", " - ", "/", "(", ")", "{- ", " -]", "\ud800", "😭", "\0", ".", "\n\n"]
posts = st.lists(st.tuples(st.sampled_from(WORDS), st.sampled_from(GAPS)).map("".join), max_size=9)


def assert_sound(result, text):
    assert result.error is None
    for phrase in result:
        assert all(a[1] <= b[0] for a, b in pairwise(phrase.spans))
        assert all(0 <= a < b <= min(len(text), a + LONGEST_PHRASE) for a, b in phrase.spans)
        assert all(phrase.text.count(a) == phrase.text.count(b) for a, b in ("()", "[]", "{}"))


@each_head
@settings(max_examples=25)
@given(batch=st.lists(posts.map("".join), min_size=1, max_size=4))
def test_odd_posts_give_sound_phrases_in_any_batch(method, batch):
    extractor = medkey.Extractor(method, "id")
    for text, result in zip(batch, extractor.extract_many(batch), strict=True):
        assert_sound(result, text)
        assert result == extractor.extract(text)


@each_head
@pytest.mark.parametrize("piece", ["demam ", "sakit kepala ", "nyeri-dada-", "ab", "12 "])
def test_a_post_that_repeats_itself_gives_sound_phrases(method, piece):
    text = "saya " + piece * 700
    assert_sound(medkey.extract(text, method=method, language="id"), text)


@pytest.mark.parametrize("text", ["Hi", "Good morning", "Dear sir", "help", "Best regards"])
def test_a_greeting_alone_has_no_phrase(text):
    assert list(medkey.extract(text, method="post", language="en")) == []


@pytest.mark.parametrize(
    ("part", "key", "value"),
    [
        ("parameters", "head", "span"),
        ("parameters", "head", "softmax"),
        ("parameters", "head", "other"),
        ("parameters", "blocks", ["matrix"]),
        ("parameters", "blocks", ["length"]),
        ("parameters", "blocks", "embedding"),
        ("parameters", "threshold", "high"),
        ("parameters", "threshold", float("nan")),
        ("parameters", "scoring", {"other": 1}),
        ("files", "network", "words"),
        ("files", "network", "pos"),
        ("files", "vectors", "pairs"),
    ],
)
def test_a_wrong_manifest_is_a_model_error(tmp_path, part, key, value):
    model = storage.open_model(storage.bundled("crf", "id"))
    for name in model.files:
        shutil.copy(model.path(name), tmp_path)
    manifest = json.loads((model.folder / storage.MANIFEST).read_text())
    (tmp_path / storage.MANIFEST).write_text(json.dumps(manifest))
    assert medkey.extract("Dok, saya sakit kepala.", model=tmp_path)
    manifest[part][key] = model.files[value] if part == "files" else value
    (tmp_path / storage.MANIFEST).write_text(json.dumps(manifest))
    with pytest.raises(medkey.ModelError, match="damaged"):
        medkey.Extractor(model=tmp_path)
