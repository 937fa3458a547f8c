"""The concept and type of phrases, read in their texts."""

from collections.abc import Sequence

import numpy as np

from medkey.arrays import find
from medkey.meaning import bundled, guessing
from medkey.meaning.linking import Linker, Places, Words
from medkey.meaning.terms import ANATOMY, DISEASE, SYMPTOM, TYPE, WHOLE
from medkey.text.abbreviations import Definition
from medkey.text.tokens import Tokens


class Reader:
    """Links phrases of one batch, with the abbreviations that its texts define spelled out.

    Attributes:
        defining: The texts that define any.
    """

    def __init__(self, tokens: Tokens, definitions: Sequence[Definition]) -> None:
        self.tokens, self.linker = tokens, Linker(tokens, bundled.wording(tokens.language))
        self._form, document = tokens.form.data, tokens.document.data
        self._shorts: dict[int, dict[int, list[Definition]]] = {}
        self._pairs: dict[int, dict[int, list[Definition]]] = {}
        for each in definitions:
            text, short = document[each.short_start], self._form[each.short_start]
            self._shorts.setdefault(text, {}).setdefault(short, []).append(each)
            for first in {self._form[each.long_start], short}:
                self._pairs.setdefault(text, {}).setdefault(first, []).append(each)
        self.defining = self._shorts.keys()

    def abbreviation(self, text: int, start: int, end: int) -> str | None:
        """The short form, if some tokens of a defining text are one of its long or short forms."""
        form = self._form
        for long_start, long_end, short_start, short_end in self._pairs[text].get(form[start], ()):
            if form[start:end] in (form[long_start:long_end], form[short_start:short_end]):
                return self.tokens.phrase(short_start, short_end)
        return None

    def short_forms(self) -> list[tuple[int, int, int]]:
        """The text, first token and end of every use of a short form."""
        if not self._shorts:
            return []
        tokens, found = self.tokens, []
        firsts = [each[0].short_start for own in self._shorts.values() for each in own.values()]
        opening = find(np.sort(tokens.code.take(firsts)), tokens.code)[1].nonzero()[0]
        for text, start in zip(tokens.document[opening].tolist(), opening.tolist(), strict=True):
            if defined := self._defined(self._shorts[text], start, tokens.bounds.item(text + 1)):
                found.append((text, start, start + defined.short_end - defined.short_start))
        return found

    def spelled_out(self, text: int, start: int, end: int) -> Words:
        """Some tokens of a text, with those of its long form in place of each short form."""
        shorts, form = self._shorts.get(text), self._form
        if shorts is None or shorts.keys().isdisjoint(form[start:end]):
            return range(start, end)
        words: list[int] = []
        while start < end:
            if defined := self._defined(shorts, start, end):
                words += range(defined.long_start, defined.long_end)
                start += defined.short_end - defined.short_start
            else:
                words.append(start)
                start += 1
        return words

    def _defined(
        self, shorts: dict[int, list[Definition]], start: int, end: int
    ) -> Definition | None:
        """The definition of the short form that starts at a token and stops by `end`."""
        form, kind = self._form, self.tokens.kind.item
        for each in shorts.get(form[start], ()):
            short = form[each.short_start : each.short_end]
            written = form[start : min(start + len(short), end)]
            if written == short and kind(start) == kind(each.short_start):
                return each
        return None

    def link(self, phrases: Sequence[Words], places: Places = lambda _: ()) -> list[int]:
        """The sense of each phrase that `spelled_out` gave."""
        senses = self.linker.senses(bundled.terms(self.tokens.language), phrases, places)
        # "Swollen ankles" holds a part of the body, and is a symptom.
        unsure = [at for at, sense in enumerate(senses) if is_unsure(sense)]
        if unsure:
            head_last = self.linker.wording.head_last
            types = guessing.guess(self.tokens, head_last, [phrases[at] for at in unsure])
            for at, kind in zip(unsure, types, strict=True):
                if not senses[at] or kind in (DISEASE, SYMPTOM):
                    senses[at] = kind
        return senses


def is_unsure(sense: int) -> bool:
    """Whether the vocabulary leaves a phrase's type to be guessed."""
    return not sense or sense & (TYPE | WHOLE) == ANATOMY
