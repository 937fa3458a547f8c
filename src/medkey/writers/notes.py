"""How the formats word a keyphrase's meaning."""

from medkey.results import Keyphrase

DENIED = "denied"


def keyword(phrase: Keyphrase) -> str:
    """The phrase as an item of a list, where a denied one must not pass for present."""
    return f"{phrase.text} ({DENIED})" if phrase.negated else phrase.text


def short_form(phrase: Keyphrase) -> str:
    """The abbreviation; empty if there is none, or if the phrase is shown as that already."""
    return "" if phrase.abbreviation == phrase.text else phrase.abbreviation or ""


def concept(phrase: Keyphrase) -> str:
    """The concept's id and name; empty if there is none."""
    return f"{phrase.concept.id} {phrase.concept.name}" if phrase.concept else ""


def status(phrase: Keyphrase) -> str:
    """The type and the denial, as in "symptom, denied"; empty if there is neither."""
    return ", ".join(filter(None, (phrase.type, DENIED * phrase.negated)))
