"""Whether a text denies what it mentions: "no fever", "HIV negative", "tidak demam".

As in Chapman et al.'s NegEx (2001), a cue opens a scope. Here a scope is a list of items, and only
an item's head is denied, so "no nausea from metformin" says nothing against metformin. The lack of
something wanted, such as sleep or improvement, is a complaint and denies nothing. Cues and scopes
are data: see `negation_rules`.
"""

from collections.abc import Iterator

import numpy as np

from medkey.arrays import Indices, Mask
from medkey.meaning.negation_rules import WIDTH, Rule, Rules, load_rules
from medkey.text.tokens import Tokens

_LOOK_BACK = 10 * WIDTH


def denied(tokens: Tokens, start: Indices, end: Indices) -> Mask:
    """For each mention, from its first token up to `end`, whether the text denies it.

    A mention may hold its negator: both "demam" and "tidak demam" are denied.
    """
    rules = load_rules(tokens.language)
    spelled, cues = rules.spell(tokens)
    # For each token, the one that a mention which starts there must reach to be denied.
    reach: dict[int, int] = {}
    for cue in cues:
        for rule in rules.by_cue[spelled[cue * WIDTH]]:
            for opening, first, after in _heads(rules, rule, spelled, cue * WIDTH):
                for token in range(_token(opening), _token(after)):
                    reach[token] = min(max(token, _token(first)), reach.get(token, len(tokens)))
    if not reach:
        return np.zeros(len(start), np.bool_)
    needed = np.full(len(tokens), len(tokens))
    needed[list(reach)] = list(reach.values())
    verdicts: Mask = end > needed[start]
    contrast = rules.compiled("<but>").search  # "tidak demam tapi batuk" holds a complaint too
    for at in verdicts.nonzero()[0].tolist():
        if contrast(spelled, (start.item(at) + 1) * WIDTH, (end.item(at) - 1) * WIDTH):
            verdicts[at] = False
    return verdicts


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
