"""A pretrained transformer with a span head. It is far too slow to ship, so it teaches `post`."""

import re
from collections.abc import Collection, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer

from medkey.documents import Document
from medkey.tagging.decoding import WIDEST
from medkey.tagging.passages import MARKS, Passages
from medkey.training import descent
from medkey.training.tagging import lessons, spans
from medkey.training.tagging.lessons import Batch, Lesson
from medkey.training.tagging.network import Recurrent
from medkey.training.trained import Progress

_WIDTH = 128
_LONGEST = 512  # pieces; the words after them are not read
_BATCH_TOKENS = 360
_HEAD_RATE = 1.5e-3
_SPAN_PRIOR = -5.0
_PUNCTUATION = [
    "".join(f" {mark[0]}" for bit, mark in enumerate(MARKS) if marks >> bit & 1)
    for marks in range(1 << len(MARKS))
]


class Pretrained(NamedTuple):
    """A model on the Hugging Face hub, and how it is fine-tuned.

    Attributes:
        layers: How many of its lowest layers are used.
        frozen: How many of those do not learn.
    """

    name: str
    layers: int
    frozen: int
    rate: float


class SpanHead(nn.Module):
    """Scores each span from its first token, its last, its width and the sum of its tokens."""

    def __init__(self, inputs: int, outputs: int, width: int) -> None:
        super().__init__()
        self.parts = nn.Linear(inputs, 3 * width)
        self.by_width = nn.Parameter(torch.zeros(WIDEST, 1, width))
        self.last = nn.Linear(width, outputs)
        nn.init.constant_(self.last.bias, _SPAN_PRIOR)

    def forward(self, states: Tensor) -> Tensor:
        """Log-odds, as first tokens × widths × posts × outputs."""
        first, last, inner = self.parts(states).float().chunk(3, -1)
        sums = inner.cumsum(0) / 2
        size = states.shape[0]
        ends = (torch.arange(size)[:, None] + torch.arange(WIDEST)).clamp(max=size - 1)
        closing = (last + sums).index_select(0, ends.flatten())
        closing = closing.view(size, WIDEST, -1, first.shape[-1])
        spans: Tensor = self.last(
            (closing + (first - sums + inner / 2)[:, None] + self.by_width).relu()
        )
        return spans


class Teacher(nn.Module):
    """Reads each word as its first and last piece, in lower case and with plain punctuation."""

    def __init__(self, pretrained: Pretrained) -> None:
        super().__init__()
        self._rate = pretrained.rate
        self._tokenizer = AutoTokenizer.from_pretrained(pretrained.name)
        self.encoder = AutoModel.from_pretrained(
            pretrained.name,
            num_hidden_layers=pretrained.layers,
            add_pooling_layer=False,
            attention_probs_dropout_prob=0.0,
            attn_implementation="eager",  # a quarter faster to train on a processor
        )
        self.encoder.embeddings.requires_grad_(False)
        self.encoder.encoder.layer[: pretrained.frozen].requires_grad_(False)
        size = self.encoder.config.hidden_size
        self.narrowed = nn.Sequential(nn.LayerNorm(size), nn.Dropout(0.1), nn.Linear(size, _WIDTH))
        self.recurrent = Recurrent(2 * _WIDTH, 96, bidirectional=True)
        states = 2 * _WIDTH + self.recurrent.outputs
        self.spans = SpanHead(states, len(spans.SPAN_TASKS), _WIDTH)
        self.words = nn.Linear(states, len(spans.TASKS))

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """The log-odds for spans, and for words."""
        present = batch["pieces"].T > 0
        pieces = torch.where(present, batch["pieces"].T - 1, self._tokenizer.pad_token_id)
        with torch.autocast("cpu", torch.bfloat16, enabled=descent.FAST_BFLOAT16):
            states = self.encoder(pieces, attention_mask=present).last_hidden_state
        states = self.narrowed(states.float()).transpose(0, 1)
        ends = [batch["ends"][..., side, None].expand(-1, -1, _WIDTH) for side in (0, 1)]
        words = torch.cat([states.gather(0, end) for end in ends], -1)
        words = torch.cat([words, self.recurrent(words, batch["mask"])], -1)
        return self.spans(words), self.words(words)

    def prepare(
        self, posts: Sequence[Document], language: str, known: Collection[str] = ()
    ) -> list[Lesson]:
        """A Lesson for each passage of the posts."""
        prepared = []
        for batch, passages in lessons.read(posts, language):
            parts = lessons.split(passages, **spans.targets(batch, passages, known))
            prepared += [a | b for a, b in zip(parts, self._pieces(passages), strict=True)]
        return prepared

    def study(self, epochs: Sequence[Sequence[Lesson]], stage: str, progress: Progress) -> None:
        """Learn from each epoch's lessons."""
        own = [p for name, p in self.named_parameters() if not name.startswith("encoder.")]
        learning = [p for p in self.encoder.parameters() if p.requires_grad]
        groups = [{"params": learning, "lr": self._rate}, {"params": own, "lr": _HEAD_RATE}]

        def loss(group: Sequence[Lesson]) -> Tensor:
            batch = lessons.collate(group)
            of_spans, of_words = self(batch)
            counted = batch["known"][:, :, None] * batch["allowed"][..., None]
            summed = spans.span_loss(of_spans.transpose(1, 2), batch["spans"], counted)
            return (summed + spans.word_loss(of_words, batch)) / _BATCH_TOKENS

        draws = [partial(lessons.shuffled, taught, _BATCH_TOKENS) for taught in epochs]
        descent.minimise(self, groups, loss, draws, stage, progress, clip=1.0)

    def learned(self) -> dict[str, NDArray[Any]]:
        """The weights that change."""
        changing = (p.detach().flatten() for p in self.parameters() if p.requires_grad)
        return {"weights": torch.cat(list(changing)).numpy()}

    def recall(self, weights: NDArray[Any]) -> None:
        """Take the weights that `learned` gave."""
        changing = [p for p in self.parameters() if p.requires_grad]
        nn.utils.vector_to_parameters(torch.tensor(weights), changing)

    def mark(self, prepared: Sequence[Lesson], progress: Progress) -> dict[str, NDArray[Any]]:
        """Its probabilities for the "spans" and "words" of the lessons' tokens, end to end."""
        marked: dict[int, list[NDArray[Any]]] = {}
        groups = lessons.shuffled(prepared, 4 * _BATCH_TOKENS)
        self.eval()
        with torch.no_grad():
            for done, group in enumerate(groups, 1):
                of_spans, of_words = (x.sigmoid().half() for x in self(lessons.collate(group)))
                for at, lesson in enumerate(group):
                    size = len(lesson["mask"])
                    marked[id(lesson)] = [
                        of_spans[:size, :, at].numpy(),
                        of_words[:size, at].numpy(),
                    ]
                progress("Labelling with the teacher", done, len(groups))
        columns = zip(*(marked[id(lesson)] for lesson in prepared), strict=True)
        return dict(zip(("spans", "words"), map(np.concatenate, columns), strict=True))

    def _pieces(self, passages: Passages) -> list[Lesson]:
        words = [re.sub(r"\s*-\s*", " - ", word.lower()) for word in passages.spellings()]
        marks = [_PUNCTUATION[mark] for mark in passages.marks.tolist()]
        pieces = []
        for at in passages.slices:
            parts = [f" {word}{mark}" for word, mark in zip(words[at], marks[at], strict=True)]
            start = np.cumsum([0, *map(len, parts[:-1])])
            end = start + [len(word) for word in words[at]]
            encoded = self._tokenizer(
                "".join(parts)[1:],
                return_offsets_mapping=True,
                truncation=True,
                max_length=_LONGEST,
            )
            reached = np.array(encoded["offset_mapping"])[:-1, 1]
            ends = np.array([reached.searchsorted(start, "right"), reached.searchsorted(end)]).T
            pieces.append({"pieces": np.array(encoded["input_ids"]) + 1, "ends": ends})
        return pieces
