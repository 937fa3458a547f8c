"""Users' text made safe to show."""


def printable(text: str) -> str:
    """`text` on one line, with every control code and invisible character spelled out."""
    if text.isprintable():
        return text
    return "".join(map(_visible, text))


def _visible(character: str) -> str:
    if character.isprintable():
        return character
    return " " if character.isspace() else ascii(character)[1:-1]
