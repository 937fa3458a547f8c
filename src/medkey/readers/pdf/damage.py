"""Damage inside a file. PDFium reads a broken page as far as it can, and reports nothing."""

import re
import zlib

_START = re.compile(rb">>\s*stream\r?\n?")
_END = b"endstream"
_DEFLATED = re.compile(rb"/Filter\s*\[?\s*/FlateDecode")
_HOLDS_NO_TEXT = re.compile(
    rb"/Subtype\s*/(?:Image|Type1C|CIDFontType0C|OpenType|XML)|/Length1|/EmbeddedFile"
)

_MAX_UNPACKED = 100_000_000
"""The check ends after this many bytes, so a file that unpacks without limit costs little."""


def has_broken_stream(data: bytes) -> bool:
    """Whether a compressed stream that may hold text has lost its start, or fails its checksum."""
    if b"/Encrypt" in data:  # its streams unpack only once they are deciphered
        return False
    position, room = 0, _MAX_UNPACKED
    while room > 0 and (end := data.find(_END, position)) >= 0:
        start = _START.search(data, position, end)
        if start is None:
            return True
        dictionary = data[position : start.start()].rpartition(b"endobj")[2]
        if data.startswith(b"%PDF", start.end()):
            return False  # the streams of an attached PDF cannot be told from the file's own
        may_hold_text = _DEFLATED.search(dictionary) and not _HOLDS_NO_TEXT.search(dictionary)
        if may_hold_text and (packed := data[start.end() : end]).strip():
            unpacker = zlib.decompressobj()
            try:
                room -= len(unpacker.decompress(packed, room))
            except zlib.error:
                return True
            if room > 0 and not unpacker.eof:
                return True
        position = end + len(_END)
    return False
