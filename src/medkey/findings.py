"""What an engine hands to `medkey.meaning`."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from medkey.results import Keyphrase
from medkey.text.abbreviations import Definition
from medkey.text.tokens import Tokens


class Findings(NamedTuple):
    """The keyphrases of a batch, with the tokens that they were found in.

    Attributes:
        keyphrases: Each text's, best first; they may be more than its top.
        tops: The most that each text's list may hold, if there is a limit.
        deeper: Given a number for some texts, that many keyphrases of each, or all that it has.
            It is None if `keyphrases` are all.
        definitions: The abbreviations that the texts define, if the engine has looked for them.
    """

    tokens: Tokens
    keyphrases: Sequence[Sequence[Keyphrase]]
    tops: Sequence[int | None]
    deeper: Callable[[Mapping[int, int]], Mapping[int, Sequence[Keyphrase]]] | None = None
    definitions: Sequence[Definition] | None = None
