"""What the API takes and gives. The OpenAPI document is made from these."""

from functools import lru_cache
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from medkey import results
from medkey.documents import Document
from medkey.extractor import Extractor
from medkey.methods import AUTO, LANGUAGES, METHODS
from medkey.server.settings import BATCH_DOCUMENTS
from medkey.writers import FORMATS

if TYPE_CHECKING:
    MethodName = str
    LanguageCode = str
    TypeName = str
    FormatName = str
else:
    MethodName, LanguageCode = Literal[(AUTO, *METHODS)], Literal[(AUTO, *LANGUAGES)]
    TypeName, FormatName = Literal[results.TYPES], Literal[tuple(FORMATS)]

Choice = tuple[str, str, int | None, frozenset[str]]
Language = Annotated[LanguageCode, Field(description="auto detects it, and refuses any other.")]
Warnings = Annotated[list[str], Field(description="What the command would warn of.")]


def _example(**fields: object) -> ConfigDict:
    examples: Any = [fields]
    return ConfigDict(json_schema_extra={"examples": examples})


class Request(BaseModel):
    """A misspelt field is an error, since ignoring it would give a wrong result."""

    model_config = ConfigDict(extra="forbid")


class Options(Request):
    method: MethodName = Field(AUTO, description="auto chooses article or post for each text.")
    language: Language = AUTO
    top: int | None = Field(None, ge=1, le=1000, description="The most keyphrases; usually 10.")
    type: list[TypeName] = Field([], description="The only types to keep.")

    @property
    def choice(self) -> Choice:
        """What `extractor_for` takes."""
        return self.method, self.language, self.top, frozenset(self.type)


@lru_cache(maxsize=64)
def extractor_for(choice: Choice) -> Extractor:
    """The Extractor with a request's options."""
    method, language, top, types = choice
    return Extractor(method, language, top, type=sorted(types) or None)


class Text(Request):
    text: str = Field(description="A post, an abstract, or an article's body.")
    title: str = Field("", description="Spans count title, abstract and text, with blank lines.")
    abstract: str = Field("", description="For an article whose body is the text.")
    id: str | None = Field(None, description="Repeated in the answer.")

    def document(self, origin: str) -> Document:
        """The Document, which messages call `origin`."""
        return Document(self.id, self.title, self.abstract, self.text, origin=origin)


class Extraction(Options, Text):
    model_config = _example(text="I have had chest pain since Monday, but no fever.", top=5)


def _as_record(item: object) -> object:
    return {"text": item} if isinstance(item, str) else item


class Batch(Options):
    model_config = _example(documents=["Is gout hereditary?", {"id": "2", "text": "Nyeri dada"}])

    documents: list[
        Annotated[Text, BeforeValidator(_as_record, json_schema_input_type=str | Text)]
    ] = Field(max_length=BATCH_DOCUMENTS, description="Texts, or objects as for /v1/extract.")


class Upload(Request):
    name: str = Field(
        "", max_length=255, description="The file's name: only a hint of its format, and a label."
    )
    text_column: list[str] = Field([], description="A table's columns of text.")
    id_column: str | None = Field(None, description="The column of identifiers.")


class Conversion(Options, Upload):
    format: FormatName = Field("jsonl", description="The format of the answer.")
    per_keyphrase: bool = Field(False, description="For tables: a row for each keyphrase.")
    progress: bool = Field(False, description="Answer with lines of progress, then the file.")


class Question(Request):
    question: str = Field(description="In English or Indonesian; at most 10,000 characters.")
    language: Language = AUTO


class QueryRequest(Question):
    model_config = _example(question="What helps after a heart attack?", syntax="pubmed")

    syntax: Literal["pubmed", "lucene"] = Field("pubmed", description="Who will read the query.")


class SearchRequest(Question):
    model_config = _example(question="high blood pressure", top=5)

    top: int = Field(10, ge=1, le=100, description="The most hits.")


class Keyphrase(BaseModel):
    text: str = Field(description="As its author wrote it.")
    score: float = Field(description="Higher is better.")
    spans: list[tuple[int, int]] = Field(description="Starts and ends, in code points.")
    abbreviation: str | None
    type: TypeName | None
    concept: results.Concept | None
    negated: bool = Field(description="Whether the text denies every occurrence.")


class Result(BaseModel):
    id: str | None
    language: str
    method: str
    keyphrases: list[Keyphrase] = Field(description="Best first.")
    error: str | None = Field(None, description="In a batch, why this document failed.")


class Results(BaseModel):
    results: list[Result] = Field(description="One for each document, in order.")


class Record(Text):
    error: str | None = Field(description="Why the record cannot be shown.")


class Preview(BaseModel):
    documents: list[Record] = Field(description="The first records.")
    total: int = Field(description="How many the file has.")
    warnings: Warnings


class Query(BaseModel):
    query: str
    warnings: Warnings


class Hit(BaseModel):
    rank: int
    id: str
    source: str = Field(description="The name of the file that was indexed, without its folder.")
    score: float
    snippet: str
    keyphrases: list[str] = Field(description="Those that matched.")
    text: str


class Hits(BaseModel):
    hits: list[Hit] = Field(description="Best first.")


class Method(BaseModel):
    name: str
    kind: Literal["ranker", "tagger"]
    languages: list[str]


class Methods(BaseModel):
    methods: list[Method]
    search: bool = Field(description="Whether the server has an archive.")
    file_bytes: int = Field(description="The largest file that it takes.")


class Health(BaseModel):
    status: Literal["ok"]


class Error(BaseModel):
    error: str = Field(description="The cause, in one line.")
