"""Word vectors: a truncated SVD of each word's positive PMI with the words around it."""

from collections.abc import Sequence

import numpy as np
import torch

from medkey.arrays import Hashes, Integers, find
from medkey.documents import Document
from medkey.text.hashing import hash_singly
from medkey.text.tokens import tokenize
from medkey.training.trained import Progress, in_batches

DIMENSIONS = 48
SCALE = 24
"""The vectors are stored as bytes, with this for a spread of one."""

_LEAST_ARTICLES = 3
_MOST_WORDS = 60_000
_TOPICAL = 4000  # the commonest words count anywhere within the window
_ADJACENT = 300  # the very commonest also count as the word before, and as the word after
_WINDOW = 6


def learn_vectors(
    documents: Sequence[Document], language: str, progress: Progress
) -> tuple[Hashes, Integers]:
    """Each common word's hash as a phrase, and the vectors. Row 0 is zeros, for other words."""
    batches = []
    for batch in in_batches(documents, "Reading words", progress):
        tokens = tokenize([document.text for document in batch], language)
        batches.append((tokens.form, tokens.stop, tokens.document))
    once = [
        np.unique(form[document == at])
        for form, _, document in batches
        for at in np.unique(document)
    ]
    forms, articles = np.unique(np.concatenate(once), return_counts=True)
    kept = np.argsort(-articles, kind="stable")[
        : min(_MOST_WORDS, (articles >= _LEAST_ARTICLES).sum())
    ]
    words, ranks = forms[np.sort(kept)], kept.argsort()

    width = _TOPICAL + 2 * _ADJACENT
    counts = np.zeros(len(words) * width, np.float32)
    for done, (form, stop, document) in enumerate(batches, 1):
        places, known = find(words, form)
        word = ranks[places]
        beside = known[:-1] & known[1:] & (document[:-1] == document[1:])
        before, after = word[:-1][beside], word[1:][beside]
        cells = [
            (after * width + _TOPICAL + before)[before < _ADJACENT],
            (before * width + _TOPICAL + _ADJACENT + after)[after < _ADJACENT],
        ]
        word, document = word[known & ~stop], document[known & ~stop]
        for step in range(1, _WINDOW + 1):
            near = document[:-step] == document[step:]
            before, after = word[:-step][near], word[step:][near]
            cells += [(a * width + b)[b < _TOPICAL] for a, b in ((before, after), (after, before))]
        np.add.at(counts, np.concatenate(cells), np.float32(1))
        progress("Counting neighbours", done, len(batches))

    matrix = torch.from_numpy(counts).view(len(words), width).sqrt_()
    contexts = matrix.sum(0) ** 0.75
    matrix.div_(matrix.sum(1, keepdim=True) + 1).mul_(contexts.sum() / (contexts + 1))
    matrix = torch.nn.functional.normalize(matrix.clamp_(min=1).log_(), out=matrix)
    left, strength, _ = torch.svd_lowrank(matrix, 2 * DIMENSIONS, niter=3)
    vectors = left[:, :DIMENSIONS] * strength[:DIMENSIONS].sqrt()
    vectors = torch.nn.functional.normalize(vectors - vectors.mean(0)) * DIMENSIONS**0.5
    table = np.zeros((len(words) + 1, DIMENSIONS), np.int8)
    table[1:, : vectors.shape[1]] = (vectors * SCALE).round().clamp(-127, 127).numpy()
    return hash_singly(forms[kept]), table
