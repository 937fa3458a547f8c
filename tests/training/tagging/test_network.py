from itertools import pairwise, product

import numpy as np
import pytest

torch = pytest.importorskip("torch", reason="needs the train extra")

from medkey.networks import Network  # noqa: E402
from medkey.tagging import decoding  # noqa: E402
from medkey.tagging.passages import passages_of  # noqa: E402
from medkey.text.tokens import tokenize  # noqa: E402
from medkey.training.descent import repeatable  # noqa: E402
from medkey.training.tagging import labelling  # noqa: E402
from medkey.training.tagging.network import SHAPES, TaggingNetwork, sequence_loss  # noqa: E402
from medkey.training.trained import quiet  # noqa: E402


def toy_lessons():
    """A token's label is which of its first three features is the greatest."""
    chance = np.random.default_rng(0)
    features = [chance.normal(size=(size, 5)).astype("f4") for size in chance.integers(1, 9, 60)]
    return [
        {"features": x, "labels": x[:, :3].argmax(1), "mask": np.ones(len(x), bool)}
        for x in features
    ]


@pytest.mark.parametrize("method", SHAPES)
def test_a_network_learns_and_its_export_equals_it(method):
    lessons = toy_lessons()
    with repeatable(0):
        network = labelling.fit(SHAPES[method], lessons, 3, 1, "", quiet)
    exported, right = Network(labelling.exported(network, lessons)), []
    for lesson in lessons:
        scores = exported(features=lesson["features"])
        trained = network(torch.tensor(lesson["features"])).detach().numpy()
        np.testing.assert_allclose(scores, trained, atol=1e-4)
        right += (scores.argmax(1) == lesson["labels"]).tolist()
    assert np.mean(right) > 0.75


@pytest.mark.parametrize("method", ["lstm", "stacked-bilstm"])
def test_padding_changes_no_state(method):
    with repeatable(0):
        network, features = TaggingNetwork(SHAPES[method], 5, 3).eval(), torch.randn(7, 2, 5)
    mask = torch.arange(7)[:, None] < torch.tensor([7, 3])
    padded, alone = network.encode(features, mask)[:3, 1], network.encode(features[:3, 1:])[:, 0]
    torch.testing.assert_close(padded, alone)


def test_the_sequence_loss_is_the_negative_log_likelihood():
    with repeatable(0):
        emissions, transitions = torch.randn(5, 3, 3), torch.randn(3, 3)
        labels, sizes = torch.randint(3, (5, 3)), (5, 2, 1)

    def score(post, path):
        own = sum(emissions[at, post, label] for at, label in enumerate(path))
        return own + sum(transitions[pair] for pair in pairwise(path))

    wanted = sum(
        torch.stack([score(post, p) for p in product(range(3), repeat=size)]).logsumexp(0)
        - score(post, labels[:size, post].tolist())
        for post, size in enumerate(sizes)
    )
    mask = torch.arange(5)[:, None] < torch.tensor(sizes)
    torch.testing.assert_close(sequence_loss(emissions, transitions, labels, mask), wanted)


def test_the_crf_labels_as_crfsuite_itself_does(monkeypatch):
    pycrfsuite = pytest.importorskip("pycrfsuite", reason="needs the train extra")
    sequences, paths = [], []

    class Watched(pycrfsuite.Trainer):
        def append(self, items, labels):
            sequences.append(items)
            super().append(items, labels)

        def train(self, path):
            super().train(path)
            with (tagger := pycrfsuite.Tagger()).open(path):
                paths.extend(list(map(int, tagger.tag(items))) for items in sequences)

    monkeypatch.setattr(pycrfsuite, "Trainer", Watched)
    lessons = toy_lessons()
    network = labelling.fit(SHAPES["crf"], lessons, 3, 1, "", quiet)
    for lesson, path in zip(lessons, paths, strict=True):
        passages = next(passages_of(tokenize(["word " * len(path)])))
        emissions = network(torch.tensor(lesson["features"])).detach().numpy()
        scores = decoding.viterbi(emissions, network.by_transition.detach().numpy(), passages)
        assert scores.argmax(1).tolist() == path
