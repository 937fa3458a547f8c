import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

pytest.importorskip("torch", reason="needs the train extra")

import torch

from medkey.networks import Network
from medkey.tagging.passages import passages_of
from medkey.tagging.tagger import span_inputs
from medkey.text.tokens import tokenize
from medkey.training.descent import repeatable
from medkey.training.tagging import post
from medkey.training.tagging.finder import Finder

texts = st.lists(st.sampled_from(["rash ", "itch, ", "pain. ", "x-ray "]), min_size=1, max_size=30)


def inputs(*texts):
    passages = next(passages_of(tokenize(texts)))
    features = np.cos(passages.form[:, None] % np.arange(7, 12, dtype="u8")).astype("f4")
    return span_inputs(features, passages)


def made(gate):
    with repeatable(0):
        network = Finder(5).eval()
    torch.nn.init.constant_(network.gates.bias, gate)
    return network, Network(post.packed(network, inputs("a dry cough"))["network"])


NETWORK, EXPORTED = made(0.0)


@given(texts.map("".join))
def test_the_export_equals_the_network_and_spans_keep_to_their_room(text):
    given = inputs(text)
    rows = EXPORTED(**given)
    trained = NETWORK(*map(torch.tensor, given.values())).detach().numpy()
    np.testing.assert_allclose(rows, trained, atol=1e-3)
    wanted = [
        [at, at + n + 1] for at, room in enumerate(given["room"]) for n in range(min(room, 12))
    ]
    assert rows[:, :2].tolist() == wanted


@given(texts.map("".join), texts.map("".join))
def test_a_passage_gets_the_very_same_numbers_in_any_batch(text, other):
    alone, together = EXPORTED(**inputs(text)), EXPORTED(**inputs(other, text, other))
    own = together[together[:, 0] >= len(tokenize([other]))][: len(alone)]
    assert np.array_equal(own[:, 2:], alone[:, 2:])


def test_shut_gates_give_no_span():
    assert made(-99.0)[1](**inputs("a dry cough")).shape == (0, 5)
