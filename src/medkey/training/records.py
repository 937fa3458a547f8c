"""Sorting records into those that training can use and those that it leaves out."""

from dataclasses import dataclass, field

from medkey import intake
from medkey.documents import Document
from medkey.errors import InputError
from medkey.evaluation.matching import distinct_keys, match_key
from medkey.evaluation.report import counted
from medkey.evaluation.sources import MAX_ERRORS, Sources, read_sources
from medkey.training.trained import Progress

_STAGE = "Reading"
_TAUGHT_BY = {"pos": "--pos", "entity": "--entities, or entities in the posts"}


@dataclass
class RecordCounts:
    """What became of the records that were read.

    Attributes:
        repeated: Copies of an earlier record, where the method must not see them.
        errors: The first few messages about unreadable records.
        none_found: Posts that a tagger did not learn from, because they have none of their
            keyphrases in their text.
        absent_keyphrases: For a tagger, the keyphrases that are not in their post.
        near_copies: In an experiment, further texts that were dropped for repeating a record.
        missing_features: The paper's features that nothing could teach.
        method, language: What was trained, and for which language.
        helped: For `article` and `post`, whether training helped on the records held back.
    """

    used: int = 0
    without_keywords: int = 0
    without_text: int = 0
    unreadable: int = 0
    repeated: int = 0
    errors: list[str] = field(default_factory=list)
    none_found: int = 0
    absent_keyphrases: int = 0
    near_copies: int = 0
    missing_features: list[str] = field(default_factory=list)
    method: str | None = None
    language: str = "en"
    helped: bool | None = None

    def add_unreadable(self, error: str) -> None:
        """Count a record that could not be read."""
        self.unreadable += 1
        if len(self.errors) < MAX_ERRORS:
            self.errors.append(error)

    def notes(self) -> list[str]:
        """A sentence for each thing that training could not use, and one on whether it helped."""
        lines = [f"Left out {kind}." for kind in self.left_out()]
        if number := self.absent_keyphrases:
            lines.append(f"Could not learn {counted(number, 'keyphrase')} absent from the text.")
        if number := self.none_found:
            lines.append(
                f"Did not learn from {counted(number, 'post')} whose keyphrases are all absent."
            )
        if number := self.near_copies:
            lines.append(
                f"Dropped {counted(number, 'further text')} that nearly repeated a record."
            )
        for name in self.missing_features:
            lines.append(
                f"The feature {name} is off: nothing teaches it without {_TAUGHT_BY[name]}."
            )
        if self.helped:
            lines.append("Training helped on the records held back.")
        elif self.helped is not None:
            counts = "; only the counts of phrases are new" if self.method == "article" else ""
            lines.append(
                "Training did not clearly help on the records held back, so the bundled weights"
                f" were kept{counts}."
            )
        return lines

    def left_out(self) -> list[str]:
        """A phrase for each kind of record that was left out."""
        kinds = {
            "without keywords": self.without_keywords,
            "without text": self.without_text,
            "that could not be read": self.unreadable,
            "with the text of an earlier one": self.repeated,
        }
        return [f"{counted(number, 'record')} {kind}" for kind, number in kinds.items() if number]


def collect(
    sources: Sources,
    keywords: bool,
    least: int,
    progress: Progress,
    *,
    distinct: bool = False,
    negatives: bool = False,
) -> tuple[list[Document], RecordCounts]:
    """The records that have text and, if they are needed, `keywords`.

    With `distinct`, only the first copy of an article is kept. With `negatives`, a record that is
    labelled as having no keyphrase is kept too.

    Raises:
        InputError: A file cannot be read, or fewer than `least` records are of use.
    """
    documents, tally = [], RecordCounts()
    seen: set[str] = set()
    read = 0
    progress(_STAGE, read, 0)
    for batch in intake.batches(read_sources(sources)):
        for document in batch.documents:
            if error := document.error or (keywords and document.label_error):
                tally.add_unreadable(error)
            elif not any(map(str.isalnum, document.text)):
                tally.without_text += 1
            elif keywords and not (
                distinct_keys(document.keyphrases) or (negatives and document.labelled)
            ):
                tally.without_keywords += 1
            elif distinct and _is_repeat(document, seen):
                tally.repeated += 1
            else:
                documents.append(document)
        read += len(batch.documents)
        progress(_STAGE, read, 0)
    progress(_STAGE, read, read)
    tally.used = len(documents)
    if tally.used < least:
        raise InputError(_too_few(tally, least))
    return documents, tally


def _is_repeat(document: Document, seen: set[str]) -> bool:
    """Two exports of an article agree on its title and abstract, though only one has the body."""
    key = match_key(f"{document.title} {document.abstract or document.body}")
    repeat = key in seen
    seen.add(key)
    return repeat


def _too_few(tally: RecordCounts, least: int) -> str:
    message = f"training needs at least {least:,} records and has {tally.used:,}"
    if left_out := tally.left_out():
        message += f", having left out {' and '.join(left_out)}"
    remedy = "add more records"
    commonest = max(tally.without_keywords, tally.without_text, tally.unreadable, 1)
    if tally.without_keywords == commonest:
        remedy = (
            "give each record its authors' keywords, which in JSON Lines are a list named"
            ' "keyphrases", or its "spans"; or train kpminer, or hybrid with a glossary, which'
            " need none"
        )
    elif tally.without_text == commonest:
        remedy = "give each record its title, abstract or body"
    elif tally.unreadable == commonest:
        remedy = f"mend the input, starting with {tally.errors[0]}"
    return f"{message}: {remedy}"
