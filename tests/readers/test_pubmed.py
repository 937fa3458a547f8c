import gzip
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from medkey import InputError
from medkey.documents import Citation

ARTICLE = """<PubmedArticle><MedlineCitation><PMID Version="1">{}</PMID><Article>
<Journal><JournalIssue><Volume>3</Volume><PubDate><Year>2019</Year><Month>2</Month></PubDate>
</JournalIssue><Title>Joints</Title></Journal><ArticleTitle>{}</ArticleTitle>
<Abstract><AbstractText Label="AIM">CO<sub>2</sub> &lt;8 in <i>E. coli</i>.</AbstractText>
<AbstractText Label="UNLABELLED">IL-1&beta;.</AbstractText>
<CopyrightInformation>Ours.</CopyrightInformation></Abstract>
<AuthorList><Author><LastName>Lee</LastName><ForeName>Kim</ForeName></Author></AuthorList>
</Article><KeywordList><Keyword>gout</Keyword></KeywordList></MedlineCitation>
<PubmedData><ArticleIdList><ArticleId IdType="doi">10.1000/x</ArticleId></ArticleIdList>
<ReferenceList><Reference><ArticleIdList><ArticleId IdType="doi">10.1000/cited</ArticleId>
</ArticleIdList></Reference></ReferenceList></PubmedData></PubmedArticle>"""
BOOK = """<PubmedBookArticle><BookDocument><PMID>2</PMID><Book><BookTitle>Reviews</BookTitle>
<PubDate><Year>1993</Year></PubDate></Book><ArticleTitle>Gout</ArticleTitle>
<Abstract><AbstractText>It hurts.</AbstractText></Abstract></BookDocument></PubmedBookArticle>"""


def export(*records, doctype=""):
    return f'<?xml version="1.0"?>{doctype}<PubmedArticleSet>{"".join(records)}</PubmedArticleSet>'


def test_articles_books_and_deletions(read):
    deleted = "<DeleteCitation><PMID>8</PMID><PMID>9</PMID></DeleteCitation>"
    data = gzip.compress(export(ARTICLE.format(1, "Gout"), BOOK, deleted).encode())
    with pytest.warns(UserWarning, match=r"lists as deleted \(2\)"):
        article, book = read("a.xml.gz", data)
    assert (article.id, article.title, article.year) == ("1", "Gout", 2019)
    assert (article.abstract, article.keyphrases) == ("AIM: CO2 <8 in E. coli. IL-1β.", ("gout",))
    assert article.citation == Citation(
        "JOUR", ("Lee, Kim",), "Joints", "3", "", "", "10.1000/x", "1"
    )
    assert (book.title, book.abstract, book.year) == ("Gout", "It hurts.", 1993)
    assert (book.citation.type, book.citation.journal) == ("CHAP", "Reviews")


@pytest.mark.parametrize("title", ["secret <i>", "secret & more", "&file;", "&many;"])
def test_a_broken_record_costs_no_other_and_no_entity_is_expanded(read, save, title):
    entities = f'<!ENTITY file SYSTEM "{save("a.txt", b"secret").as_uri()}"><!ENTITY many "&many;">'
    doctype = f"<!DOCTYPE PubmedArticleSet [{entities}]>"
    bad, good = read("a.xml", export(ARTICLE.format(1, title), BOOK, doctype=doctype))
    assert (bad.id, bad.text, good.title) == ("1", "", "Gout")
    assert bad.error.startswith("a.xml, record 1: ")
    assert "secret" not in bad.error


def test_a_file_that_is_cut_short_says_so(read):
    assert "cut short" in read("a.xml", export(BOOK, BOOK)[:-60])[1].error
    with pytest.raises(InputError, match="cut short"):
        read("a.xml", export(BOOK).removesuffix("</PubmedArticleSet>"))


@given(st.integers(1, 900), st.integers(1, 4), st.sampled_from(["utf-8", "utf-16"]))
def test_where_blocks_end_does_not_matter(read, size, count, encoding):
    data = export(*(ARTICLE.format(n, f"é{n}") for n in range(count))).encode(encoding)
    with patch("medkey.readers.decoding._BLOCK", size):
        assert [each.title for each in read("a.xml", data)] == [f"é{n}" for n in range(count)]
