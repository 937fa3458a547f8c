import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from medkey import storage
from medkey.tagging import dictionary
from medkey.tagging.features import DAMPING, PAPER, POST, Features, page_rank
from medkey.tagging.passages import LONGEST, passages_of
from medkey.tagging.table import Table
from medkey.tagging.tagger import open_lexicon
from medkey.text.tokens import tokenize

MODEL = storage.open_model(storage.bundled("weighted-bilstm", "id"))
LEXICON = open_lexicon(MODEL)
WORDS = [
    "nyeri",
    "dada",
    "saya",
    "dok",
    "gatal-gatal",
    "3",
    "USG",
    "zzkq",
    "😭",
    ",",
    ".",
    "?",
    "-",
]
texts = st.lists(st.sampled_from(WORDS), max_size=12).map(" ".join)


def features(*posts):
    return Features(LEXICON, next(passages_of(tokenize(posts, "id"))))


def test_the_embedding_has_128_numbers_and_knows_which_words_are_alike():
    fever, hot, tooth, misspelt = features("demam meriang gigi demamm").embedding
    assert len(fever) == 128
    assert fever @ hot > fever @ tooth
    assert fever @ misspelt > fever @ tooth


def test_an_unknown_word_gets_a_vector_from_its_letters():
    typo, drug, other = features("parasetamxol parasetamol keluarga").embedding
    assert typo @ drug > typo @ other


def test_the_dictionary_tells_a_listed_word_from_a_whole_term():
    compiled = dictionary.compile_terms({"asam urat": "disease", "aspirin": "drug"}, "id")
    passages = next(passages_of(tokenize(["asam urat, asam. urat dan Aspirin"], "id")))
    starts, covers, ends = dictionary.look_up(Table(compiled), passages).T.tolist()
    disease, drug, word = 1, 4, dictionary.WORD
    assert starts == [disease, 0, 0, 0, 0, drug]
    assert ends == [0, disease, 0, 0, 0, drug]
    assert covers == [disease | word, disease | word, word, word, 0, drug | word]


def test_length_and_position():
    found = features("di tenggorokan ada dahak", "batuk")
    assert found.length[1] > found.length[3] > found.length[0]
    assert found.position[:, 0].tolist() == [0, 0.25, 0.5, 0.75, 0]


def test_parts_of_speech_and_entities_come_from_context():
    found = features("saya minum obat di rumah karena menderita diabetes")
    tags = [MODEL.parameters["pos_classes"][n - 1] for n in found.pos.argmax(1)]
    assert (tags[0], tags[3], tags[4]) == ("PRON", "ADP", "NOUN")
    entities = found.entity.argmax(1)
    assert entities[0] == 0
    assert MODEL.parameters["entity_classes"][(entities[-1] - 1) // 2] == "disease"


def test_abbreviations_and_acronyms():
    assert features("sy sudah USG kandungan").abbreviation.tolist() == [
        [1, 0],
        [0, 0],
        [1, 1],
        [0, 0],
    ]


def test_words_stick_within_a_term_and_not_across_punctuation():
    sticky = features("sesak napas dok", "sesak, napas").stickiness
    assert sticky[0, 1] == sticky[1, 0] > max(sticky[1, 1], 0)
    assert not sticky[3:].any()


@given(st.integers(1, 12), st.integers(0, 99))
def test_centrality_is_the_fixed_point_of_the_papers_formula(size, seed):
    vectors = np.random.default_rng(seed).normal(size=(size, 4))
    unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    weight = [[max(a @ b, 0) * (i != j) for j, b in enumerate(unit)] for i, a in enumerate(unit)]
    ranks = page_rank(vectors)
    for i in range(size):
        passed = (weight[j][i] / sum(weight[j]) * ranks[j] for j in range(size) if weight[j][i])
        assert ranks[i] == pytest.approx(1 - DAMPING + DAMPING * sum(passed), abs=1e-4)


@given(texts, texts, texts)
def test_features_do_not_depend_on_the_batch(before, post, after):
    post = f"batuk {post}"
    blocks = list(dict.fromkeys(PAPER + POST))
    alone, first = features(post).matrix(blocks), len(tokenize([before], "id"))
    among = features(before, post, after).matrix(blocks)
    assert np.array_equal(alone, among[first : first + len(alone)])


def test_spaces_around_punctuation_and_capitals_change_no_feature_of_post():
    stored = features("dok , kepala saya pusing ( 3 - 4 hari ) . kenapa ya ?").matrix(POST)
    for typed in (
        "dok,kepala saya pusing (3-4 hari).kenapa ya?",
        "DOK, KEPALA SAYA PUSING (3-4 HARI). KENAPA YA?",
    ):
        assert np.array_equal(stored, features(typed).matrix(POST))


@given(st.lists(st.integers(0, 1500), max_size=4))
def test_passages_cover_every_token_once_and_end_with_sentences(sizes):
    tokens = tokenize(["Perut saya sakit sekali. " * size for size in sizes], "id")
    bounds = [0]
    for passages in passages_of(tokens):
        assert passages.at.start == bounds[-1]
        bounds += (passages.bounds[1:] + passages.at.start).tolist()
    assert bounds[-1] == len(tokens)
    assert set(tokens.bounds.tolist()) <= set(bounds)
    assert all(0 < size <= LONGEST and size % 4 == 0 for size in np.diff(bounds))


def test_a_token_knows_its_sentence_its_passage_and_its_room():
    passages = next(passages_of(tokenize(["Rash", "Dry cough, fever. COVID-19 again"])))
    assert passages.room.tolist() == [1, 2, 1, 1, 3, 0, 1]
    bounds = passages.reach + np.arange(7)[:, None]
    assert bounds.tolist() == [[0, 0, 1, 1]] + [[1, 1, 4, 7]] * 3 + [[1, 4, 7, 7]] * 3
