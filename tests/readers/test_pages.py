import html

import pytest
from hypothesis import given
from hypothesis import strategies as st

from medkey import Document

PAGE = """<!DOCTYPE html><html><head><title>Gout | Site</title><script>var a</script>
<meta name="citation_date" content="2020/03/04"><meta name="citation_doi" content="10.1000/x">
</head><body><header><h1>Site</h1></header><nav>Home</nav><div class="cookie-bar">Accept</div>
<div class="has-sidebar"><h1>Gout in <i>the</i> young</h1><p>Kim Lee</p>
<div class="abstract"><h3>Aim</h3><p>To lower CO<sub>2</sub>.</p></div>
<p><b>Keywords:</b> gout; urate</p><h2>Joints</h2>
<p>Urate rises with age in most adults [<a href="#r1">1</a>,<a href="#r2">2</a>].<br>Hb &lt;8.</p>
<figure>A toe</figure><table><tr><td>42</td></tr></table><p hidden>Log in</p>
<ul><li><a href="/next">Next article</a></li></ul><p>© 2020 A Press</p>
<h2>References</h2><ol><li>Lee K. Gout.</li></ol></div><footer>Contact</footer></body></html>"""


def test_a_page(read):
    (document,) = read("a.html", PAGE)
    body = "Joints\n\nUrate rises with age in most adults.\n\nHb <8."
    assert document == Document(
        "10.1000/x", "Gout in the young", "Aim: To lower CO2.", body, ("gout", "urate")
    )
    assert document.year == 2020


def test_a_page_that_is_laid_out_in_a_table(read):
    (document,) = read("a.htm", "<table><tr><td>My toe hurts.<br>It is red.</td></tr></table>")
    assert document.text == "My toe hurts.\n\nIt is red."


@given(st.lists(st.text('ab<>&"é ', max_size=9).map(lambda text: f"x{text}."), max_size=5))
def test_written_paragraphs_are_read_back(read, texts):
    (document,) = read("a.html", "".join(f"<div><p>{html.escape(text)}</div>" for text in texts))
    assert document.body == "\n\n".join(" ".join(text.split()) for text in texts)


@pytest.mark.parametrize(
    "front",
    [
        "# Gout\n\nKim Lee\n\n## Abstract\n\nIt *hurts*.\n\n**Keywords:** gout, urate\n",
        "Gout\n====\n\n**Abstract**\n\nIt hurts. Keywords: gout, urate.\n",
        "Title: Gout\n\nAbstract: It hurts.\n\nKeywords\n\ngout; urate\n",
        '---\ntitle: "Gout"\nabstract: |\n  It\n  hurts.\nkeywords:\n  - gout\n  - urate\n---\n',
    ],
)
def test_markdown(read, front):
    rest = "## Introduction\n\nHb <8 and [urate](http://a.example) >10.\n\n```\ncode\n```\n"
    (document,) = read("a.md", f"{front}\n{rest}\n## Funding\n\nNone.\n\n## References\n\n1. Lee\n")
    body = "Introduction\n\nHb <8 and urate >10."
    assert document == Document("a.md", "Gout", "It hurts.", body, ("gout", "urate"))


def test_a_structured_abstract_ends_where_the_article_begins(read):
    parts = [
        "# Gout",
        "## Abstract",
        "### Background",
        "A.",
        "### Results",
        "B.",
        "## Background",
        "C.",
    ]
    (document,) = read("a.md", "\n\n".join(parts))
    assert (document.abstract, document.body) == ("Background: A. Results: B.", "Background\n\nC.")


def test_a_note_that_is_no_article_loses_nothing(read):
    lines = ["Visit", "Chest pain", "Seen at the Hospital for a cough", "Summary", "Likely angina."]
    (document,) = read("a.md", "\n\n".join(lines))
    assert set(document.text.split("\n\n")) == set(lines) - {"Summary"}


@pytest.mark.parametrize("items", ["<li>Lee</li>", "<li>Lee<ol><li>PubMed</li></ol></li>"])
def test_what_follows_the_references_is_read(read, items):
    references = f'<h2>References</h2><div class="ref-list"><ol>{items}</ol></div>'
    (document,) = read("a.html", f"<h1>Gout</h1><p>It hurts.</p>{references}<h2>Doses</h2><p>Two.")
    assert document.body == "It hurts.\n\nDoses\n\nTwo."
