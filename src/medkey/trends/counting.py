"""From a stream of Results to Trends. No document is kept."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from heapq import nsmallest

from medkey.arguments import whole_number
from medkey.documents import Document
from medkey.errors import UsageError
from medkey.identity import Key, keyed
from medkey.results import Concept, Result
from medkey.trends.grouping import Grouping, in_order
from medkey.trends.keyness import background, keyness
from medkey.trends.results import Group, Trend, Trends
from medkey.writers import checked

ALL = "(all)"

_WORDINGS = 20  # that may name an entry
_WORDINGS_SHOWN = 3
_LEAST_DOCUMENTS = 2
_FEW_DOCUMENTS = 100  # among more, a single denial is chance
_UNRECORDED = 2  # the background leaves out the phrases that so few texts have
_LEAST_KEYNESS = 3.84  # p < 0.05 for one test

_Wording = tuple[str, str, str | None]
"""A keyphrase's text, language and type."""


@dataclass(slots=True)
class _Entry:
    """All that has been seen of one concept or phrase. Counts are of documents."""

    concept: Concept | None
    present: int = 0
    denied: int = 0
    wordings: Counter[_Wording] = field(default_factory=Counter)
    present_in: dict[str, int] = field(default_factory=dict)
    denied_in: dict[str, int] = field(default_factory=dict)

    def add(self, present: bool, groups: Iterable[str]) -> None:
        self.present += present
        self.denied += not present
        counts = self.present_in if present else self.denied_in
        for group in groups:
            counts[group] = counts.get(group, 0) + 1

    def commonest(self) -> list[_Wording]:
        return nsmallest(_WORDINGS, self.wordings, lambda w: (-self.wordings[w], len(w[0]), str(w)))

    def named(self) -> tuple[str, str | None, tuple[str, ...]]:
        """The text and type of the wording that most wordings hold, and the commonest others."""
        counts, commonest = self.wordings, self.commonest()
        spaced = {wording: _spaced(wording) for wording in counts}
        best = max(
            commonest, key=lambda w: sum(counts[o] for o in counts if spaced[w] in spaced[o])
        )
        spellings: dict[str, str] = {}
        for wording in (best, *commonest):
            spellings.setdefault(spaced[wording], wording[0])
        return best[0], best[2], tuple(spellings.values())[1 : 1 + _WORDINGS_SHOWN]


def find_trends(results: Iterable[Result], by: str | None = None, top: int = 10) -> Trends:
    """The most frequent and most distinctive keyphrases of `results`. Failed ones are left out.

    Args:
        results: Such as ``medkey.extract_many(medkey.read(path))``.
        by: A column of the documents to group them by, or "year". A date gives its year.
        top: The most phrases in each list.

    Raises:
        UsageError: An argument is wrong, or the column is missing or has too many values.
    """
    top = whole_number("top", top)
    if by is not None and not (isinstance(by, str) and by.strip()):
        raise UsageError("by must be the name of a column")
    grouping = None if by is None else Grouping(by)
    entries: dict[Key, _Entry] = {}
    sizes: Counter[str] = Counter()
    total = 0
    sound = (result for result in checked(results, "find_trends") if result.error is None)
    for result, keys in keyed(sound, concepts=True):
        groups = grouping.groups(result.document or Document()) if grouping else set()
        total += 1
        sizes.update(groups)
        present: dict[Key, bool] = {}
        for phrase, key in zip(result, keys, strict=True):
            if key not in entries:
                entries[key] = _Entry(phrase.concept)
            entries[key].wordings[phrase.text, result.language, phrase.type] += 1
            present[key] = present.get(key, False) or not phrase.negated
        for key, affirmed in present.items():
            entries[key].add(affirmed, groups)
    if grouping:
        grouping.check()
    return _summary(entries.values(), total, by, sizes, top)


def _spaced(wording: _Wording) -> str:
    return f" {wording[0].casefold()} "


def _summary(
    entries: Collection[_Entry], total: int, by: str | None, sizes: Counter[str], top: int
) -> Trends:
    whole: list[Trend] = []
    parts: defaultdict[str, list[Trend]] = defaultdict(list)
    for entry, usual, texts in _with_background(entries):
        text, kind, others = entry.named()
        named = (text, kind, entry.concept)
        overall = keyness(entry.present, total, max(usual, _UNRECORDED), texts)
        whole.append(Trend(*named, entry.present, entry.denied, overall, entry.present_in, others))
        for name in entry.present_in.keys() | entry.denied_in.keys():
            count, denied = entry.present_in.get(name, 0), entry.denied_in.get(name, 0)
            rest = total - sizes[name]
            score = keyness(count, sizes[name], entry.present - count, rest) if rest else overall
            parts[name].append(Trend(*named, count, denied, score, entry.present_in, others))
    groups = (_group(name, sizes[name], parts[name], top) for name in sorted(sizes, key=in_order))
    return Trends(_group(ALL, total, whole, top), by, tuple(groups))


def _with_background(entries: Collection[_Entry]) -> Iterator[tuple[_Entry, int, int]]:
    """Each entry with the background's count of it, and the background's number of texts.

    Synonyms add up, as they do in the collection, but not wordings that hold one another.
    """
    wordings: defaultdict[str, set[str]] = defaultdict(set)
    for entry in entries:
        for text, language, _ in entry.wordings:
            wordings[language].add(text)
    usual: dict[tuple[str, str], tuple[int, int]] = {}
    for language, distinct in wordings.items():
        counts, texts = background(phrases := list(distinct), language)
        usual |= {(text, language): (n, texts) for text, n in zip(phrases, counts, strict=True)}
    for entry in entries:
        most, texts = max(usual[wording[:2]] for wording in entry.wordings)
        synonyms = {_spaced(each): usual[each[:2]][0] for each in entry.commonest()}
        apart = (n for own, n in synonyms.items() if sum(other in own for other in synonyms) == 1)
        yield entry, min(max(most, sum(apart)), texts), texts


def _group(name: str, size: int, trends: list[Trend], top: int) -> Group:
    def best(measure: str, among: Iterable[Trend]) -> tuple[Trend, ...]:
        return tuple(nsmallest(top, among, lambda t: (-getattr(t, measure), -t.keyness, t.text)))

    repeated = (trend for trend in trends if trend.documents >= _LEAST_DOCUMENTS)
    least_denied = 1 if size <= _FEW_DOCUMENTS else _LEAST_DOCUMENTS
    return Group(
        name,
        size,
        frequent=best("documents", (trend for trend in trends if trend.documents)),
        distinctive=best("keyness", (t for t in repeated if t.keyness >= _LEAST_KEYNESS)),
        denied=best("denied", (trend for trend in trends if trend.denied >= least_denied)),
    )
