"""Keyphrase extraction as sequence labelling (Saputra, Mahendra and Wicaksono, 2018).

    [z_1 … z_N] = F([x_1 … x_N])

x is a token's feature blocks. For the paper's five networks and its CRF baseline, F is the network
of `training.tagging.network`. For `post` it is `training.tagging.finder`, which scores whole spans.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from medkey.arrays import Floats
from medkey.documents import Document
from medkey.findings import Findings
from medkey.networks import Network
from medkey.results import Keyphrase
from medkey.storage import BUNDLED, Model
from medkey.tagging import decoding, phrases, vocabulary
from medkey.tagging.decoding import Proposals
from medkey.tagging.features import LEARNED, PAPER, POST, Features, Lexicon, Tagging
from medkey.tagging.passages import Passages, passages_of
from medkey.text import links
from medkey.text.abbreviations import find_definitions
from medkey.text.tokens import Tokens, tokenize

LEXICON_FILES = (*vocabulary.FILES, "dictionary")
_HEADS = ("softmax", "crf", "span")
_TRIAL = "A qzxv trial, of the model."
"""What a user's model reads as it loads, so that a wrong manifest is not blamed on a post."""
_FAINTEST = 0.03
"""The belief below which even a post's best span is not shown."""
_QUERY = 3
"""A text of so few words, with no stop word or punctuation among them, is a phrase at least."""


class Tagger:
    """A tagging method. Threads may share it."""

    settings = ()

    def __init__(self, model: Model) -> None:
        self.method = model.method
        self.language: str = model.parameters["language"]
        self._blocks: list[str] = model.parameters["blocks"]
        self._head: str = model.parameters["head"]
        self._threshold: float = model.parameters.get("threshold", 0)
        known = self._head in _HEADS and {*self._blocks} <= {*PAPER, *POST}
        has_transitions = "transitions" in model.files
        if not known or has_transitions != (self._head == "crf") or not 0 <= self._threshold <= 1:
            raise ValueError("the parameters are not a tagger's")
        self._transitions = model.array("transitions") if has_transitions else None
        try:
            self._scoring = decoding.Scoring(**model.parameters.get("scoring", {}))
            self._network = Network(model.path("network").read_bytes())
            self.lexicon = open_lexicon(model)
            if model.folder.parent != BUNDLED:
                self.propose(tokenize([_TRIAL], self.language))
        except (OSError, MemoryError):
            raise
        except Exception as error:  # onnxruntime's errors have no narrower base
            raise ValueError("the files do not fit the parameters") from error

    def find(
        self, documents: Sequence[Document], *, top: int | None, explain: bool, thorough: bool
    ) -> Iterator[Findings]:
        """All of each document's keyphrases. A network's score has no parts to explain."""
        tokens = tokenize([document.text for document in documents], self.language)
        found: list[tuple[Keyphrase, ...]] = [()] * len(documents)
        definitions = None
        if len(tokens):
            definitions = find_definitions(tokens)
            paired = definitions if self._head == "span" else ()
            found = phrases.choose(tokens, self.propose(tokens), self._threshold, paired)
        yield Findings(tokens, found, [top] * len(documents), definitions=definitions)

    def propose(self, tokens: Tokens) -> Proposals:
        """The spans that may be keyphrases."""
        found = []
        for passages in passages_of(tokens):
            features = Features(self.lexicon, passages).matrix(self._blocks)
            decode = self._spans if self._head == "span" else self._runs
            found.append(decode(features, passages))
        if tokens.sizes.min() <= _QUERY:
            found.append(_queries(tokens))
        return decoding.joined(found)

    def _spans(self, features: Floats, passages: Passages) -> Proposals:
        rows = self._network(**span_inputs(features, passages))
        return decoding.from_spans(rows, passages, self._scoring, _FAINTEST)

    def _runs(self, features: Floats, passages: Passages) -> Proposals:
        scores = _run(self._network, features, passages)
        if self._transitions is not None:
            scores = decoding.viterbi(scores, self._transitions, passages)
        return decoding.from_labels(scores, passages)


def span_inputs(features: Floats, passages: Passages) -> dict[str, NDArray[Any]]:
    """What the network of `post` reads. Each array has a row for each token."""
    return {"features": features, "reach": passages.reach, "room": passages.room}


def _run(network: Network, features: Floats, passages: Passages) -> Floats:
    """A recurrent network's output for each token. It reads each passage alone."""
    return np.concatenate([network(features=features[at]) for at in passages.slices])


def as_tagging(content: bytes) -> Tagging:
    """An exported network with a softmax head, as a block of features."""
    network = Network(content)
    return lambda features, passages: decoding.softmax(_run(network, features, passages))


def open_lexicon(model: Model) -> Lexicon:
    """The lexicon that a model holds."""
    arrays: Mapping[str, Any] = {name: model.array(name) for name in LEXICON_FILES}
    learned = LEARNED.keys() & model.files.keys()
    return Lexicon(arrays, {name: as_tagging(model.path(name).read_bytes()) for name in learned})


def _queries(tokens: Tokens) -> Proposals:
    """The whole of each very short text, as the last resort."""
    texts = ((tokens.sizes > 0) & (tokens.sizes <= _QUERY)).nonzero()[0]
    start, end = tokens.bounds[texts], tokens.bounds[texts + 1]
    plain = [
        not tokens.stop[a:b].any() and (tokens.link[a + 1 : b] <= links.SPACE).all()
        for a, b in zip(start.tolist(), end.tolist(), strict=True)
    ]
    at = np.array(plain, np.bool_)
    return Proposals(start[at], end[at], np.full(at.sum(), -1.0), np.full(at.sum(), _FAINTEST))
