"""From proposed spans to each text's list of Keyphrases."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from medkey.arrays import Hashes, Indices, find, totals
from medkey.results import Keyphrase
from medkey.tagging.decoding import Proposals
from medkey.tagging.screening import screened
from medkey.text import links
from medkey.text.abbreviations import Definition
from medkey.text.hashing import RunHasher
from medkey.text.tokens import Tokens

_SPELLINGS_COMPARED = 5


@dataclass(slots=True)
class _Phrase:
    """Spans are in tokens here. `chosen` are those that the tagger marked."""

    text: int
    score: float
    chosen: list[tuple[int, int]] = field(default_factory=list)
    spans: list[tuple[int, int]] = field(default_factory=list)
    abbreviation: str | None = None


def choose(
    tokens: Tokens,
    proposals: Proposals,
    threshold: float,
    top: int | None,
    paired: Sequence[Definition],
) -> list[tuple[Keyphrase, ...]]:
    """Each text's keyphrases, best first.

    Spans are taken from the most believed down to `threshold`, unless they overlap one that was
    taken; a text's best one is taken in any case. Spans with the same forms are one phrase.

    Args:
        paired: The long and short forms that are to be one entry.
    """
    hasher = RunHasher(tokens.form)
    phrases = _taken(tokens, hasher, screened(tokens, proposals), threshold)
    found: list[list[Keyphrase]] = [[] for _ in tokens.sizes]
    if phrases:
        definitions = _definitions(tokens, hasher, phrases, paired)
        _find_occurrences(tokens, hasher, phrases)
        for long, short in definitions:
            _merge(tokens, phrases, long, short)
        kept = _without_nested(phrases.values())
        for phrase in sorted(kept, key=lambda each: (-round(each.score, 4), each.spans[0])):
            if len(found[phrase.text]) != top:
                found[phrase.text].append(_keyphrase(tokens, phrase))
    return list(map(tuple, found))


def _keys(tokens: Tokens, hasher: RunHasher, start: Indices, end: Indices) -> Hashes:
    """Equal for the occurrences of one phrase in one text."""
    return hasher(start, end) + tokens.document[start].view(np.uint64)


def _with_cores(
    tokens: Tokens, hasher: RunHasher, proposals: Proposals, threshold: float
) -> Proposals:
    """Where one believed span adds a word before a term, and another adds one after it, the term
    goes before both: "uric acid", in a post with "high uric acid" and "uric acid test"."""
    start, end, belief, score = proposals
    wide = ((belief >= threshold) & (end - start > 2)).nonzero()[0]
    if len(wide) < 2:
        return proposals
    heads = _keys(tokens, hasher, start[wide], end[wide] - 1)
    tails = _keys(tokens, hasher, start[wide] + 1, end[wide])
    if cores := set(heads.tolist()).intersection(tails.tolist()):
        spans = defaultdict(list)
        for at, key in enumerate(_keys(tokens, hasher, start, end).tolist()):
            spans[key].append(at)
        longer = defaultdict(list)
        for at, *keys in zip(wide.tolist(), heads.tolist(), tails.tolist(), strict=True):
            for key in cores.intersection(keys):
                longer[key].append(at)
        belief, score = belief.copy(), score.copy()
        for core, around in longer.items():
            if (own := spans[core]) and proposals.belief[own].max() < threshold:
                belief[own] = proposals.belief[around].max() * 1.001
                score[own] = proposals.score[around].max()
    return Proposals(start, end, belief, score)


def _taken(
    tokens: Tokens, hasher: RunHasher, proposals: Proposals, threshold: float
) -> dict[int, _Phrase]:
    start, end, belief, score = _with_cores(tokens, hasher, proposals, threshold)
    columns = (start, end, belief, score, _keys(tokens, hasher, start, end), tokens.document[start])
    order = np.argsort(-belief, kind="stable")
    phrases: dict[int, _Phrase] = {}
    used, answered = bytearray(len(tokens)), set()
    for first, after, believed, scored, key, text in zip(
        *(column[order].tolist() for column in columns), strict=True
    ):
        if (believed >= threshold or text not in answered) and not any(used[first:after]):
            used[first:after] = b"\1" * (after - first)
            answered.add(text)
            phrase = phrases.setdefault(key, _Phrase(text, scored))
            phrase.score = max(phrase.score, scored)
            phrase.chosen.append((first, after))
    return phrases


def _definitions(
    tokens: Tokens, hasher: RunHasher, phrases: dict[int, _Phrase], paired: Sequence[Definition]
) -> list[tuple[int, int]]:
    """The keys of the long and short forms of which either is a phrase; the other becomes one."""
    pairs = []
    for definition in paired:
        spans = np.array(definition).reshape(2, 2)
        long, short = _keys(tokens, hasher, *spans.T).tolist()
        if known := phrases.get(long) or phrases.get(short):
            for key, (start, end) in zip((long, short), spans.tolist(), strict=True):
                phrases.setdefault(key, _Phrase(known.text, 0, [(start, end)]))
            pairs.append((long, short))
    return pairs


def _find_occurrences(tokens: Tokens, hasher: RunHasher, phrases: dict[int, _Phrase]) -> None:
    first, after = np.array([phrase.chosen[0] for phrase in phrases.values()]).T
    places = tokens.form + tokens.document.view(np.uint64)
    opening = (find(np.sort(places[first]), places)[1] & tokens.parted[:-1]).nonzero()[0]
    keys = np.sort(np.fromiter(phrases, np.uint64, len(phrases)))
    ends = opening[:, None] + np.array(sorted(set((after - first).tolist())))
    row, column = (ends <= len(tokens)).nonzero()
    start, end = opening[row], ends[row, column]
    wanted = _keys(tokens, hasher, start, end)
    pauses = totals(tokens.link >= links.PAUSE, np.intp)
    at = find(keys, wanted)[1] & tokens.parted[end] & (pauses[end] == pauses[start + 1])
    for key, *span in zip(wanted[at].tolist(), start[at].tolist(), end[at].tolist(), strict=True):
        phrases[key].spans.append((span[0], span[1]))
    for phrase in phrases.values():
        phrase.spans = _apart([*phrase.chosen, *phrase.spans])


def _apart(spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Sorted, less each that overlaps an earlier one of the list, as in "pain pain pain"."""
    used: set[int] = set()
    kept = []
    for span in spans:
        if used.isdisjoint(covered := range(*span)):
            used.update(covered)
            kept.append(span)
    return sorted(kept)


def _merge(tokens: Tokens, phrases: dict[int, _Phrase], long: int, short: int) -> None:
    if long != short and long in phrases and short in phrases:
        whole, abbreviation = phrases[long], phrases.pop(short)
        whole.abbreviation = tokens.phrase(*abbreviation.spans[0])
        whole.score = max(whole.score, abbreviation.score)
        whole.spans = sorted(whole.spans + abbreviation.spans)


def _without_nested(phrases: Iterable[_Phrase]) -> Iterable[_Phrase]:
    """The phrases that occur somewhere outside every longer one."""
    phrases = list(phrases)
    covering: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
    for phrase in phrases:
        for span in phrase.spans:
            if span[1] - span[0] > 1:
                for token in range(*span):
                    covering[token].append(span)

    def is_free(span: tuple[int, int]) -> bool:
        return all(other == span or other[1] < span[1] for other in covering.get(span[0], ()))

    return (phrase for phrase in phrases if any(map(is_free, phrase.spans)))


def _keyphrase(tokens: Tokens, phrase: _Phrase) -> Keyphrase:
    written = [tokens.phrase(*span) for span in sorted(phrase.chosen)[:_SPELLINGS_COMPARED]]
    text = written[0] if len(written) == 1 else Counter(written).most_common(1)[0][0]
    spans = tuple([tokens.span(phrase.text, *span) for span in phrase.spans])
    return Keyphrase(text, round(phrase.score, 4), spans, phrase.abbreviation)
