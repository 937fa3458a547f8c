"""Mending typeset text, and the tokenizer's agreement with it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from medkey.text.mending import mend
from medkey.text.tokens import tokenize

BROKEN = [
    ("Atrial \ufb01brillation", "Atrial fibrillation"),
    ("anti-\ncoagulation", "anticoagulation"),
    ("insulin-\ndependent diabetes", "insulin-dependent diabetes"),
    ("hyper- \r\n  tension", "hypertension"),
    ("hyper\u00adten\u00ad\nsion", "hypertension"),
    ("in\ufb02am-\nmation and de-\n\ufb01ciency", "inflammation and deficiency"),
    ("Me\u0301-\nnie\u0300re", "Me\u0301nie\u0300re"),
    ("COVID-\n19 and Epstein-\nBarr", "COVID-19 and Epstein-Barr"),
    ("HYPER-\nTENSION", "HYPERTENSION"),
    ("Parkin-\nson's-\nrelated", "Parkinson's-related"),
    ("pre-\nand postnatal", "pre- and postnatal"),
    ("Pre-\nAnd Postnatal", "Pre- And Postnatal"),
    ("heart \n  failure", "heart failure"),
]


@pytest.mark.parametrize(("printed", "typed"), BROKEN)
def test_a_printed_phrase_reads_as_it_was_typed(printed, typed):
    assert mend(printed) == typed
    one, other = tokenize([printed]), tokenize([typed])
    assert one.form.tolist() == other.form.tolist()
    assert one.link.tolist() == other.link.tolist()
    assert one.phrase(0, len(one)) == typed


PARTS = "anti co ag ulation insulin dependent and AND AI DS Me\u0301 re\u1dc4 é \ufb01 de 19 E"
BREAKS = ["-\n", "- \r\n ", "\u2010\r", "\u00ad", "\u00ad\n", "-", " ", "\n"]


@given(st.lists(st.tuples(st.sampled_from(PARTS.split()), st.sampled_from(BREAKS)), max_size=12))
def test_the_tokenizer_joins_what_mending_joins(parts):
    printed = "".join(word + gap for word, gap in parts) + "end"
    tokens, mended = tokenize([printed]), tokenize([mend(printed)])
    assert [tokens.phrase(at, at + 1).rstrip("-") for at in range(len(tokens))] == [
        mended.phrase(at, at + 1).rstrip("-") for at in range(len(mended))
    ]
