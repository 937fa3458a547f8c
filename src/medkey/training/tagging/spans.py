"""The tasks of a network with a span head, their lessons and their loss.

Besides the keyphrases, it learns whatever else a post is labelled with. Those extra tasks teach it
about words, and are dropped when it is exported.
"""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from medkey.documents import Document
from medkey.tagging.decoding import WIDEST
from medkey.tagging.passages import Passages
from medkey.training.tagging import lessons
from medkey.training.tagging.lessons import Batch

KEYPHRASE, FOCUS = "keyphrase", "focus"
ENTITIES = ("disease", "symptom", "drug", "treatment")
SENTENCES = ("background", "question", "ignore")
FOREIGN = tuple(
    f"other {kind}" for kind in ("symptom", "disease", "treatment", "test", "bbody", "sym", "dgn")
)
"""The entities of corpora that draw their lines elsewhere."""
SPAN_TASKS = (KEYPHRASE, FOCUS, *ENTITIES)
TASKS = (*SPAN_TASKS, *SENTENCES, *FOREIGN)
"""Each is learned for every word, and the first ones for every span too."""

_NUMBER = {task: number for number, task in enumerate(TASKS)}
_SPAN_WEIGHTS = torch.tensor([1.0, 0.5, 0.3, 0.3, 0.3, 0.3])
_WORD_WEIGHTS = torch.tensor([0.3] + [0.1] * (len(TASKS) - 1))


def targets(
    posts: Sequence[Document], passages: Passages, known: Collection[str]
) -> dict[str, NDArray[Any]]:
    """What the posts' labels say of each span and word. A focus is an entity of that type.

    Args:
        known: The tasks that these posts are labelled for.
    """
    marked = lessons.token_spans(posts, passages, _marks)
    spans = np.zeros((len(passages), WIDEST, len(SPAN_TASKS)), np.float16)
    start, end, task = marked.T
    fits = (end - start <= WIDEST) & (task < len(SPAN_TASKS))
    spans[start[fits], (end - start - 1)[fits], task[fits]] = 1
    return {
        "spans": spans,
        "words": lessons.covered(marked, len(passages), len(TASKS)),
        "known": np.tile([task in known for task in TASKS], (len(passages), 1)),
        "allowed": passages.allowed(WIDEST),
    }


def span_loss(scores: Tensor, wanted: Tensor, known: Tensor) -> Tensor:
    """The summed cross-entropy of spans' log-odds, for those of their TASKS that are `known`."""
    weights = known[..., : len(SPAN_TASKS)] * _SPAN_WEIGHTS
    return binary_cross_entropy_with_logits(scores.float(), wanted, weights, reduction="sum")


def word_loss(scores: Tensor, batch: Batch) -> Tensor:
    """The summed cross-entropy of the log-odds for a batch's words."""
    return binary_cross_entropy_with_logits(
        scores.float(), batch["words"], batch["known"] * _WORD_WEIGHTS, reduction="sum"
    )


def _marks(post: Document) -> list[tuple[int, int, int]]:
    typed = (*((*span, KEYPHRASE) for span in post.spans), *post.entities, *post.sentences)
    return [(start, end, _NUMBER[task]) for start, end, task in typed if task in _NUMBER]
