"""Whether a text denies what it mentions: "no fever", "HIV negative", "tidak demam".

As in Chapman et al.'s NegEx (2001), a cue opens a scope. Here a scope is a list of items, and only
an item's head is denied, so "no nausea from metformin" says nothing against metformin. The lack of
something wanted, such as sleep or improvement, is a complaint and denies nothing. Cues and scopes
are data: see `negation_rules`.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence

from medkey.meaning.negation_rules import WIDTH, Rule, Rules, load_rules
from medkey.text.tokens import Tokens

_LOOK_BACK = 10 * WIDTH


def denied(tokens: Tokens, runs: Sequence[tuple[int, int]]) -> list[bool]:
    """For each mention, as its first token and the one after it, whether the text denies it.

    A mention may hold its negator: both "demam" and "tidak demam" are denied.
    """
    rules, verdicts = load_rules(tokens.language), [False] * len(runs)
    if not (found := rules.cues(tokens)):
        return verdicts
    sentences = tokens.sentence.data
    cues: defaultdict[int, list[int]] = defaultdict(list)
    for cue in found:
        cues[sentences[cue]].append(cue)
    # A scope ends with its sentence, so only those that have both a cue and a mention are read.
    mentions: defaultdict[int, list[int]] = defaultdict(list)
    for at, (start, _) in enumerate(runs):
        if (sentence := sentences[start]) in cues:
            mentions[sentence].append(at)
    for sentence, own in mentions.items():
        for at in _denied_in(rules, tokens, cues[sentence], [runs[at] for at in own]):
            verdicts[own[at]] = True
    return verdicts


def _denied_in(
    rules: Rules, tokens: Tokens, cues: list[int], runs: list[tuple[int, int]]
) -> Iterator[int]:
    """Which of a sentence's mentions its cues deny."""
    first, last = min(start for start, _ in runs), max(end for _, end in runs)
    asked = [
        (cue, rule)
        for cue in cues
        for rule in rules.by_cue[tokens.form.item(cue)]
        if (last > cue + 1 if rule.scope else first < cue)
    ]
    if not asked:
        return
    sentences = tokens.sentence.data
    low, high = (bisect_left(sentences, sentences[first] + step) for step in (0, 1))
    spelled = rules.spell(tokens, low, high)
    # For each token, the one that a mention which starts there must reach to be denied.
    reach: dict[int, int] = {}
    for cue, rule in asked:
        for opening, head, after in _heads(rules, rule, spelled, (cue - low) * WIDTH):
            for token in range(_token(opening), _token(after)):
                reach[token] = min(max(token, _token(head)), reach.get(token, high))
    for at, (start, end) in enumerate(runs):
        if start - low in reach and end - low > reach[start - low]:
            inside = (start - low + 1) * WIDTH, (end - low - 1) * WIDTH
            if not rules.compiled("<but>").search(spelled, *inside):  # "tidak demam tapi batuk"
                yield at


def _heads(rules: Rules, rule: Rule, spelled: bytes, cue: int) -> Iterator[tuple[int, int, int]]:
    """For each head that a rule denies: where a mention of it may open, its start and its end."""
    compiled = rules.compiled
    after = compiled("<any>" + rule.after).match(spelled, cue)
    if not after:
        return
    opening, scope = cue, (0, 0)
    if rule.scope:
        items = compiled(rule.scope).match(spelled, after.end())
        if not items:
            return
        scope = items.span()
    window = (spelled, max(0, cue - _LOOK_BACK), cue)
    if rule.before:
        before = compiled(rule.before, True).search(*window)
        if not before:
            return
        if not rule.scope:
            scope = before.span("denied")
            opening = scope[0]
            window = (spelled, max(0, opening - _LOOK_BACK), opening)
        elif "subject" in before.re.groupindex:
            opening = before.start("subject")
    if rule.unless and compiled(rule.unless, True).search(*window):
        return
    for item in compiled("<item>").finditer(spelled, *scope):
        if item["head"]:
            yield opening, *item.span("head")
        opening = item.end()


def _token(place: int) -> int:
    """The first token that starts at a byte or after it."""
    return -(-place // WIDTH)
