import pytest
from hypothesis import given
from hypothesis import strategies as st

WORDS = ["Dok", "nyeri", "dada", "dan", "demam"]


@pytest.mark.parametrize("gap", ["\t", " ", " NN ", "\tNN\t"])
@pytest.mark.parametrize(
    "labels",
    [
        "O B I O B",
        "O I I O I",
        "O B-KP E-KP O S-KP",
        "o b-key l-key o u-key",
        "O K K O K",
        "0 1 1 0 1",
        "non-keyphrase keyphrase keyphrase non-keyphrase keyphrase",
    ],
)
def test_label_schemes(read, labels, gap):
    lines = "\n".join(map(gap.join, zip(WORDS, labels.split(), strict=True)))
    first, second = read("a.conll", f"-DOCSTART- O\n\n# id = p1\n# a note\n{lines}\n\n\n{lines}")
    assert (first.id, second.id) == ("p1", "a.conll, line 12")
    assert first.body == "Dok nyeri dada dan demam"
    assert first.spans == second.spans == ((4, 14), (19, 24))
    assert (first.keyphrases, first.entities) == (("nyeri dada", "demam"), ())


def test_a_change_of_type_opens_a_span(read):
    (document,) = read("a.iob", "#sakit O\ndemam B-SYMPTOM\ntifus I-DISEASE\n# O\n")
    assert document.body == "#sakit demam tifus #"
    assert document.entities == ((7, 12, "symptom"), (13, 18, "disease"))


def test_an_unknown_label_spoils_only_the_labels_of_its_post(read):
    bad, good = read("a.bio", "demam O\ntinggi ?\n\nbatuk B\n")
    assert (bad.body, bad.error) == ("demam tinggi", None)
    assert bad.label_error.startswith("a.bio, line 1: token 2 has no label")
    assert good.keyphrases == ("batuk",)


def test_conllu(read):
    rows = ["# sent_id = s1", "1-2\tDadaku\t_\t_", "1\tDada\t_\tNOUN", "2\tku\t_\tPRON", "", "1\tx"]
    good, bad = read("a.conllu", "\n".join(rows))
    assert (good.id, good.body, good.tags) == ("s1", "Dada ku", ((0, 4, "NOUN"), (5, 7, "PRON")))
    assert bad.error.startswith("a.conllu, line 6: ")


@given(st.lists(st.tuples(st.lists(st.sampled_from(WORDS), min_size=1), st.booleans()), min_size=1))
def test_written_spans_are_read_back(read, runs):
    lines = [
        f"{word}\t{('I' if index else 'B') if is_key else 'O'}"
        for words, is_key in runs
        for index, word in enumerate(words)
    ]
    (document,) = read("a.conll", "\r\n".join(lines))
    assert document.keyphrases == tuple(" ".join(words) for words, is_key in runs if is_key)
