import gzip
import json

import numpy as np
import pytest

from medkey import UsageError, storage
from medkey.text.hashing import hash_word
from medkey.text.language import COUNT_BITS
from medkey.training import learners
from medkey.training.rebuild import rebuild
from medkey.training.trained import quiet

PUBLISHED = ["hybrid", "kpminer", "kea", "rake"]


def write(folder, name, records):
    packed = gzip.compress("\n".join(map(json.dumps, records)).encode())
    (folder / f"{name}.jsonl.gz").write_bytes(packed)


@pytest.fixture
def data(tmp_path):
    articles = tmp_path / "articles"
    articles.mkdir()
    for name, size in (("train", 12), ("dev", 3)):
        records = [{"title": f"Gout of joint{n}", "keyphrases": ["gout"]} for n in range(size)]
        for kind in ("abstracts", "fulltext"):
            write(articles, f"{kind}-{name}", records)
    (articles / "SOURCES.md").write_text(
        "| clinic/full | MIT | 0 | 1,200 | 80% |\n| clinic/short | not stated | 15 | 0 | 60% |\n"
    )
    return tmp_path


def test_models_come_from_train_and_scores_from_dev(data):
    rebuild(data, PUBLISHED, ["en"], quiet, usage=data, to=data / "models")
    models = [storage.open_model(data / "models" / f"{method}-en") for method in PUBLISHED]
    assert [model.parameters.get("documents") for model in models] == [12, 12, 12, None]
    card = (data / "models" / "kea-en" / "README.md").read_text("utf-8")
    assert "| clinic/full | MIT |" in card
    assert "clinic/short" not in card
    assert "| `fulltext-dev` | 3 | 1.000 | 0.333 |" in card
    assert len(np.load(data / "en" / "usage.npy")) > 0
    assert len(np.load(data / "en" / "pieces.npy")) > 0


def test_indonesian_is_counted_without_copies_of_the_dev_posts(tmp_path):
    folder = tmp_path / "indonesian"
    folder.mkdir()
    (folder / "SOURCES.md").touch()
    dev = {"text": "lutut kiri ngilu setiap naik tangga", "keyphrases": ["ngilu"]}
    write(folder, "posts", [dev, {"text": "batuk kering", "answer": "minum air hangat"}] * 3)
    write(folder, "health-articles", [{"text": "obat batuk"}])
    for name in ("chqa-dev", "chqa-train", "abstracts"):
        write(folder, name, [dev])
    rebuild(tmp_path, PUBLISHED, ["id"], quiet, usage=tmp_path, to=tmp_path / "models")
    assert [model.name for model in (tmp_path / "models").iterdir()] == ["rake-id"]
    counted = set((np.load(tmp_path / "id" / "usage.npy") >> COUNT_BITS).tolist())
    known = [hash_word(w) >> COUNT_BITS in counted for w in ("batuk kering", "hangat", "ngilu")]
    assert known == [True, True, False]


def test_what_is_missing_is_named_before_the_work(data, monkeypatch):
    monkeypatch.setattr(learners, "check_extra", lambda *_: None)
    with pytest.raises(UsageError, match="article needs --mesh"):
        rebuild(data, ["kea", "article"], ["en"], quiet, to=data / "models")
    (data / "articles" / "fulltext-dev.jsonl.gz").unlink()
    with pytest.raises(UsageError, match=r"fulltext-dev\.jsonl\.gz is missing"):
        rebuild(data, ["kea"], ["en"], quiet, to=data / "models")
    assert not (data / "models").exists()
