import subprocess
import sys
from importlib import import_module

import pytest

import medkey


@pytest.mark.parametrize(
    ("extra", "library"),
    [("sklearn", "sklearn.base"), ("spacy", "spacy.language"), ("spark", "pyarrow")],
)
def test_a_missing_library_names_its_extra(extra, library, monkeypatch):
    monkeypatch.setitem(sys.modules, library, None)
    monkeypatch.delitem(sys.modules, f"medkey.integrations.{extra}", raising=False)
    with pytest.raises(ImportError, match=rf'pip install ".\[{extra}\]"') as caught:
        import_module(f"medkey.integrations.{extra}")
    assert isinstance(caught.value, medkey.MedkeyError)


def test_to_frame_names_its_extra_when_it_is_called(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    to_frame = medkey.to_frame
    with pytest.raises(medkey.MedkeyError, match=r'pip install ".\[pandas\]"'):
        to_frame([])


def test_importing_medkey_loads_no_integration():
    code = "import sys, medkey; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "medkey.extractor" in loaded
    assert not {"medkey.integrations", "pandas", "sklearn", "spacy", "pyspark"} & set(loaded)
