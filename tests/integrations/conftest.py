import shutil
from types import SimpleNamespace

import pytest

from medkey import storage


@pytest.fixture(scope="session")
def texts():
    return [
        "Dok, sudah 3 hari saya nyeri dada tapi tidak demam.",
        "Multiple myeloma (MM) damages bone. MM often relapses after chemotherapy.",
        "I have had chest pain since Monday 😭, but no fever. Could it be pneumonia?",
        "Warfarin raises bleeding risk in atrial fibrillation.",
    ]


@pytest.fixture(scope="session")
def french():
    return "Le patient souffre d'une douleur dans la poitrine depuis trois jours et il ne dort pas."


@pytest.fixture
def own(tmp_path):
    """Options that name every kind of file of the user's, and a way to take the files away."""
    folder = tmp_path / "own"
    model = storage.open_model(storage.bundled("hybrid", "en"))
    (folder / "model").mkdir(parents=True)
    for path in (model.folder / storage.MANIFEST, *map(model.path, model.files)):
        shutil.copy(path, folder / "model")
    (folder / "terms.csv").write_text("id,name\nOWN:1,bleeding risk\n")
    (folder / "unwanted.txt").write_text("warfarin\n")
    (folder / "glossary.txt").write_text("atrial fibrillation\n")
    options = {
        "model": str(folder / "model"),
        "vocabulary": str(folder / "terms.csv"),
        "exclude": ["bone", str(folder / "unwanted.txt")],
        "settings": {"glossary": str(folder / "glossary.txt")},
    }
    return SimpleNamespace(options=options, remove=lambda: shutil.rmtree(folder))
