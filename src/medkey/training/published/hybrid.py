"""Training `hybrid`: the frequencies of a corpus's words, and a glossary."""

from collections.abc import Sequence

from medkey.documents import Document
from medkey.ranking.glossary import Glossary
from medkey.training.published.frequencies import learn_words
from medkey.training.trained import Progress, Trained


def learn(
    documents: Sequence[Document],
    progress: Progress,
    glossary: Glossary | None = None,
    language: str = "en",
) -> Trained:
    """A model with this glossary, or else with that of the documents' keywords."""
    if glossary is None:
        phrases = [phrase for document in documents for phrase in document.keyphrases]
        glossary = Glossary.of(phrases, language)
    corpus = learn_words(documents, progress, language)
    return Trained(
        corpus.parameters,
        {**corpus.data, "glossary": glossary.keys, "weights": glossary.weights},
        f"{corpus.summary}\n- A glossary: the hashes and weights of {len(glossary.keys):,} keywords"
        " and sub-phrases.",
    )
