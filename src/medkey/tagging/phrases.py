"""From proposed spans to each text's list of Keyphrases."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from medkey.results import Keyphrase
from medkey.tagging.decoding import Proposals
from medkey.tagging.screening import screened
from medkey.text import links
from medkey.text.abbreviations import Definition
from medkey.text.tokens import Tokens

_SPELLINGS_COMPARED = 5
_SIEVE_SLOTS = 8  # for each token

_Span = tuple[int, int]
"""In tokens."""


@dataclass(slots=True)
class _Phrase:
    """`chosen` are the spans that the tagger marked, and `spans` every occurrence."""

    text: int
    score: float
    chosen: list[_Span]
    spans: list[_Span]
    abbreviation: str | None = None


class _Words:
    """A batch's words, as the keys of its phrases."""

    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        self._packed = tokens.code.tobytes()

    def key(self, start: int, end: int) -> bytes:
        """Equal for the occurrences of one phrase in one text."""
        return self._packed[8 * start : 8 * end]


def choose(
    tokens: Tokens, proposals: Proposals, threshold: float, paired: Sequence[Definition]
) -> list[tuple[Keyphrase, ...]]:
    """Each text's keyphrases, best first.

    Spans are taken from the most believed down to `threshold`, unless they overlap one that was
    taken; a text's best one is taken in any case. Spans with the same forms are one phrase.

    Args:
        paired: The long and short forms that are to be one entry.
    """
    words = _Words(tokens)
    phrases = _taken(words, _with_cores(words, screened(tokens, proposals), threshold), threshold)
    lists: list[list[_Phrase]] = [[] for _ in range(len(tokens.sizes))]
    if phrases:
        definitions = _definitions(words, phrases, paired)
        tangled = {phrases[long].text for long, _ in definitions} | _add_occurrences(words, phrases)
        for long, short in definitions:
            _merge(tokens, phrases, long, short)
        for phrase in phrases.values():
            lists[phrase.text].append(phrase)
        for text in tangled:
            lists[text] = _without_nested(lists[text])
    return [
        tuple([_keyphrase(tokens, phrase) for phrase in sorted(own, key=_rank)]) for own in lists
    ]


def _with_cores(words: _Words, proposals: Proposals, threshold: float) -> Proposals:
    """Where one believed span adds a word before a term, and another adds one after it, the term
    goes before both: "uric acid", in a post with "high uric acid" and "uric acid test"."""
    start, end, belief, score = proposals
    wide = ((belief >= threshold) & (end - start > 2)).nonzero()[0]
    spans = list(zip(start[wide].tolist(), end[wide].tolist(), strict=True))
    heads, tails = [words.key(a, b - 1) for a, b in spans], [words.key(a + 1, b) for a, b in spans]
    if cores := set(heads).intersection(tails):
        own, longer = defaultdict(list), defaultdict(list)
        for at, key in enumerate(map(words.key, start.tolist(), end.tolist())):
            if key in cores:
                own[key].append(at)
        for at, *keys in zip(wide.tolist(), heads, tails, strict=True):
            for key in cores.intersection(keys):
                longer[key].append(at)
        belief, score = belief.copy(), score.copy()
        for core, places in own.items():
            if proposals.belief[places].max() < threshold:
                belief[places] = proposals.belief[longer[core]].max() * 1.001
                score[places] = proposals.score[longer[core]].max()
    return Proposals(start, end, belief, score)


def _taken(words: _Words, proposals: Proposals, threshold: float) -> dict[bytes, _Phrase]:
    order = (-proposals.belief).argsort(kind="stable")
    columns = (*proposals, words.tokens.document[proposals.start])
    phrases: dict[bytes, _Phrase] = {}
    used, answered = bytearray(len(words.tokens)), set()
    for start, end, belief, score, text in zip(*[c[order].tolist() for c in columns], strict=True):
        if (belief >= threshold or text not in answered) and 1 not in used[start:end]:
            used[start:end] = b"\1" * (end - start)
            answered.add(text)
            key, span, score = words.key(start, end), (start, end), round(score, 4)
            if phrase := phrases.get(key):
                phrase.score = max(phrase.score, score)
                phrase.chosen.append(span)
                phrase.spans.append(span)
            else:
                phrases[key] = _Phrase(text, score, [span], [span])
    return phrases


def _definitions(
    words: _Words, phrases: dict[bytes, _Phrase], paired: Sequence[Definition]
) -> list[tuple[bytes, bytes]]:
    """The keys of the long and short forms of which either is a phrase; the other becomes one."""
    pairs = []
    for definition in paired:
        spans = definition[:2], definition[2:]
        long, short = (words.key(*span) for span in spans)
        if known := phrases.get(long) or phrases.get(short):
            for key, span in zip((long, short), spans, strict=True):
                phrases.setdefault(key, _Phrase(known.text, 0, [span], [span]))
            pairs.append((long, short))
    return pairs


def _add_occurrences(words: _Words, phrases: dict[bytes, _Phrase]) -> set[int]:
    """Give the phrases the spans that the tagger left out, and return the texts that have one."""
    tokens, marked = words.tokens, [span for each in phrases.values() for span in each.chosen]
    widths = defaultdict(set)
    for start, end in marked:
        widths[words.key(start, start + 1)].add(end - start)
    sieve = np.zeros(_SIEVE_SLOTS << len(tokens).bit_length(), np.bool_)
    slots = tokens.code.view(np.intp) & len(sieve) - 1
    sieve[slots[[start for start, _ in marked]]] = True
    known, link, parted, texts = set(marked), tokens.link.data, tokens.parted.data, set()
    for start in (sieve[slots] & tokens.parted[:-1]).nonzero()[0].tolist():
        for width in widths.get(words.key(start, start + 1), ()):
            end = start + width
            if (start, end) in known or end >= len(link) or not parted[end]:
                continue
            phrase = phrases.get(words.key(start, end))
            if phrase and max(link[start + 1 : end], default=0) < links.PAUSE:
                phrase.spans.append((start, end))
                texts.add(phrase.text)
    for phrase in phrases.values():
        if len(phrase.spans) > 1:
            phrase.spans = _apart(phrase.spans)
    return texts


def _apart(spans: Iterable[_Span]) -> list[_Span]:
    """Sorted, less each that overlaps an earlier one of the list, as in "pain pain pain"."""
    used: set[int] = set()
    kept = []
    for span in spans:
        if used.isdisjoint(covered := range(*span)):
            used.update(covered)
            kept.append(span)
    return sorted(kept)


def _merge(tokens: Tokens, phrases: dict[bytes, _Phrase], long: bytes, short: bytes) -> None:
    if long != short and long in phrases and short in phrases:
        whole, abbreviation = phrases[long], phrases.pop(short)
        whole.abbreviation = tokens.phrase(*abbreviation.spans[0])
        whole.score = max(whole.score, abbreviation.score)
        whole.spans = sorted(whole.spans + abbreviation.spans)


def _without_nested(phrases: Sequence[_Phrase]) -> list[_Phrase]:
    """The phrases that occur somewhere outside every longer one."""
    spans = {span for phrase in phrases for span in phrase.spans}
    free, reached = set(), 0
    for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
        if end > reached:
            free.add((start, end))
            reached = end
    return [phrase for phrase in phrases if not free.isdisjoint(phrase.spans)]


def _rank(phrase: _Phrase) -> tuple[float, _Span]:
    return -phrase.score, phrase.spans[0]


def _keyphrase(tokens: Tokens, phrase: _Phrase) -> Keyphrase:
    if len(phrase.chosen) == 1:
        text = tokens.phrase(*phrase.chosen[0])
    else:
        written = [tokens.phrase(*span) for span in sorted(phrase.chosen)[:_SPELLINGS_COMPARED]]
        text = max(written, key=written.count)
    spans = tuple([tokens.span(phrase.text, start, end) for start, end in phrase.spans])
    return Keyphrase(text, phrase.score, spans, phrase.abbreviation)
