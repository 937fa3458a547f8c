import io

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from medkey import InputError
from medkey.readers import decoding
from medkey.readers import text as reader


def body(data):
    (document,) = reader.read_text(io.BytesIO(data), "a.txt")
    return document.text


@given(
    st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]),
)
@example("Aspirin attenuates nitric oxide and IL-1β production", "utf-8")
@example("Insulin−like growth factor−1\r\nrose.\r", "utf-8-sig")
def test_unicode_files_keep_every_character(text, encoding):
    assert body(text.encode(encoding)) == text


def test_a_stray_nul_does_not_make_a_file_binary():
    text = "Gout flares follow high uric acid." + "\0"
    assert body(text.encode()) == text


def test_big_endian_utf16():
    assert body("\ufeffMénière".encode("utf-16-be")) == "Ménière"


def test_windows_1252_is_read_with_a_warning():
    with pytest.warns(UnicodeWarning, match="a.txt: .*Windows-1252"):
        assert body("Sjögren’s, 5 µg".encode("cp1252")) == "Sjögren’s, 5 µg"


@pytest.mark.parametrize(
    "data", [b"\x89PNG\r\n\x1a\n\0\0", b"\x81\x8d", "gout".encode("utf-16-le")]
)
def test_what_is_not_text_is_refused(data):
    with pytest.raises(InputError, match=r"a\.txt: binary data"):
        body(data)


def test_a_huge_file_is_not_read_whole(monkeypatch):
    monkeypatch.setattr(reader, "MAX_CHARACTERS", 100)
    stream = io.BytesIO(b"a" * 3_000_000)
    stream.close = lambda: None
    with pytest.raises(InputError, match="longer than the limit"):
        list(reader.read_text(stream, "a.txt"))
    assert stream.tell() < 1_500_000


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
@pytest.mark.parametrize("shift", range(4))
def test_the_sample_may_end_within_a_character(monkeypatch, encoding, shift):
    monkeypatch.setattr(decoding, "_SAMPLE", 4096)
    text = "a" * shift + "gout 😭😭😭 β" * 2000
    assert body(text.encode(encoding)) == text


def test_an_encoding_that_changes_past_the_sample_is_named():
    with pytest.raises(InputError, match="the encoding changes"):
        body(b"gout " * 250_000 + "Ménière".encode("cp1252"))


@pytest.mark.parametrize(
    "data",
    [
        "Ménière and IL-1β".encode()[:-1],
        "Sjögren’s ".encode() + "café".encode("cp1252"),
        "\ufeff".encode() + "café".encode("cp1252"),
    ],
)
def test_a_stray_byte_does_not_garble_the_rest_of_utf8(data):
    with pytest.raises(InputError, match="the encoding changes or is damaged"):
        body(data)
