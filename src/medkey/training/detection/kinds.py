"""Learning the table of common words: what each says of a text's kind, and of its language."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import chain
from math import sqrt
from random import Random
from typing import NamedTuple, TypeVar

from medkey.detection import glance
from medkey.detection.lexicon import Lean
from medkey.documents import Document
from medkey.training.detection import regression
from medkey.training.detection.leans import Usage
from medkey.training.detection.sources import Texts

Item = TypeVar("Item")

_WORDS = 3000
"""How many of each language's commonest words get a weight."""
_FOREIGN_MARKER = 7e-4
_SENTENCE_END = re.compile(r"(?<=[.?!])\s+")
_PERSONAL = re.compile(
    r"\?|!|\.\.|\b(?:i|im|ive|my|me|we|our|he|she|his|her|him|was|had|hi|hello|thanks?|please"
    r"|anyone|any|help)\b",
    re.IGNORECASE,
)


class Example(NamedTuple):
    """The words of one look at a text."""

    words: list[bytes]
    is_article: bool


def learn(
    english: Texts, indonesian: Texts, known: Mapping[str, Lean], used: Usage
) -> tuple[dict[bytes, int], list[float]]:
    """Each common word's entry, and the bias of each class of length."""
    random = Random(0)
    groups = [list(_examples(texts, random)) for texts in (english, indonesian)]
    groups[0] += _plain_prose(english.posts, random)
    common = {word for group in groups for word in _commonest(group)}
    columns = {word: column for column, word in enumerate(sorted(common))}
    examples = list(chain.from_iterable(groups))
    for_post, for_article = regression.fit(
        [sorted(map(columns.__getitem__, common.intersection(each.words))) for each in examples],
        [1 / sqrt(len(each.words) or 1) for each in examples],
        [int(each.is_article) for each in examples],
        len(columns) + len(glance.LENGTHS) + 1,
        rate=0.4,
        epochs=6,
        biases=[len(columns) + glance.length_class(len(each.words)) for each in examples],
    )
    weights = (for_article - for_post).tolist()
    frequent = (word for word, frequency in used.foreign.items() if frequency > _FOREIGN_MARKER)
    entries = {}
    for word in sorted(common.union(map(str.encode, filter(str.isascii, frequent)))):
        weight = weights[columns[word]] if word in columns else 0
        lean = known.get(word.decode(), Lean(0, 0)) if len(word) > 1 else Lean(0, 0)
        entries[word] = glance.entry(
            weight,
            max(lean) < -1.5,
            lean.indonesian - max(0, lean.foreign) > 2,
            lean.foreign - max(0, lean.indonesian) > 2,
        )
    return entries, [round(bias, 3) for bias in weights[len(columns) :]]


def _examples(texts: Texts, random: Random) -> Iterator[Example]:
    """Texts as users give them: whole, a title alone, a sentence or two, a query."""

    def some(items: Sequence[Item], count: int) -> list[Item]:
        return random.choices(items, k=min(count, 10 * len(items)))

    looks = partial(_example, random)

    def passage(document: Document) -> str:
        sentences = _SENTENCE_END.split(document.abstract or document.body)
        start = random.randrange(len(sentences))
        return " ".join(sentences[start : start + random.choice((1, 1, 2, 4))])

    for paper in some(texts.papers, 10_000):
        yield looks(paper.text if random.random() < 0.7 else paper.abstract or paper.body, True)
    for paper in some(texts.papers, 8000):
        yield looks(paper.title, True)
        yield looks(passage(paper), True)
    for paper in some(texts.papers, 2500):  # a bare statement, which papers seldom have
        yield looks(" ".join(paper.title.split()[: random.randint(4, 8)]) + ".", True)
    for other in some(texts.others, 3000):
        yield looks(other.text, True)
        if len(text := passage(other)) > 60:
            yield looks(text, True)
    for post in some(texts.posts, 10_000) + some(texts.questions, 12_000):
        yield looks(post.text if random.random() < 0.6 else post.body, False)
    asked = [post.title for post in texts.posts if post.title.endswith("?")]
    asked += [each.body for each in texts.questions if each.body.endswith("?")]
    asked = [question for question in asked if len(question) < 150]
    reports = some(texts.papers, 1500) + some(texts.others, 1000)
    for report, question in zip(reports, some(asked, len(reports)), strict=False):
        yield looks(f"{passage(report)} {question}", False)
    for post in some(texts.posts, 5000):
        yield looks(post.title or passage(post), False)
    for labelled in some(texts.papers, 3000) + some(texts.questions, 2000):
        if labelled.keyphrases:
            yield looks(random.choice(labelled.keyphrases), False)


def _plain_prose(posts: Sequence[Document], random: Random) -> Iterator[Example]:
    """Stand-ins for English health articles, of which there are none: impersonal lay sentences.

    Without them, lay words alone would make a text a post.
    """
    sentences = [
        sentence
        for post in posts
        for sentence in _SENTENCE_END.split(post.body)
        if sentence.endswith(".") and sentence[0].isupper() and not _PERSONAL.search(sentence)
    ]
    advice = [sentence for sentence in sentences if " you" in sentence.lower()]
    for _ in range(min(2500, len(advice))):
        chosen = random.choices(sentences, k=random.randint(3, 14))
        chosen += random.choices(advice, k=random.randint(0, 6))
        random.shuffle(chosen)
        yield _example(random, " ".join(chosen), True)


def _example(random: Random, text: str, is_article: bool) -> Example:
    look = glance.QUICK if random.random() < 0.7 else glance.LONG
    part = glance.sample(text, *look).encode("utf-8", "replace")
    return Example(glance.plain_words(part), is_article)


def _commonest(examples: Sequence[Example]) -> list[bytes]:
    counts = Counter(chain.from_iterable(sorted(set(each.words)) for each in examples))
    return [word for word, _ in counts.most_common(_WORDS)]
