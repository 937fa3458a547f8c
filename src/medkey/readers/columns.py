"""Which of a record's columns hold what."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple, Self

from medkey.errors import InputError, UsageError

_QUESTION = "question questiontext questionbody questioncontent pertanyaan isipertanyaan tanya"
_NAMES = {
    "id": "id postid questionid recordid docid documentid articleid paperid threadid tweetid"
    " idstr idpertanyaan idpost idpostingan key eid utuniquewosid utuniqueid lensid pui"
    " accessionnumber centralid publicationid nctnumber covidence",
    "title": "title articletitle documenttitle primarytitle papertitle itemtitle posttitle"
    " questiontitle threadtitle topictitle studytitle judul judulartikel judulpertanyaan"
    " judulpenelitian",
    "abstract": "abstract abstracts abstracttext abstractnote briefsummary abstrak intisari",
    "body": f"body text fulltext selftext {_QUESTION} post posttext postbody postcontent content"
    " contents message tweet patientquestion isi teks konten isiartikel keluhan pesan postingan",
    "keywords": "keyphrases authorkeywords keywords keyword katakunci frasakunci manualtags",
    "year": "year publicationyear pubyear publishedyear yearpublished tahun tahunterbit"
    " tahunpublikasi publicationdate datepublished dateofpublication pubdate published date"
    " createdat created createdutc postedat postdate questiondate timestamp tanggal tgl waktu",
    "type": "documenttype publicationtype itemtype referencetype",
    "authors": "authors authornames author penulis pengarang",
    "journal": "journal sourcetitle journalbook journaltitle publicationtitle jurnal namajurnal",
    "volume": "volume",
    "issue": "issue issuenumber",
    "pages": "pages halaman pagestart startpage firstpage",
    "last_page": "pageend endpage lastpage",
    "doi": "doi",
    "pmid": "pmid pubmedid medlinepmid",
    "url": "url link externalurl embaselink tautan",
}
"""The usual names of each role, best first, in lower case and with letters and digits alone."""

_LAST_RESORT = {
    "body": "description deskripsi summary ringkasan review ulasan comment komentar kalimat",
    "title": "subject subjek headline",
}
"""Names that mean the text only where no better column does."""

WEB_OF_SCIENCE = {
    "UT": "id",
    "TI": "title",
    "AB": "abstract",
    "DE": "keywords",
    "PY": "year",
    "DT": "type",
    "AU": "authors",
    "SO": "journal",
    "VL": "volume",
    "IS": "issue",
    "BP": "pages",
    "EP": "last_page",
    "DI": "doi",
    "PM": "pmid",
}

TEXT_ROLES = ("title", "abstract", "body")

_RANKED = {
    name: (role, rank) for role, names in _NAMES.items() for rank, name in enumerate(names.split())
}
_SPELLED_OUT = {tag.lower(): _NAMES[role].split()[0] for tag, role in WEB_OF_SCIENCE.items()}
_SPELLED_OUT |= {"ui": "accessionnumber", "kw": "keywords", "yr": "year", "do": "doi"}  # Ovid
_NO_CELL = {"no", "nomor", "name", "nama", "user", "username", "id", "date", "tanggal", "year"}
"""Names of columns that a record's cell would hardly be."""
_KINDS = {"question", "post", "message", "tweet", "link", "text", "content", "abstract", "comment"}
_KINDS |= {"review", "summary", "author", "user", "journal", "published", "created", "issue"}
_KINDS |= {"pertanyaan", "keluhan", "pesan", "postingan", "komentar", "penulis", "jurnal"}
"""Names of columns that a cell may well be, in a column for the kind of a record or its writer."""
_NUMERIC = re.compile(r"\d[\d\s:/.,TZ+-]*")
_DETAILS = ("description", "deskripsi", "detail", "details")
_PUNCTUATION = re.compile(r"[\W_]+")
NOT_THE_TEXT = re.compile(
    r"answer|repl(y|ies)|respon|jawab|tanggapan|balasan|do[ck]t[oe]r|comment|komentar|note|catatan"
    r"|reference|citation|affiliation|address|funding|author|term|keyphrase|keyword|reason|abstra"
    r"|advice|saran|solu[st]i|explanation|concept|^(medkey_)?(types|error)",
    re.IGNORECASE,
)
"""Columns that may hold prose, but not the record's own."""

_SENTENCE_WORDS, _PROSE_WORDS, _MUCH_LONGER = 6, 20, 1.5
_NAME_LENGTH, _NAME_WORDS = 60, 2


class Columns(NamedTuple):
    """The columns that the user named. Where none is named, they are found by their usual names."""

    text: tuple[str, ...] = ()
    id: str | None = None

    @classmethod
    def of(cls, text: str | Iterable[str] | None, identifier: str | None) -> Self:
        """Check the values of ``text_column`` and ``id_column``."""
        names = (text,) if isinstance(text, str) or not isinstance(text, Iterable) else tuple(text)
        names = () if text is None else names
        named = tuple(name for name in names if isinstance(name, str) and name.strip())
        if len(named) < len(names) or not isinstance(identifier, str | None):
            raise UsageError("give a column by its name in the header, as a str that is not empty")
        return cls(named, identifier)


USUAL = Columns()


class Layout(NamedTuple):
    """Where a record's parts are.

    Attributes:
        roles: For each role that is present, its columns. The first that is filled in counts.
        joined: The roles all of whose columns count: each of the text's, if the user named them.
        missing: The names that the user gave and the record lacks.
        rest: The columns that say more than a Document and its Citation otherwise hold.
    """

    names: tuple[str, ...]
    roles: dict[str, list[int]]
    joined: tuple[str, ...]
    missing: tuple[str, ...]
    rest: tuple[int, ...]

    @property
    def has_text(self) -> bool:
        return not self.roles.keys().isdisjoint(TEXT_ROLES)

    @property
    def texts(self) -> list[int]:
        """The columns that may be read as text."""
        return [index for role in TEXT_ROLES for index in self.roles.get(role, ())]

    def check(self, noun: str, below: Sequence[Sequence[object]] = ()) -> None:
        """Raise an InputError that lists the columns, unless all that is needed is there."""
        if self.missing:
            raise InputError(f'no {noun} is named "{self.missing[0]}"; {self.listing(noun, below)}')
        if not self.has_text:
            raise InputError(
                f"no {noun} has a usual name for a text, such as title, abstract or text; "
                f"{self.listing(noun, below)}; name the text's with --text-column"
            )

    def listing(self, noun: str, below: Sequence[Sequence[object]] = ()) -> str:
        """The names for a message; none if they may be a record, which is never quoted."""
        names = [name.strip() for name in self.names if name.strip()]
        shown = [repr(name) for name in names if _is_name(name)]
        if not shown or (noun == "column" and not self._is_surely_a_header(below)):
            return f"the {noun}s' names look like a record; if they are one, add a header row"
        others = len(names) - len(shown)
        more = f" and {others} whose names are too like a text to repeat" if others else ""
        return f"the {noun}s are {', '.join(shown)}{more}"

    def _is_surely_a_header(self, below: Sequence[Sequence[object]]) -> bool:
        """Whether the names are usual ones, or one is of another kind than all the cells below."""
        if len(self.roles) > 1:
            return True
        if not all(_is_name(name) and not _NUMERIC.fullmatch(name) for name in self.names):
            return not self.roles.keys() <= set(TEXT_ROLES)
        if any(key_of(name) in _NO_CELL for name in self.names):
            return True
        for index, name in enumerate(self.names):
            cells = [str(cell) for row in below for cell in row[index : index + 1] if cell != ""]
            is_over_numbers = any(map(str.isalpha, name)) and all(map(_NUMERIC.fullmatch, cells))
            is_over_prose = len(name.split()) == 1 and all(c.count(" ") > 1 for c in cells)
            if cells and (is_over_numbers or is_over_prose):
                return True
        return False

    def overlooked(self, rows: Sequence[Sequence[object]]) -> str | None:
        """How a message calls an unread column of prose beside a lone title or a shorter text."""
        if self.joined == TEXT_ROLES or "abstract" in self.roles:
            return None
        read = sum(_usual_words(rows, index) for index in self.texts)
        least = max(_SENTENCE_WORDS, _MUCH_LONGER * read)
        least = least if "body" in self.roles else min(least, _PROSE_WORDS)
        known = {index for indices in self.roles.values() for index in indices}
        for index, name in enumerate(self.names):
            is_note = _is_name(name) and NOT_THE_TEXT.search(name)
            if index not in known and not is_note and _usual_words(rows, index) >= least:
                return repr(name) if name.strip() and _is_name(name) else f"column {index + 1}"
        return None


@lru_cache(maxsize=64)
def layout_of(names: tuple[str, ...], columns: Columns = USUAL) -> Layout:
    """The layout of a header. Letter case, spaces and punctuation do not matter."""
    keys = list(map(key_of, names))
    roles, joined = _usual_roles(keys)
    found = {name: _position(name, names, keys) for name in (*columns.text, columns.id) if name}
    if columns.text:
        usual = {index: role for role in TEXT_ROLES for index in roles.pop(role, ())}
        for index in dict.fromkeys(found[name] for name in columns.text):
            if index is not None:
                roles.setdefault(usual.get(index, "body"), []).append(index)
    if columns.id and (index := found[columns.id]) is not None:
        roles["id"] = [index]
    missing = tuple(name for name, index in found.items() if index is None)
    held = {indices[0] for role, indices in roles.items() if role not in ("type", "year")}
    rest = tuple(index for index in range(len(names)) if index not in held)
    return Layout(names, roles, TEXT_ROLES if columns.text else joined, missing, rest)


def is_header(cells: Sequence[object], after: Layout) -> bool:
    """Whether a row is the header of another table, where files were joined."""
    for cell in cells:  # nearly every row is settled by one of its first cells
        if not isinstance(cell, str) or len(cell) > _NAME_LENGTH or _NUMERIC.fullmatch(cell):
            return False
    earlier = _keys(after.names)
    keys = {key_of(str(cell)) for cell in cells}
    known = sum(key in _RANKED or key in _NO_CELL or key in earlier for key in keys)
    return (known > 3 or (known > 1 and 2 * known >= len(keys))) and not is_record(cells, after)


def is_record(cells: Sequence[object], under: Layout) -> bool:
    """Whether a row fits a header, though it holds names of columns: "user,question,I cough"."""
    if len(cells) != len(under.names):
        return False
    keys = {key_of(str(cell)) for cell in cells}
    if keys == _keys(under.names):
        return False
    telling = sum(key in _RANKED or key in _NO_CELL for key in keys - _KINDS)
    has_prose = not all(_is_name(str(cells[index])) for index in under.texts)
    return telling <= has_prose


def key_of(name: str) -> str:
    """A column's name as it is compared."""
    return _PUNCTUATION.sub("", name[: 2 * _NAME_LENGTH].lower())


@lru_cache(maxsize=8)
def _keys(names: tuple[str, ...]) -> frozenset[str]:
    return frozenset(filter(None, map(key_of, names)))


def _position(name: str, names: tuple[str, ...], keys: list[str]) -> int | None:
    if name in names:
        return names.index(name)
    return keys.index(key) if (key := key_of(name)) and key in keys else None


def _usual_roles(keys: list[str]) -> tuple[dict[str, list[int]], tuple[str, ...]]:
    if "ti" in keys and "title" not in keys:  # two-letter tags, where ID means Keywords Plus
        ignored = "id" if "pt" in keys or "ut" in keys else ""
        keys = [_SPELLED_OUT.get(key, key) if key != ignored else "" for key in keys]
    roles: dict[str, list[int]] = {}
    for (role, _), index in sorted(
        (_RANKED[key], i) for i, key in enumerate(keys) if key in _RANKED
    ):
        roles.setdefault(role, []).append(index)
    for role in ("title", "abstract"):  # of two languages, the one that comes first
        roles.get(role, []).sort()
    body = roles.get("body", [])
    questions = [index for index in body if keys[index] in ("question", "pertanyaan")]
    details = [index for index in body if index not in questions]
    details = details or [index for index, key in enumerate(keys) if key in _DETAILS]
    if questions and details:
        if "title" in roles:
            return roles | {"body": sorted([questions[0], details[0]])}, ("body",)
        roles["title"], roles["body"] = questions, details
    for role, names in _LAST_RESORT.items():
        if role not in roles and "abstract" not in roles:
            indices = [keys.index(name) for name in names.split() if name in keys]
            if "title" in roles:  # then a comment is about the record
                indices = [index for index in indices if not NOT_THE_TEXT.search(keys[index])]
            if indices and (role == "body" or "body" in roles):
                roles[role] = indices
    return roles, ()


def _is_name(cell: str) -> bool:
    words = cell.split()
    return len(cell) <= _NAME_LENGTH and sum(map(str.islower, words[1:])) < _NAME_WORDS


def _usual_words(rows: Sequence[Sequence[object]], index: int) -> int:
    """How many words in lower case a column's median cell has, of those that are filled in."""
    cells = [cell for row in rows for cell in row[index : index + 1] if cell]
    counts = [sum(map(str.islower, c.split())) if isinstance(c, str) else 0 for c in cells]
    return sorted(counts)[(len(counts) - 1) // 2] if counts else 0
