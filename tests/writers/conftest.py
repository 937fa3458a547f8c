import pytest

from medkey import Document, Keyphrase, Result


@pytest.fixture(scope="session")
def result():
    """Makes the Result of a Document with these attributes, whose keyphrases are `phrases`."""

    def make(*phrases, **attributes):
        document = Document(**attributes)
        found = [Keyphrase(p, 0.5, ((0, 4),)) if isinstance(p, str) else p for p in phrases]
        return Result(tuple(found), "en", "article", document.id, document.error, document)

    return make
