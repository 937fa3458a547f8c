"""The inverted index, kept by tantivy. It holds terms and record numbers, and can be made anew."""

import os
import zlib
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from itertools import chain, starmap
from pathlib import Path

from medkey import storage
from medkey.errors import MedkeyError
from medkey.search.terms import FIELDS, STOP_WORDS, WORDS, Analysis, Term
from medkey.search.weights import Weights

with suppress(ModuleNotFoundError):  # only making an Archive fails, not naming the class
    import tantivy
    from tantivy import Occur, Query

Entry = tuple[int, str, str]
"""A record's number, language and text."""

_HEAP = 16_000_000
_BATCH_CHARACTERS, _BATCH_RECORDS = 256_000, 2048
_BLOCK = 1 << 20
_PARTIAL = 0.5  # of its weight, for a word without the rest of its name
_LESSER = 0.3  # of the lower score, of a concept and its name
_SHORTEST_RESPELLED = 5
_TRUSTED = 3  # letters at the start of a misspelt word


@cache
def recipe() -> str:
    """What an index's terms and files depend on. One that was made otherwise is made again."""
    return ", ".join(f"{name} {version(name)}" for name in ("medkey", "PyStemmer", "tantivy"))


def checksum(folder: Path) -> int:
    """Of an index's files. Given damaged ones, tantivy may answer wrongly or panic."""
    value = 0
    for path in sorted(folder.iterdir()):
        if not path.name.startswith("."):
            with path.open("rb") as file:
                while block := file.read(_BLOCK):
                    value = zlib.crc32(block, value)
    return value


def update(folder: Path, stale: Iterable[int], fresh: Iterable[Entry]) -> None:
    """Take records out of the index in a folder and put others in. An empty folder gets one."""
    builder = tantivy.SchemaBuilder().add_integer_field("number", indexed=True, fast=True)
    for field in FIELDS:
        builder = builder.add_text_field(field, tokenizer_name="whitespace", index_option="freq")
    try:
        index = tantivy.Index(builder.build(), str(folder))
        index.config_reader("manual")
        writer = index.writer(_HEAP, 1)
        try:
            for number in stale:
                writer.delete_documents_by_term("number", number)
            for language, batch in _batches(fresh):
                analysis = Analysis([text for _, _, text in batch], language)
                for (number, _, _), values in zip(batch, analysis.fields(), strict=True):
                    document = tantivy.Document()
                    document.add_integer("number", number)
                    for field, value in zip(FIELDS, values, strict=True):
                        document.add_text(field, value)
                    writer.add_document(document)
            writer.commit()
        finally:
            writer.wait_merging_threads()
    except ValueError:  # all of tantivy's errors
        raise MedkeyError(f"cannot write to {folder.parent}; is the disk full?") from None
    for path in folder.iterdir():
        path.chmod(0o600)
        storage.flush(path)


def _batches(entries: Iterable[Entry]) -> Iterable[tuple[str, list[Entry]]]:
    """Batches of one language."""
    waiting: dict[str, tuple[list[Entry], int]] = {}
    for entry in entries:
        batch, size = waiting.pop(entry[1], ([], 0))
        batch.append(entry)
        size += len(entry[2])
        if size >= _BATCH_CHARACTERS or len(batch) == _BATCH_RECORDS:
            yield entry[1], batch
        else:
            waiting[entry[1]] = batch, size
    yield from ((language, batch) for language, (batch, _) in waiting.items())


class Engine:
    """An index, open for searching."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        try:
            index = tantivy.Index.open(str(folder))
        except ValueError:
            raise MedkeyError(
                f"cannot open {folder.parent}: searching needs the right to write a lock file in it"
            ) from None
        index.config_reader("manual")
        self._schema, self._searcher = index.schema, index.searcher()

    def best(self, weights: Weights, top: int) -> list[tuple[int, float]]:
        """The numbers and scores of the best records that share more than stop words.

        A score is the weighted sum of the terms' BM25. But a concept and its name's words do not
        add up, and a part of a name, such as the "attack" of "heart attack", counts less.
        """

        def scored(term: Term, share: float = 1) -> Query:
            query = Query.term_query(self._schema, *term, "freq")
            return Query.boost_query(query, weights.terms[term] * share)

        def named(concept: Term, words: list[Term]) -> Query:
            shares = [scored(word, _PARTIAL) for word in words]
            whole = Query.boolean_query([(Occur.Must, scored(w, 1 - _PARTIAL)) for w in words])
            name = scored(words[0]) if len(words) == 1 else _any([*shares, whole])
            return Query.disjunction_max_query([name, scored(concept)], _LESSER)

        taken = set(chain(weights.names, *weights.names.values()))
        loose = [term for term in weights.terms if term not in taken]
        content = [scored(term) for term in loose if term[0] != STOP_WORDS]
        content += starmap(named, weights.names.items())
        if not content or not self._searcher.num_docs:
            return []
        small = [(Occur.Should, scored(term)) for term in loose if term[0] == STOP_WORDS]
        query = Query.boolean_query([(Occur.Must, _any(content)), *small])
        hits = self._searcher.search(query, min(top, self._searcher.num_docs), count=False).hits
        numbers = self._searcher.fast_field_values("number", [address for _, address in hits])
        return [(int(n or 0), score) for n, (score, _) in zip(numbers, hits, strict=True)]

    def respell(self, stem: str) -> str:
        """A stem that no record has, as the commonest one that is a single slip away."""
        searcher = self._searcher
        if len(stem) < _SHORTEST_RESPELLED or not stem.isalpha() or searcher.doc_freq(WORDS, stem):
            return stem
        known = searcher.terms_with_prefix(WORDS, stem[:_TRUSTED])
        near = [(count, term) for term, count in known if _is_slip(stem, term)]
        return max(near)[1] if near else stem


def _any(queries: "list[Query]") -> "Query":
    return Query.boolean_query([(Occur.Should, query) for query in queries])


def _is_slip(one: str, other: str) -> bool:
    """Whether one letter is missing, added or wrong, or two have changed places."""
    if abs(len(one) - len(other)) > 1:
        return False
    same = len(os.path.commonprefix([one, other]))  # noqa: RUF071
    one, other = one[same:], other[same:]
    return one[1:] in (other, other[1:]) or other in (other[:1] + one, one[1::-1] + one[2:])
