"""Queries, read back by parsers that share no code with medkey."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from medkey import InputError, Keyphrase, UsageError, build_query
from medkey.search import question

HOSTILE = st.lists(
    st.sampled_from(
        [
            *"\"\\()[]{}*?:^~!&|#/+-'\n\0“＂",
            " AND ",
            " OR ",
            " NOT ",
            "title:",
            "[au]",
            " gout ",
            "x",
        ]
    )
    | st.characters(),
    max_size=12,
).map("".join)

_PUBMED_TERM = re.compile(
    r'"([^"*\[\]()#&|:\n ][^"*\[\]()#&|:\n]*)"\[(MeSH Terms|Supplementary Concept|Title/Abstract)\]'
)


def pubmed(query):
    """A tree of (operator, children) and (phrase, field).

    The grammar is the unambiguous core of PubMed's: quoted phrases without wildcards, each with a
    field tag, and operators in capitals, never mixed without brackets, as it reads left to right.
    """

    def group(at):
        children, operators = [], set()
        while True:
            if query[at] == "(":
                child, at = group(at + 1)
                assert query[at] == ")"
                at += 1
            else:
                term = _PUBMED_TERM.match(query, at)
                child, at = term.groups(), term.end()
            children.append(child)
            if not (operator := re.compile(" (AND|OR) ").match(query, at)):
                assert len(operators) <= 1
                return (operators.pop(), children) if operators else child, at
            operators.add(operator[1])
            at = operator.end()

    tree, end = group(0)
    assert end == len(query)
    return tree


def lucene(query):
    """The boost of each phrase. Nothing but phrases, brackets, OR and boosts may occur."""
    parser = pytest.importorskip("luqum.parser").parser

    def phrases(node, boost):
        kind = type(node).__name__
        assert kind in ("OrOperation", "Group", "Boost", "Phrase")
        if kind == "Phrase":
            yield node.value[1:-1], boost
        for child in node.children:
            yield from phrases(child, float(node.force) if kind == "Boost" else boost)

    return dict(phrases(parser.parse(query), 1))


@pytest.fixture
def keyphrases(monkeypatch):
    """Fixes a question's keyphrases, best first, whatever the bundled model would find."""

    def fix(*phrases):
        def extract(text, **_):
            spans = [(text.index(each), text.index(each) + len(each)) for each in phrases]
            return [Keyphrase(text[slice(*s)], 0.9 - n / 10, (s,)) for n, s in enumerate(spans)]

        monkeypatch.setattr(question, "extract", extract)

    return fix


def test_lucene_weights_the_focus_most_and_adds_synonyms(keyphrases):
    keyphrases("heart attack", "aspirin")
    boosts = lucene(build_query("Does aspirin prevent a heart attack?", "lucene"))
    assert boosts["myocardial infarction"] == boosts["heart attack"] > boosts["aspirin"]
    assert boosts["aspirin"] > boosts["prevent"] == 1
    assert "does" not in boosts


def test_pubmed_requires_the_focus_and_any_other_keyphrase(keyphrases):
    keyphrases("heart attack", "zorblax", "quibbex")
    operator, (focus, others) = pubmed(build_query("Is zorblax or quibbex for a heart attack?"))
    assert (operator, focus[0]) == ("AND", "OR")
    assert ("myocardial infarction", "MeSH Terms") in focus[1]
    assert ("heart attack", "Title/Abstract") in focus[1]
    assert others == ("OR", [("zorblax", "Title/Abstract"), ("quibbex", "Title/Abstract")])


@pytest.mark.parametrize("syntax", ["pubmed", "lucene"])
@pytest.mark.parametrize(
    "text", ["I have a cough but no fever. Why?", "Dok, saya batuk tapi tidak demam. Kenapa ya?"]
)
def test_what_is_denied_is_not_asked_for(text, syntax):
    query = build_query(text, syntax)
    assert '"cough"' in query
    assert not re.search("fever|demam|pyrexia", query)


def test_an_indonesian_question_asks_pubmed_in_english(keyphrases):
    keyphrases("darah tinggi")
    text = "Dok, apakah darah tinggi saya bisa sembuh?"
    _, terms = pubmed(build_query(text))
    assert {("hypertension", "MeSH Terms"), ("high blood pressure", "Title/Abstract")} <= {*terms}
    assert not re.search("darah|sembuh", str(terms))
    assert {"darah tinggi", "hipertensi"} <= lucene(build_query(text, "lucene")).keys()


def test_a_focus_without_an_english_name_is_reported(keyphrases):
    keyphrases("zorblax", "hipertensi")
    with pytest.warns(UserWarning, match="leaves out the focus"):
        assert "hypertension" in build_query("Apakah zorblax aman untuk hipertensi?")
    keyphrases("zorblax")
    with pytest.raises(InputError, match="no English name"):
        build_query("Apakah saya boleh membeli zorblax?")


def test_a_question_without_keyphrases_asks_for_its_concepts_or_else_its_words(keyphrases):
    keyphrases()
    assert ("gout", "MeSH Terms") in pubmed(build_query("Where can I read about gout?"))[1]
    assert pubmed(build_query("Where is the zorblax?")) == ("zorblax", "Title/Abstract")


@pytest.mark.parametrize("text", ["", " \n", "***", "What is it?", "No fever."])
def test_nothing_to_ask_for_is_said(text):
    with pytest.raises(InputError, match="no word to search for"):
        build_query(text)


def test_wrong_calls():
    with pytest.raises(UsageError, match="pubmed or lucene"):
        build_query("gout", "sql")
    with pytest.raises(UsageError, match="unknown language"):
        build_query("gout", language="fr")
    with pytest.raises(UsageError, match="must be a str"):
        build_query(None)
    with pytest.raises(InputError, match="limit of 10,000"):
        build_query("gout " * 2001)
    with pytest.raises(InputError, match="neither English nor Indonesian"):
        build_query("Mi madre tiene dolor de cabeza desde hace tres días y no puede dormir.")


@given(HOSTILE, HOSTILE, st.sampled_from(["en", "id"]))
@pytest.mark.filterwarnings("ignore:the query leaves out")
def test_the_askers_words_never_change_the_structure(before, after, language):
    tantivy = pytest.importorskip("tantivy")
    text = f"{before} zorblax{after}.\n\nMalaria."
    assert pubmed(build_query(text, "pubmed", language))
    query = build_query(text, "lucene", language)
    phrases = lucene(query)
    assert "malaria" in phrases
    assert all(re.search(r"\w", phrase) for phrase in phrases)
    parsed = str(tantivy.parse_query(query))
    assert (
        parsed.count("'field_name': None") == parsed.count("'field_name'") == query.count('"') / 2
    )


@pytest.mark.parametrize("syntax", ["pubmed", "lucene"])
def test_a_letter_that_is_only_a_mark_gives_no_empty_phrase(syntax):
    assert '""' not in build_query("gout \u037a \ufe70", syntax, "en")
