import pytest
from hypothesis import given
from hypothesis import strategies as st

from medkey.documents import Citation
from medkey.readers.latex import plain_latex

GOOD = "@book{ok, title = {Gout}}\n"


def test_an_entry(read):
    (document,) = read(
        "a.bib",
        r"""Write to a@b.example
        @string{jj = "Joints"} @comment{nothing}
        @ARTICLE{Lee 2020,
          Title = "M{\'e}ni{\`e}re in {"}{HIV}{"}",
          % a remark
          author = {Lee, Kim and {Tan}, A.},
          note 1={a}, note 1={b},
          journal = jj # { Weekly}, year = 2020, pages = {1--9},
          abstract = {In 50% of
             cases. \copyright{} 2020 A Press},
          keywords = {vertigo, ear, hearing loss}, doi = {10.1000/a\_b},
        }""",
    )
    assert (document.id, document.title, document.year) == ("Lee 2020", 'Ménière in "HIV"', 2020)
    assert document.abstract == "In 50% of cases."
    assert document.keyphrases == ("vertigo", "ear", "hearing loss")
    assert document.citation._replace(rest=()) == Citation(
        "JOUR", ("Lee, Kim", "Tan, A."), "Joints Weekly", pages="1-9", doi="10.1000/a_b"
    )


@pytest.mark.parametrize(
    ("written", "seen"),
    [
        (r"Sj\"{o}gren, Beh\c{c}et, Mart{\'\i}nez, Ren{\a'e}", "Sjögren, Behçet, Martínez, René"),
        (r"Stra\ss e, \textit{E. coli}, {\em in vivo}", "Straße, E. coli, in vivo"),
        (r"CO$_2$, $\beta$ cells, p$<$0.05, 5$\pm$3", "CO2, β cells, p<0.05, 5±3"),
        (r"H\&E, 5\%, CO\textsubscript{2}, 5 \textmu{}g", "H&E, 5%, CO2, 5 µg"),
        ("from $5 to $6, ~10 a_b", "from $5 to $6, ~10 a_b"),
        (r"``gout''~x\cite{a}, vitamin~D", "“gout”~x, vitamin D"),
    ],
)
def test_latex(written, seen):
    assert plain_latex(written).replace("μ", "µ") == seen


@given(st.lists(st.sampled_from([*"\\{}$^_'\" ac", r"\frac", r"\sqrt", r"\begin", r"\input"])))
def test_any_latex_gives_one_line(pieces):
    assert "\n" not in plain_latex("".join(pieces))


@given(st.text('{}",=#a \n%', max_size=20))
def test_no_entry_takes_its_neighbours_with_it(read, junk):
    first, _, last = read("a.bib", f"{GOOD}@article{{x, title={{{junk}\n{GOOD}")
    assert first == last
    assert first.title == "Gout"


def test_a_broken_entry_is_named(read):
    _, bad, _ = read("a.bib", GOOD + "@article{x,\n title={secret {\n}\n" + GOOD)
    assert bad.id == "x"
    assert bad.error.startswith("a.bib, line 2: the entry's braces")


BRACED = st.recursive(
    st.text('a,="@# ', max_size=5), lambda inner: st.lists(inner).map(lambda x: f"{{{''.join(x)}}}")
)


@given(st.lists(BRACED, min_size=1, max_size=3), st.sampled_from(["", " ", "\n"]))
def test_written_entries_are_read_back(read, titles, gap):
    entries = (f"@misc{{k,{gap}title{gap}={gap}{{x{title}}}{gap}}}{gap}" for title in titles)
    expected = [" ".join(f"x{title}".replace("{", "").replace("}", "").split()) for title in titles]
    assert [each.title for each in read("a.bib", "".join(entries))] == expected


def test_strings_do_not_expand_without_limit(read):
    strings = "".join(f"@string{{s{n + 1} = s{n} # s{n}}}\n" for n in range(60))
    (document,) = read("a.bib", strings + "@misc{k, title = s60}")
    assert len(document.title) == 1000
