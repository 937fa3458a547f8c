import pytest

from medkey import Archive, Document

POSTS = {
    "infarct": "My father had a myocardial infarction last year and takes aspirin.",
    "panic": "I had a panic attack on the bus.",
    "tensi": "Ibu saya menderita hipertensi dan sering pusing.",
    "fever": "My son has a fever and a rash.",
    "cough": "What is the best syrup for a dry cough?",
    "night": "A dry cough keeps me awake, and the syrup does nothing.",
    "sugar": "Metformin gave me hyperglycemia, I think.",
}


@pytest.fixture
def folder(tmp_path):
    pytest.importorskip("tantivy", reason="needs the search extra")
    return tmp_path / "archive"


@pytest.fixture
def archive(folder):
    """Holds POSTS."""
    made = Archive(folder)
    made.add(Document(name, body=text) for name, text in POSTS.items())
    return made


@pytest.fixture
def found(archive):
    """Gives the ids of a question's hits."""
    return lambda question, **options: [hit.id for hit in archive.search(question, **options)]
