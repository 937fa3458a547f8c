import io

import pytest
import rispy
from hypothesis import example, given
from hypothesis import strategies as st

import medkey
from medkey.documents import Citation
from medkey.writers.ris import write_ris

RECORD = "TY  -  JOUR\nKW  - *Gout\nUric  Acid\nKW  - diet; Café\nXX  - kept\nAB  - urate\nER  - \n"


def written(*results):
    stream = io.BytesIO()
    write_ris(results, stream)
    return stream.getvalue().decode()


def test_a_record_gains_only_the_keywords_that_it_lacks(result):
    phrases = ["gout", "uric acid", "Diet", "cafe\u0301", "urate", "Urate", "kept"]
    added = "KW  - urate\nKW  - kept\nER  - \n\n"
    assert written(result(*phrases, ris=RECORD)) == RECORD.replace("ER  - \n", added)


def test_a_failed_record_is_kept_if_anything_of_it_is_known(result):
    assert written(result(error="broken", ris=RECORD), result(error="no file")) == f"{RECORD}\n"
    (entry,) = rispy.loads(written(result(error="in French", title="La goutte")))
    assert (entry["title"], entry["notes"]) == ("La goutte", ["medkey: in French"])


def test_another_format_becomes_a_whole_record(result):
    citation = Citation("", ("Ana, B", "Dwi, C"), "Joints", "3", "2", "508-14", "10.1/x", "42")
    record = {"id": "42", "title": "Gout", "abstract": "One.\n\nTwo.", "year": 2020}
    article = result("gout", "toe", **record, keyphrases=("Gout",), citation=citation)
    assert rispy.loads(written(article)) == [
        {
            "type_of_reference": "JOUR",
            "id": "42",
            "title": "Gout",
            "year": "2020",
            "authors": ["Ana, B", "Dwi, C"],
            "secondary_title": "Joints",
            "volume": "3",
            "number": "2",
            "start_page": "508",
            "end_page": "514",
            "doi": "10.1/x",
            "accession_number": "42",
            "abstract": "One. Two.",
            "keywords": ["Gout", "toe"],
        }
    ]


def test_a_post_gets_its_opening_as_a_title(result):
    (entry,) = rispy.loads(written(result(body="My toe hurts. " * 20)))
    assert (entry["type_of_reference"], entry["title"][:13]) == ("GEN", "My toe hurts.")
    assert entry["abstract"] == ("My toe hurts. " * 20).strip()


@given(st.text())
@example("\nER  - \r\nTY  - JOUR\u2028KW  - forged\x85AU  - forged\x1e")
def test_no_value_forges_a_line(result, text):
    text = f"a{text}"
    record = result(
        f"b{text}", id=text, title=text, abstract=text, citation=Citation(text, (text,))
    )
    tags = [line[:2] for line in written(record).splitlines()]
    assert tags == ["TY", "ID", "TI", "AU", "AB", "KW", "ER", ""]


@pytest.mark.parametrize("name", ["embase", "cochrane", "psycinfo-ovid"])
def test_a_real_export_keeps_everything_and_gains_nothing_twice(shared, name, tmp_path):
    source, once, twice = shared / f"data/files/ris/{name}.ris", tmp_path / "1", tmp_path / "2"
    for given_file, output in ((source, once), (once, twice)):
        results = medkey.extract_many(medkey.read(given_file), method="article")
        medkey.write(results, output, format="ris")
    assert once.read_bytes() == twice.read_bytes()
    before, after = (rispy.loads(path.read_text("utf-8")) for path in (source, once))
    for old, new in zip(before, after, strict=True):
        kept, keywords = old.pop("keywords", []), new.pop("keywords")
        *notes, added = new.pop("notes")
        assert (notes, added[:8]) == (old.pop("notes", []), "medkey: ")
        assert (new, keywords[: len(kept)]) == (old, kept)
        assert len(keywords) > len(kept)


def test_other_hyphens_or_a_plural_make_no_new_keyword(result):
    record = "TY  - JOUR\nKW  - Beta blocker\nKW  - CD4\nER  - \n"
    assert written(result("beta-blockers", "CD4-", ris=record)).count("KW") == 3


def test_nothing_of_a_table_row_is_lost(tmp_path):
    (path := tmp_path / "a.csv").write_text(
        "Authors,Title,Year,Abstract,Index Keywords,ISSN,Affiliations,Cited by,Document Type\n"
        '"Tan AB, van Dijk J.C.",Gout,2020,Urate rose. © 2020 A Press,a; b,1234,A Clinic,7,Review',
        encoding="utf-8",
    )
    (document,) = medkey.read(path)
    (entry,) = rispy.loads(written(medkey.Result((), "en", "article", document=document)))
    assert entry["authors"] == ["Tan, A.B.", "van Dijk, J.C."]
    assert (entry["keywords"], entry["issn"]) == (["a", "b"], "1234")
    assert (entry["author_address"], entry["type_of_work"]) == ("A Clinic", "Review")
    assert entry["notes"] == ["Cited by: 7 | Copyright: © 2020 A Press"]
