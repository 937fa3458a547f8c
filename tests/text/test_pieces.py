"""The prepared table of common pieces, and the hashes that it is keyed by."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from medkey.text.hashing import RunHasher, hash_singly, hash_word
from medkey.text.language import load_language
from medkey.text.pieces import COMMON_FILE, Pieces
from medkey.text.tokens import split

ROOT = Path(__file__).resolve().parents[2]


@pytest.mark.parametrize("code", ["en", "id"])
def test_the_prepared_table_is_up_to_date(code):
    language = load_language(code)
    files = [
        *ROOT.glob("docs/**/*.md"),
        *ROOT.glob("tests/text/*.py"),
        *language.folder.glob("*.toml"),
    ]
    prose = "\n".join(file.read_text("utf-8") for file in files)
    text = f"\n{prose}\n{prose.upper()}\n{prose.title()}\n"
    bounds, keys = split(text)
    assert np.isin(np.load(language.folder / COMMON_FILE)["key"], keys).sum() > 1000
    prepared = Pieces(language).describe(text, bounds, keys)
    fresh = Pieces(language, prepared=False).describe(text, bounds, keys)
    stale = sorted({text[bounds[at] : bounds[at + 1]] for at in (prepared != fresh).nonzero()[0]})
    assert not stale, (
        f"{COMMON_FILE} describes these pieces as the code no longer does. Rebuild it, and then the"
        " models, with `python -m medkey.training.rebuild DATA_FOLDER --usage`"
    )


def test_a_word_keeps_the_hash_that_models_hold():
    assert hash_word("asthma") == 0x5DA310B96F9E5B80


@given(*[st.lists(st.integers(1, 2**64 - 1), min_size=1, max_size=9)] * 2)
def test_a_run_has_one_hash_wherever_it_stands(before, run):
    values = np.array(before + run, np.uint64)
    moved = RunHasher(values).between(np.array([len(before), len(values)]))
    assert moved == RunHasher(values[len(before) :]).between(np.array([0, len(run)]))
    assert (RunHasher(values).between(np.arange(len(values) + 1)) == hash_singly(values)).all()
