"""The spans that are never keyphrases, however much a network believes in them."""

from collections import defaultdict
from functools import cache

import numpy as np

from medkey.arrays import Integers, Mask, totals
from medkey.tagging.decoding import Proposals
from medkey.tagging.table import Table
from medkey.text import links
from medkey.text.language import load_language
from medkey.text.pieces import Kind
from medkey.text.tokens import Tokens, tokenize

LONGEST_PHRASE = 200
"""In characters. Labels may run on through a whole passage, and one token has no limit."""

_COURTESY, _AGE_TAG, _SIGN_OFF = 1, 2, 4
_LISTS = {"courtesies": _COURTESY, "age_tags": _AGE_TAG, "sign_offs": _SIGN_OFF}
_AGES = range(12, 100)
_NAME = (Kind.CAPITALISED, Kind.INITIAL, Kind.HONORIFIC, Kind.ABBREVIATION)
_LONGEST_SIGNATURE = 6  # tokens, with the "you very much" before it


def screened(tokens: Tokens, proposals: Proposals) -> Proposals:
    """The spans that are not too long, and have a word that is no stop word, number or courtesy.

    A signature is a courtesy, and so is a tag of age and sex.
    """
    idle = tokens.stop | (tokens.kind == Kind.NUMBER)
    forms, flags = _listed(tokens.language)
    rows, listed = forms.find(tokens.form)
    sign_offs = []
    for at in listed.nonzero()[0].tolist():
        flag = flags.item(rows.item(at))
        if flag & _AGE_TAG or (flag & _COURTESY and tokens.kind.item(at) != Kind.SYMBOL):
            idle[at] = True
        if flag & _SIGN_OFF:
            sign_offs.append(at)
    for at in sign_offs:
        rest = slice(at + 1, tokens.bounds.item(tokens.document.item(at) + 1))
        if rest.stop - rest.start <= _LONGEST_SIGNATURE and _is_signature(tokens, rest, idle):
            idle[rest] = True
    start, end, content = proposals.start, proposals.end, totals(~idle, np.intp)
    kept = content[end] > content[start]
    kept &= tokens.end[end - 1] - tokens.start[start] <= LONGEST_PHRASE
    return Proposals(start[kept], end[kept], proposals.belief[kept], proposals.score[kept])


def _is_signature(tokens: Tokens, rest: slice, idle: Mask) -> bool:
    """Whether a text ends in a capitalised name, set off by punctuation or right after a sign-off.

    So "thanks to Ozempic" has none, nor has the question "Thanks. Lupus?".
    """
    words = (~idle[rest]).nonzero()[0] + rest.start
    if not len(words) or any(kind not in _NAME for kind in tokens.kind[words].tolist()):
        return False
    if "?" in tokens.text[tokens.end[words[0]] : tokens.offsets[tokens.document[words[0]] + 1]]:
        return False
    return bool(words[0] == rest.start or tokens.link[words[0]] >= links.PAUSE)


@cache
def _listed(language: str) -> tuple[Table, Integers]:
    """The sorted forms in a language's _LISTS, and a bit for each list that has them.

    In a list, "{}" stands for any age.
    """
    flags: defaultdict[int, int] = defaultdict(int, {0: 0})
    for name, flag in _LISTS.items():
        listed = load_language(language).words(name)
        words = {word.format(age) for word in listed for age in (_AGES if "{}" in word else [0])}
        for form in tokenize(list(words), language).form.tolist():
            flags[form] |= flag
    forms = sorted(flags)
    return Table(np.array(forms, np.uint64)), np.array([flags[form] for form in forms], np.uint8)
