"""Users' text made safe to show."""

from typing import BinaryIO


def printable(text: str) -> str:
    """`text` on one line, with every control code and invisible character spelled out."""
    if text.isprintable():
        return text
    return "".join(map(_visible, text))


def _visible(character: str) -> str:
    if character.isprintable():
        return character
    return " " if character.isspace() else ascii(character)[1:-1]


class Screen:
    """A terminal as a writer's stream: it shows each write at once, and obeys nothing in it."""

    def __init__(self, terminal: BinaryIO) -> None:
        self._terminal = terminal

    def write(self, data: bytes) -> None:
        """Show whole characters of UTF-8. Only tabs and line ends keep their effect."""
        lines = data.decode("utf-8-sig").replace("\r\n", "\n").split("\n")
        shown = "\n".join("\t".join(map(printable, line.split("\t"))) for line in lines)
        self._terminal.write(shown.encode())
        self._terminal.flush()
