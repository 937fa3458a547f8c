import gzip
import io
import json
from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from medkey.errors import InputError
from medkey.readers.jats import read_jats

DOCTYPE = '<!DOCTYPE article PUBLIC "-//NLM//DTD JATS//EN" "JATS-archivearticle1.dtd">'


def article(meta="", body="", after=""):
    front = f"<front><article-meta>{meta}</article-meta></front>"
    return f"<article>{front}<body>{body}</body>{after}</article>"


def read_all(xml):
    return list(read_jats(io.BytesIO(xml.encode()), "a.xml"))


def read(xml):
    (document,) = read_all(xml)
    return document


def test_parts_of_an_article():
    document = read(
        article(
            meta="""
            <title-group><article-title>Gout and <italic>uric acid</italic></article-title>
              <subtitle>A trial</subtitle></title-group>
            <abstract abstract-type="graphical"><p>A picture.</p></abstract>
            <abstract><title>Abstract</title>
              <sec><title>Background:</title><p>Gout hurts.</p></sec>
              <sec><title>Results</title><p>Flares fell.</p><p>Pain eased.</p></sec></abstract>
            <kwd-group><title>Keywords</title><kwd>gout</kwd><kwd>CO<sub>2</sub></kwd></kwd-group>
            <kwd-group><kwd>gout</kwd></kwd-group>""",
            body="""
            <sec><label>1.</label><title>Methods</title><p>We gave
              <list><list-item><p>colchicine</p></list-item></list> daily.</p>
              <table-wrap><caption><p>Doses</p></caption></table-wrap>
              <fig><caption><p>Flow</p></caption></fig>
              <p>Keywords: gout</p>
              <p>It <!-- note -->worked<inline-formula>x=1</inline-formula>.</p></sec>""",
            after="""<back><ref-list><ref>A. Author</ref></ref-list></back>
            <sub-article><body><p>A review.</p></body></sub-article>""",
        )
    )
    assert document.title == "Gout and uric acid: A trial"
    assert document.abstract == "Background: Gout hurts. Results: Flares fell. Pain eased."
    assert document.body == "Methods\n\nWe gave\n\ncolchicine\n\ndaily.\n\nIt worked."
    assert document.keyphrases == ("gout", "CO2")
    assert (document.id, document.origin) == (None, "a.xml")


@pytest.mark.parametrize(
    ("marked", "plain"),
    [
        ("Gout [{1}] hurts.", "Gout hurts."),
        ("Gout hurts ({1}, {2}–{5}).", "Gout hurts."),
        ("Gout hurts.<sup>{1},{2a}</sup> Rest.", "Gout hurts. Rest."),
        ("Gout hurts.{4 }Rest.", "Gout hurts. Rest."),
        ("Gout hurts {[3]}.", "Gout hurts."),
        ("Gout hurts (Author, {2019}).", "Gout hurts (Author, 2019)."),
        ("As {Author et al.} found.", "As Author et al. found."),
    ],
)
def test_only_numbered_citations_are_left_out(marked, plain):
    marked = marked.replace("{", '<xref ref-type="bibr">').replace("}", "</xref>")
    assert read(article(body=f"<p>{marked}</p>")).body == plain


@pytest.mark.parametrize(
    ("ids", "expected"),
    [
        ({"doi": "10.1/x", "pmid": "7", "pmc": "12"}, "PMC12"),
        ({"pmcid": "PMC12"}, "PMC12"),
        ({"doi": "10.1/x", "pmid": "7"}, "7"),
        ({"publisher-id": "a", "doi": "10.1/x"}, "10.1/x"),
    ],
)
def test_identifier(ids, expected):
    meta = "".join(f'<article-id pub-id-type="{k}">{v}</article-id>' for k, v in ids.items())
    assert read(article(meta)).id == expected


def test_a_summary_is_the_abstract_only_when_there_is_no_other():
    summary = '<abstract abstract-type="summary"><p>Lay.</p></abstract>'
    assert read(article(summary)).abstract == "Lay."
    assert read(article(summary + "<abstract><p>Main.</p></abstract>")).abstract == "Main."


@pytest.mark.parametrize(
    ("doctype", "encoding"), [("", "utf-8"), (DOCTYPE, "utf-8"), (DOCTYPE, "utf-16")]
)
def test_named_entities_need_no_dtd(doctype, encoding):
    xml = doctype + article(body="<p>TNF-&alpha; &lt;5&nbsp;&micro;g &#x3b2;</p>" * 9000)
    (document,) = read_jats(io.BytesIO(xml.encode(encoding)), "a.xml")
    assert document.body.split("\n\n") == ["TNF-α <5 µg β"] * 9000


def test_namespaced_article():
    xml = article(body="<p>Gout.</p>").replace("<article>", '<article xmlns="urn:jats">')
    assert read(xml).body == "Gout."


def test_external_entities_are_not_read(tmp_path):
    other = tmp_path / "other.txt"
    other.write_text("outside")
    doctype = f'<!DOCTYPE article [<!ENTITY x SYSTEM "{other.as_uri()}">]>'
    assert read(doctype + article(body="<p>Gout&x;.</p>")).body == "Gout."


def test_nested_entities_are_refused():
    levels = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    doctype = f'<!DOCTYPE article [<!ENTITY e0 "gout">{levels}]>'
    with pytest.raises(InputError, match=r"a\.xml: the XML's entities expand without limit"):
        read(doctype + article(body="<p>&e10;</p>"))


def test_an_article_set_streams():
    articles = "".join(article(body=f"<p>Gout {n}.</p>") for n in range(5000))
    stream = io.BytesIO(f"<pmc-articleset>{articles}</pmc-articleset>".encode())
    documents = read_jats(stream, "set.xml")
    assert next(documents).origin == "set.xml, article 1"
    assert stream.tell() < len(articles) / 2
    assert [each.body for each in documents] == [f"Gout {n}." for n in range(1, 5000)]


def test_articles_before_a_break_are_kept():
    xml = f"<pmc-articleset>{article(body='<p>Gout.</p>')}\n<article><secret></article>"
    documents = read_jats(io.BytesIO(xml.encode()), "a.xml")
    assert next(documents).body == "Gout."
    with pytest.raises(InputError, match=r"^a\.xml: the XML is broken or cut short at line 2$"):
        next(documents)


def test_gzip_stream():
    packed = gzip.compress(article(body="<p>Gout.</p>").encode())
    with gzip.open(io.BytesIO(packed)) as stream:
        assert [each.body for each in read_jats(stream, "a.xml.gz")] == ["Gout."]


@pytest.mark.parametrize("xml", ["<notes/>", "<html><article><p>Gout.</p></article></html>"])
def test_other_xml_is_refused(xml):
    with pytest.raises(InputError, match=r"a\.xml: this XML is not JATS"):
        read_all(xml)


@given(st.lists(st.text(st.characters(categories=["L", "N", "P", "S", "Zs"])), max_size=6))
def test_inline_markup_changes_nothing(pieces):
    marked = "".join(f"<bold>{escape(piece)}</bold>" for piece in pieces)
    assert read(article(body=f"<p>{marked}</p>")).body == " ".join("".join(pieces).split())


def test_real_articles(shared):
    folder = shared / "data/files/pdf"
    for entry in json.loads((folder / "manifest.json").read_text(encoding="utf-8")):
        with (folder / entry["jats"]).open("rb") as stream:
            (document,) = read_jats(stream, entry["jats"])
        assert document.id == entry["jats"].removesuffix(".xml")
        assert document.title.startswith(" ".join(entry["title"].split()))
        assert set(document.keyphrases) == {" ".join(k.split()) for k in entry["keyphrases"]}
        assert len(document.abstract) > 500


@pytest.mark.parametrize("wrapper", ["<ref-list>{0}<ref-list>{0}</ref-list></ref-list>", "{0}"])
def test_skipping_references_costs_no_article_or_line(wrapper):
    references = wrapper.format('<ref id="a">\n<note>Lee</note></ref>' * 1500)
    xml = "<pmc-articleset>" + article(body="<p>Gout</p>", after=f"<back>{references}</back>") * 3
    assert [each.body for each in read_all(xml + "</pmc-articleset>")] == ["Gout"] * 3
    with pytest.raises(InputError, match=f"at line {len(xml.splitlines())}$"):
        read_all(xml + "</wrong>")


def test_a_notice_in_an_abstract_is_left_out():
    meta = "<abstract><p>Gout hurts.</p><p>© 2020 A Press.</p></abstract>"
    assert read(article(meta)).abstract == "Gout hurts."
