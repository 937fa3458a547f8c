"""Learning a Vocabulary from unlabelled text: skip-gram vectors, letter n-grams and PMI."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from medkey.arrays import Floats, Hashes, Integers, ranges
from medkey.documents import Document
from medkey.errors import InputError
from medkey.tagging.vocabulary import PMI_SCALE, SCALE, pair_keys, subwords
from medkey.text import links
from medkey.text.language import fold
from medkey.training import descent
from medkey.training.tagging.lessons import read
from medkey.training.tagging.workspace import Workspace, fingerprint
from medkey.training.trained import Progress, Trained


class Embedding(NamedTuple):
    """How word vectors are learned.

    Attributes:
        spelled: Whether a word's vector draws on its letters too, as in fastText.
    """

    dimensions: int = 128
    spelled: bool = False
    epochs: int = 8


_LEAST_TEXTS = 3  # so that a word or pair that only one person wrote leaves no trace
_MOST_WORDS = 40_000
_MOST_PAIRS = 120_000
_FEWEST_WORDS = 20
_STAGE = "Learning word vectors"
_TOO_LITTLE = (
    f"the unlabelled text needs {_FEWEST_WORDS} words that are each in {_LEAST_TEXTS} of its texts"
    " (in a plain file, its lines): give more of it, or leave it out to use the bundled vectors"
)


def kept_vocabulary(
    texts: Sequence[Document],
    language: str,
    embedding: Embedding,
    seed: int,
    workspace: Workspace,
    progress: Progress,
) -> dict[str, Any]:
    """The arrays of a Vocabulary, learned unless the workspace has them."""

    def learn() -> Trained:
        with descent.repeatable(seed):
            return Trained({}, _learn_vocabulary(texts, language, embedding, progress), "")

    inputs = (language, embedding, seed, fingerprint(texts))
    return dict(workspace.keep("vocabulary", inputs, learn).data)


def _learn_vocabulary(
    texts: Sequence[Document], language: str, embedding: Embedding, progress: Progress
) -> dict[str, NDArray[Any]]:
    spellings: dict[int, str] = {}
    forms, joined, passage, sentences, count = [], [], [], [], 0
    progress("Reading words", 0, 1)
    for _, passages in read(texts, language):
        distinct, first = np.unique(passages.form, return_index=True)
        written = passages.spellings(first)
        for form, spelling in zip(distinct.tolist(), written, strict=True):
            if len(spelling) < len(spellings.setdefault(form, spelling)):
                spellings[form] = spelling
        forms.append(passages.form)
        joined.append(passages.link[1:] <= links.SPACE)
        passage.append(passages.passage + count)
        sentences += [passages.form[at] for at in passages.slices]
        count += len(passages.sizes)
    progress("Reading words", 1, 1)
    if not forms:
        raise InputError(_TOO_LITTLE)
    form, adjacent, owner = np.concatenate(forms), np.concatenate(joined), np.concatenate(passage)
    words = _common(form, owner, _MOST_WORDS)
    if len(words) < _FEWEST_WORDS:
        raise InputError(_TOO_LITTLE)
    names = [fold(spellings[word]) for word in words.tolist()]
    vectors = _skip_gram(sentences, words, names, embedding, progress)
    return {
        "words": words,
        "vectors": to_bytes(vectors),
        "subwords": fit_subwords(names, vectors, progress),
        "pairs": _pairs(form, adjacent[:-1], owner[:-1]),
    }


def to_bytes(vectors: Floats) -> Integers:
    """Vectors as a Vocabulary stores them."""
    return np.clip(np.rint(vectors * SCALE), -127, 127).astype(np.int8)


def fit_subwords(names: Sequence[str], vectors: Floats, progress: Progress) -> Integers:
    """A table of letter n-grams, whose mean over a word's spelling is near the word's vector."""
    table = nn.EmbeddingBag(min(len(names), 1 << 14), vectors.shape[1])
    nn.init.zeros_(table.weight)
    buckets, bounds = subwords(names, table.num_embeddings)
    sizes, wanted = np.diff(bounds), torch.tensor(vectors)

    def loss(at: Tensor) -> Tensor:
        counts = sizes[at.numpy()]
        grams = torch.from_numpy(buckets[ranges(bounds[at.numpy()], counts)])
        return nn.functional.mse_loss(
            table(grams, torch.tensor(counts.cumsum() - counts)), wanted[at]
        )

    groups = descent.decay_groups(table.named_parameters(), 0.1, 0.1)
    epochs = [lambda: torch.split(torch.randperm(len(names)), 2048)] * 12
    descent.minimise(table, groups, loss, epochs, "Learning letter n-grams", progress)
    return to_bytes(table.weight.detach().numpy())


def _common(keys: Hashes, owner: Integers, most: int) -> Hashes:
    """The keys that the most passages have, sorted."""
    once = np.unique(keys + owner.astype(np.uint64), return_index=True)[1]
    distinct, counts = np.unique(keys[once], return_counts=True)
    kept = np.argsort(-counts, kind="stable")[: min(most, (counts >= _LEAST_TEXTS).sum())]
    return distinct[np.sort(kept)]


def _pairs(form: Hashes, adjacent: NDArray[np.bool_], owner: Integers) -> Hashes:
    """PMI(x, y) = log(P(x, y) / (P(x) P(y))) of the common pairs of neighbours."""
    _, word, counts = np.unique(form, return_inverse=True, return_counts=True)
    keys = pair_keys(form)[adjacent]
    distinct, first, together = np.unique(keys, return_index=True, return_counts=True)
    at = adjacent.nonzero()[0][first]
    pmi = np.log(together / len(keys) / (counts[word[at]] * counts[word[at + 1]]) * len(form) ** 2)
    low = np.clip(np.rint(pmi * PMI_SCALE), -127, 127).astype(np.int8).view(np.uint8)
    kept = np.isin(distinct, _common(keys, owner[adjacent], _MOST_PAIRS))
    return np.append(np.uint64(0), (distinct | low)[kept])


def _skip_gram(
    sentences: Sequence[Hashes],
    words: Hashes,
    names: Sequence[str],
    embedding: Embedding,
    progress: Progress,
) -> Floats:
    """The words' vectors, centred, and each of one length that gives its numbers a spread of 1."""
    from gensim.models import FastText, Word2Vec
    from gensim.models.callbacks import CallbackAny2Vec

    name = dict(zip(words.tolist(), names, strict=True))
    corpus = [[name[form] for form in each.tolist() if form in name] for each in sentences]

    class Shown(CallbackAny2Vec):  # type: ignore[misc]
        done = 0

        def on_epoch_end(self, model: object) -> None:
            self.done += 1
            progress(_STAGE, self.done, embedding.epochs)

    kind, options = Word2Vec, {}
    if embedding.spelled:
        kind, options = FastText, {"min_n": 4, "max_n": 5, "bucket": 200_000}
    progress(_STAGE, 0, embedding.epochs)
    model = kind(
        corpus,
        vector_size=embedding.dimensions,
        sg=1,
        window=4,
        alpha=0.05,
        sample=2e-4,
        min_count=1,
        epochs=embedding.epochs,
        workers=1,
        seed=int(torch.randint(1 << 31, ())),
        callbacks=[Shown()],
        **options,
    )
    learned = model.wv[names]
    vectors: Floats = learned - learned.mean(axis=0)
    vectors *= embedding.dimensions**0.5 / np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors
