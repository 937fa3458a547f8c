import io
from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from medkey.documents import Citation
from medkey.readers.bibtex import read_bibtex
from medkey.writers.bibtex import write_bibtex

LIBRARY = """% Mine
@string{j = "Joints"}
@article{a, title = {Gout}, journal = j, keywords = "diet; Urate", note = {kept}}
@book{b,
  title = {Asthma},
}
@misc{broken, title = {Eczema
@misc{c,}
@comment{jabref-meta: groups}
"""


def written(*results):
    stream = io.BytesIO()
    write_bibtex(results, stream)
    return stream.getvalue().decode()


def read(text):
    return list(read_bibtex(io.BytesIO(text.encode()), "a.bib"))


def keyworded(result, text, *phrases):
    return written(
        *(replace(result(*() if each.error else phrases), document=each) for each in read(text))
    )


def test_a_library_gains_keywords_and_loses_nothing(result):
    added = "keywords = {urate, H\\&E}"
    expected = (
        LIBRARY.replace('"diet; Urate"', "{diet; Urate; H\\&E}")
        .replace("{Asthma},", f"{{Asthma}},\n  {added},")
        .replace("{c,}", f"{{c,\n  {added}}}")
    )
    assert keyworded(result, LIBRARY, "urate", "H&E") == expected


def test_a_second_run_adds_nothing(result):
    once = keyworded(result, LIBRARY, "1,25-dihydroxyvitamin D", "5% {")
    assert keyworded(result, once, "1,25-dihydroxyvitamin D", "5% {") == once


def test_another_document_becomes_an_entry(result):
    citation = Citation("CHAP", ("Tan AB", "Lee, K"), "Joints", pages="508-14", doi="10.1000/a_b")
    (entry,) = read(written(result("urate", id="a b", title="5% Gout", citation=citation)))
    assert (entry.id, entry.title, entry.keyphrases) == ("a-b-1", "5% Gout", ("urate",))
    assert entry.citation == citation._replace(authors=("Tan, A.B.", "Lee, K"), pages="508-514")


@given(st.text('a {}\\"@%,=\n', max_size=30))
def test_no_text_can_break_or_forge_an_entry(result, text):
    citation = Citation(authors=(text,), url=text)
    made = result(f"a{text}", id=text, title=f"a{text}", citation=citation)
    assert [entry.error for entry in read(written(made, made))] == [None, None]


def test_names_and_keywords_with_separators_stay_whole(result):
    authors = ("Food and Drug Administration", "Heart, Lung, Blood, Sleep Group", "Lee, K")
    keywords = ("Child, Preschool", "diet")
    made = result("urate", title="Gout", citation=Citation(authors=authors))
    made = replace(made, document=replace(made.document, keyphrases=keywords))
    (entry,) = read(text := written(made))
    assert "{Heart, Lung, Blood, Sleep Group} and Lee, K" in text
    assert (entry.citation.authors, entry.keyphrases) == (authors, (*keywords, "urate"))


def test_a_closing_comment_does_not_swallow_the_next_files_entry(result):
    both = read("@book{a, title = {Gout}} % end") + read("@book{b, title = {Asthma}}")
    text = written(*(replace(result(), document=each) for each in both))
    assert [entry.id for entry in read(text)] == ["a", "b"]
