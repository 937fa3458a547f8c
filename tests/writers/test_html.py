import io
import pickle
import re

import html5lib
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import medkey
from medkey import Keyphrase, Result, UsageError
from medkey.writers.html import write_html

MARKUP = '"><script>alert(1)</script><img src=x></style>'


def page(*results):
    stream = io.BytesIO()
    write_html(results, stream)
    return stream.getvalue().decode()


def parsed(markup):
    return html5lib.parse(markup, namespaceHTMLElements=False)


def text_of(element):
    return "".join(element.itertext())


def highlighted(text):
    return medkey.extract(text, method="article", language="en").highlight()


def test_punctuation_stays_outside_the_marks():
    marked = highlighted("Is it migraine? My mother has migraine, too (migraine).")
    assert re.findall(">migraine</mark>(.)", marked) == ["?", ",", ")"]


def test_removing_the_marks_gives_the_input():
    text = "Take 0.5 mg colchicine.  Stop if a rash appears."
    assert "<mark" in highlighted(text)
    assert re.sub("</?mark[^>]*>", "", highlighted(text)) == text


def test_markup_in_a_text_is_shown_literally():
    text = "Anemia (Hb <8 g/dL & ferritin <b>low</b>) was frequent."
    body = parsed(highlighted(text)).find("body")
    assert text_of(body) == text
    assert {element.tag for element in body.iter()} == {"body", "mark"}


_TEXT = st.text(st.characters(min_codepoint=1, codec="utf-8"), max_size=12)
_SPANS = st.lists(st.tuples(st.integers(0, 28), st.integers(0, 28)), max_size=6)


@given(_TEXT, _TEXT, _SPANS)
@example("", "\n<a> &amp;\r\n😭", [(0, 5), (3, 9), (3, 4), (3, 9), (9, 11)])
def test_overlapping_spans_each_mark_exactly_their_characters(result, title, body, spans):
    record = result(*(Keyphrase("a", 1, (span,)) for span in spans), title=title, body=body)
    text = record.document.text
    shown = parsed(page(record)).find(".//div[@class='medkey-text']")
    assert text_of(shown) == text
    for rank, (start, end) in enumerate(spans, 1):
        pieces = shown.iterfind(f".//mark[@class='k{rank}']")
        assert "".join(map(text_of, pieces)) == text[start:end]


def test_nothing_of_a_record_becomes_markup_and_nothing_is_loaded(result):
    def report(text):
        phrase = Keyphrase(text, 0.5, ((0, 3),), text, ((text, 1.0),))
        return page(result(phrase, id=text, title=text, body=text), result(id=text, error=text))

    def shape(markup):
        return [(element.tag, sorted(element.attrib)) for element in parsed(markup).iter()]

    assert shape(report(MARKUP)) == shape(report("plain text"))
    assert not re.search(r"<script|<link|src=|href=|url\(|@import", report("plain text"))


def test_the_page_is_valid_and_accounts_for_every_record(result):
    markup = page(result("gout", title="Gout"), result(id="b"), result(id="c", error="broken"))
    root = html5lib.HTMLParser(strict=True, namespaceHTMLElements=False).parse(markup)
    assert [text_of(heading) for heading in root.iter("h2")] == ["Gout", "b", "c"]
    assert [text_of(note) for note in root.iter("p")] == ["No keyphrases.", "Failed. broken"]
    assert text_of(root.find(".//footer")).endswith("1 done, 1 empty, 1 failed")


def test_a_result_shows_itself_in_a_notebook_and_keeps_its_text_out_of_the_rest():
    found = medkey.extract("Warfarin raises bleeding risk, she said.", method="article")
    assert found.highlight() in pickle.loads(pickle.dumps(found))._repr_html_()
    assert "she said" not in f"{found!r}{found.to_dict()}"
    bare = Result(found.keyphrases, found.language, found.method)
    assert (bare, hash(bare)) == (found, hash(found))
    assert "Warfarin" in bare._repr_html_()
    with pytest.raises(UsageError, match="no document"):
        bare.highlight()
