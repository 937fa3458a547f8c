import gzip
import json

import numpy as np
import pytest

from medkey import UsageError, storage
from medkey.training import learners
from medkey.training.rebuild import rebuild
from medkey.training.trained import quiet

PUBLISHED = ["hybrid", "kpminer", "kea", "rake"]


@pytest.fixture
def data(tmp_path):
    for name, size in (("train", 12), ("dev", 3)):
        records = ({"title": f"Gout of joint{n}", "keyphrases": ["gout"]} for n in range(size))
        packed = gzip.compress("\n".join(map(json.dumps, records)).encode())
        for kind in ("abstracts", "fulltext"):
            (tmp_path / f"{kind}-{name}.jsonl.gz").write_bytes(packed)
    (tmp_path / "SOURCES.md").write_text(
        "| clinic/full | MIT | 0 | 1,200 | 80% |\n| clinic/short | not stated | 15 | 0 | 60% |\n"
    )
    return tmp_path


def test_models_come_from_train_and_scores_from_dev(data):
    rebuild(data, PUBLISHED, quiet, usage=data, to=data / "models")
    models = [storage.open_model(data / "models" / f"{method}-en") for method in PUBLISHED]
    assert [model.parameters.get("documents") for model in models] == [12, 12, 12, None]
    card = (data / "models" / "kea-en" / "README.md").read_text("utf-8")
    assert "| clinic/full | MIT |" in card
    assert "clinic/short" not in card
    assert "| `fulltext-dev` | 3 | 1.000 | 0.333 |" in card
    assert len(np.load(data / "usage.npy")) > 0
    assert len(np.load(data / "pieces.npy")) > 0


def test_what_is_missing_is_named_before_the_work(data, monkeypatch):
    monkeypatch.setattr(learners, "check_extra", lambda: None)
    with pytest.raises(UsageError, match="article needs --mesh"):
        rebuild(data, ["kea", "article"], quiet, to=data / "models")
    (data / "fulltext-dev.jsonl.gz").unlink()
    with pytest.raises(UsageError, match=r"fulltext-dev\.jsonl\.gz is missing"):
        rebuild(data, ["kea"], quiet, to=data / "models")
    assert not (data / "models").exists()
