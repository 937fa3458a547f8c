"""What a token's neighbours change about it: the steps that finish a draft of the tokens."""

from typing import NamedTuple

import numpy as np

from medkey.arrays import Hashes, Indices, Integers, Mask, Records, find
from medkey.text import links, pieces
from medkey.text.hashing import hash_singly
from medkey.text.language import Language
from medkey.text.mending import is_one_word
from medkey.text.pieces import Gap, Kind

_ACRONYM_MARK = np.uint64(0x5851F42D4C957F2D)
_SIGN_MARK = np.uint64(0x14057B7EF767814F)
_TAKES_PLUS = np.zeros(Kind.COUNT, np.bool_)
_TAKES_PLUS[[Kind.SYMBOL, Kind.INITIAL, Kind.CAPITALISED, Kind.NUMBER]] = True


class Draft(NamedTuple):
    """The arrays of `Tokens`, while they can still change."""

    words: Records
    gaps: Records
    link: Integers
    start: Indices
    end: Indices


def join_words(
    words: Records,
    gaps: Records,
    start: Indices,
    end: Indices,
    text: str,
    describer: pieces.Pieces,
    language: Language,
) -> tuple[Records, Records, Indices, Indices]:
    """Make one token of a word broken over two lines, and of a word with its "'s" or "'t".

    A hanging hyphen and a closing quotation mark, which join nothing, become plain punctuation.
    """
    flags, shapes = words["flags"], gaps["shape"]
    kept = np.ones(len(gaps), np.bool_)
    halves: dict[int, list[str]] = {}
    contracted = []
    head = 0
    for at in (gaps["flags"] == pieces.JOINING).nonzero()[0].tolist():
        if kept[at - 1]:
            head = at - 1
        shape = shapes.item(at)
        if shape == Gap.APOSTROPHE:
            clitic = flags.item(at) & (pieces.POSSESSIVE | pieces.CONTRACTION)
            kept[at] = not clitic
            if clitic & pieces.CONTRACTION and words["shape"][head] != Kind.NUMBER:
                contracted.append(head)
            continue
        left, right = text[start[at - 1] : end[at - 1]], text[start[at] : end[at]]
        if shape == Gap.APOSTROPHE_SPACE:
            if left[-1].lower() not in language.possessives:
                shapes[at] = Gap.OTHER
        elif shape == Gap.SOFT_HYPHEN or is_one_word(left, right, language):
            kept[at] = False
            if head not in halves:
                halves[head] = [text[start[head] : end[head]]]
            halves[head].append(right)
        elif flags.item(at) & pieces.SUSPENDER:
            shapes[at] = Gap.OTHER
    for head, parts in halves.items():
        words[head : head + 1] = describer.describe_word("".join(parts))
    for head in contracted:
        flags[head] |= pieces.STOP
    return merged(words, gaps, start, end, kept)


def merged(
    words: Records, gaps: Records, start: Indices, end: Indices, kept: Mask
) -> tuple[Records, Records, Indices, Indices]:
    """The tokens between the gaps that are `kept`. Each is described as its first word is."""
    at = kept.nonzero()[0]
    return words.take(at[:-1]), gaps.take(at), start[at[:-1]], end[at[1:] - 1]


def hyphenate_fused(words: Records, gaps: Records, start: Indices, end: Indices) -> None:
    """Make a compound of "sakitkepala". A phrase may part "diperut" and "3hari", but not that."""
    content = (words["flags"] & pieces.STOP == 0) & (words["shape"] != Kind.NUMBER)
    gaps["shape"][1:-1][(end[:-1] == start[1:]) & content[:-1] & content[1:]] = Gap.HYPHEN


def take_signs(draft: Draft, informal: bool) -> None:
    """Make the sign of "CD4+" or "HER2-" part of its token; any other sign is punctuation."""
    signs = draft.gaps["flags"][1:] & (pieces.PLUS | pieces.MINUS)
    at = signs.nonzero()[0]
    kind, sign = draft.words["shape"][at], signs[at]
    own = np.where(sign == pieces.PLUS, _TAKES_PLUS[kind], kind == Kind.SYMBOL)
    if informal:  # "Demam+batuk" is a list, though Na+ is an ion
        own &= (kind != Kind.CAPITALISED) | (draft.end[at] - draft.start[at] <= 2)
    for place in own.nonzero()[0].tolist():
        own[place] = sign.item(place) == pieces.PLUS or not _hangs(draft, at.item(place))
    loose = at[~own] + 1
    draft.link[loose] = np.maximum(draft.link[loose], links.PAUSE)
    draft.end[at[own]] += 1
    _mark(draft.words, at[own], _SIGN_MARK * sign[own])


def _hangs(draft: Draft, at: int) -> bool:
    """Whether the hyphen after a token is like the first of "HIV- and HCV-infected"."""
    if at + 3 >= len(draft.words) or draft.link[at + 1 : at + 3].max() >= links.SENTENCE:
        return False
    last = draft.gaps[at + 3]
    hyphenated = last["shape"] in (Gap.HYPHEN, Gap.LINE_HYPHEN) and not last["flags"] & pieces.PLUS
    return hyphenated and bool(draft.words[at + 1]["flags"] & pieces.SUSPENDER)


def bind_compounds(draft: Draft) -> Mask:
    """Glue the language's bonds, such as "vitamin A", and say which tokens are stop words.

    No part of a compound is one: "follow-up" is a term.
    """
    words, link = draft.words, draft.link
    bonded = (words["bonds_after"][:-1] & words["bonds_before"][1:]).nonzero()[0]
    if len(bonded):
        link[1:][bonded[link[1:][bonded] == links.SPACE]] = links.GLUE
    stop: Mask = np.logical_and(words["flags"] & pieces.STOP, np.minimum(link[:-1], link[1:]))
    dotted = (link == links.DOTTED).nonzero()[0]
    if len(dotted):
        link[dotted] = links.GLUE
        alone = dotted[(link[dotted - 1] != links.GLUE) & (link[dotted + 1] != links.GLUE)]
        stop[alone] = stop[alone - 1] = True
    return stop


def free_labels(draft: Draft, stop: Mask) -> None:
    """The capital of "toxin A", in the middle of a sentence, is a label and no article."""
    words, link = draft.words, draft.link
    at = np.logical_and(words["flags"] & pieces.LABEL, link[:-1] == links.SPACE).nonzero()[0]
    if len(at):
        following = words["shape"][np.minimum(at + 1, len(words) - 1)]
        in_title_case = (following == Kind.CAPITALISED) & (link[at + 1] == links.SPACE)
        opening = np.logical_or(stop[at - 1], words["flags"][at - 1] & pieces.HEADING)
        stop[at[~(opening | in_title_case)]] = False


def free_acronyms(draft: Draft, stop: Mask, informal: bool) -> None:
    """Set "ALL" and "AIDS" apart from "all" and "aids", unless a neighbour is in capitals too.

    Where whole texts are typed in capitals, a neighbour across punctuation counts as well.
    """
    flags = draft.words["flags"]
    shouted = np.zeros(len(flags) + 2, np.bool_)
    shouted[1:-1] = flags & pieces.SHOUTED
    near = draft.link < links.PARAGRAPH if informal else draft.link == links.SPACE
    in_a_run = shouted[:-1] & shouted[1:] & near
    at = np.logical_and(flags & pieces.ACRONYM, ~(in_a_run[:-1] | in_a_run[1:])).nonzero()[0]
    stop[at] = False
    _mark(draft.words, at, _ACRONYM_MARK)


def bind_species(draft: Draft) -> None:
    """Glue "E. coli" where a full stop would otherwise end the sentence."""
    at = (draft.words["flags"][1:] & pieces.EPITHET).nonzero()[0] + 1
    initial = np.isin(draft.words["shape"][at - 1], (Kind.INITIAL, Kind.LETTER))
    dotted = np.isin(draft.gaps["shape"][at], (Gap.DOT, Gap.DOT_SPACE))
    draft.link[at[initial & dotted]] = links.GLUE


def stop_courtesies(draft: Draft, stop: Mask, courtesies: Hashes) -> None:
    """Make stop words of both words of "selamat pagi". `courtesies` are from `pair_keys`."""
    forms = draft.words["form"]
    _, found = find(courtesies, pair_keys(forms[:-1], forms[1:]))
    free = draft.link != links.GLUE
    at = (found & (draft.link[1:-1] <= links.PAUSE) & free[:-2] & free[2:]).nonzero()[0]
    stop[at] = stop[at + 1] = True


def pair_keys(first: Hashes, second: Hashes) -> Hashes:
    """A hash for each pair of forms."""
    return hash_singly(first) + second


def _mark(words: Records, at: Indices, mark: np.uint64 | Integers) -> None:
    """Set tokens apart from the words that they would otherwise match."""
    words["form"][at] ^= mark
    words["stem"][at] ^= mark
