"""The entry point of the spaCy component "medkey".

spaCy imports this module for every pipeline, with or without that component, so it is kept light.
"""

from typing import Any

from medkey.integrations import needs

with needs("the pipeline component", "spacy", "spaCy"):
    from spacy.language import Language

_DEFAULTS = {
    "spans_key": "keyphrases",
    "method": "auto",
    "language": None,
    "top": None,
    "model": None,
    "explain": False,
    "settings": None,
    "type": None,
    "vocabulary": None,
    "only_vocabulary": False,
    "exclude": None,
}


@Language.factory("medkey", default_config=_DEFAULTS, assigns=["doc.spans", "span._.keyphrase"])
def make_medkey(
    nlp: Language,
    name: str,
    spans_key: str,
    method: str,
    language: str | None,
    top: int | None,
    model: str | None,
    explain: bool,
    settings: dict[str, Any] | None,
    type: str | list[str] | None,
    vocabulary: str | None,
    only_vocabulary: bool,
    exclude: str | list[str] | None,
) -> Any:
    """A KeyphraseSpans. The settings are the options of `Extractor`, and these.

    Args:
        spans_key: The group of ``doc.spans`` to fill.
        language: By default the pipeline's, and "auto" in a multilingual pipeline.
    """
    from medkey.integrations.spans import KeyphraseSpans, pipeline_language

    return KeyphraseSpans(
        name,
        spans_key,
        method=method,
        language=pipeline_language(nlp) if language is None else language,
        top=top,
        model=model,
        explain=explain,
        settings=settings,
        type=type,
        vocabulary=vocabulary,
        only_vocabulary=only_vocabulary,
        exclude=exclude,
    )
