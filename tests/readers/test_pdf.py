"""The PDFs are drawn here, from items of text placed by their distance from the page's top."""

import gzip
import io
import json
import random
import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from reportlab.lib.utils import ImageReader, simpleSplit
from reportlab.pdfbase.pdfmetrics import registerFont, stringWidth
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from medkey.errors import InputError
from medkey.readers.jats import read_jats
from medkey.readers.pdf import read_pdf, runs

WIDTH, HEIGHT = 600, 800
LEFT, RIGHT, COLUMN, FULL = 50, 310, 240, 500
ROMAN, BOLD = "Times-Roman", "Times-Bold"

TITLE = "Early antibiotics for neonatal sepsis in rural hospitals"
ABSTRACT = (
    "Neonatal sepsis kills many infants in rural hospitals. We gave early antibiotics to infants "
    "with signs of infection and followed them for a month. Deaths fell by a third, and stays in "
    "hospital were shorter. Early treatment is cheap and safe, and nurses can start it before the "
    "result of a blood culture is known to the doctor on call."
)


class Item(NamedTuple):
    text: str
    x: float
    y: float
    size: float = 10
    font: str = ROMAN
    grey: float = 0


def prose(subject):
    return (
        f"The {subject} was recorded by a nurse on each day of the stay, and a second nurse "
        f"checked the record at night. We then compared the {subject} between the two groups of "
        f"infants, and found that it was better in those who had been treated early for sepsis."
    )


def wrap(text, x, y, width=FULL, size=10, font=ROMAN, leading=1.2):
    lines = simpleSplit(text, font, size, width)
    return [Item(line, x, y + n * leading * size, size, font) for n, line in enumerate(lines)]


def stack(lines, x=LEFT, y=200, size=10):
    return [Item(line, x, y + n * 1.2 * size, size) for n, line in enumerate(lines)]


def draw(*pages, turn=0, shown_turned=False, before=lambda canvas: None, **options):
    file = io.BytesIO()
    size = (HEIGHT, WIDTH) if turn % 180 and not shown_turned else (WIDTH, HEIGHT)
    canvas = Canvas(file, pagesize=size, **options)
    for items in pages:
        if shown_turned:
            canvas.setPageSize((HEIGHT, WIDTH) if turn % 180 else size)
            canvas.setPageRotation(turn)
        else:
            origin = {0: (0, 0), 90: (HEIGHT, 0), 180: (WIDTH, HEIGHT), 270: (0, WIDTH)}[turn]
            canvas.translate(*origin)
            canvas.rotate(turn)
        before(canvas)
        for item in items:
            canvas.setFont(item.font, item.size)
            canvas.setFillGray(item.grey)
            canvas.drawString(item.x, HEIGHT - item.y, item.text)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def read(data):
    (document,) = read_pdf(io.BytesIO(data), "a.pdf")
    return document


def front(label=True):
    return [
        Item("Journal of Examples", LEFT, 70, 20, BOLD),
        *wrap(TITLE, LEFT, 120, 300, 17, BOLD),
        Item("A. Author, B. Author and C. Author", LEFT, 170, 11),
        Item("Department of Paediatrics, Example University, Example Town", LEFT, 185, 8),
        *([Item("Abstract", LEFT, 215, 10, BOLD)] if label else []),
        *wrap(ABSTRACT, LEFT, 232, size=9),
    ]


def journal():
    """Three pages whose second paragraph runs on across a column, and the last across a page."""
    split = wrap(prose("weight"), LEFT, 420, COLUMN)
    over = wrap(prose("pulse"), RIGHT, 400, COLUMN)
    references = [f"{n}. Author A, Author B. On sepsis. J Ex. 2019;{n}:1-9." for n in range(1, 41)]
    pages = [
        [
            *front(),
            Item("Keywords: neonatal sepsis; antibiotics; rural health", LEFT, 285, 9),
            Item("Introduction", LEFT, 320, 11, BOLD),
            *wrap(prose("fever"), LEFT, 340, COLUMN),
            *split[:2],
            Item("Correspondence: author@example.org", LEFT, 700, 8),
            *(item._replace(x=RIGHT, y=item.y - 124) for item in split[2:]),
            *over[:3],
        ],
        [
            Item("Table 1. Doses by ward", LEFT, 100, 9),
            *(
                Item(cell, LEFT + 150 * column, 120 + 14 * row)
                for row, cells in enumerate([("Ward", "Drug", "Dose"), ("North", "Oral", "Low")])
                for column, cell in enumerate(cells)
            ),
            *(item._replace(x=LEFT, y=item.y - 236) for item in over[3:]),
            Item("Acknowledgements", LEFT, 300, 11, BOLD),
            Item("We thank the nurses.", LEFT, 318),
            Item("References", RIGHT, 200, 11, BOLD),
            *stack(references[:20], RIGHT, 220),
        ],
        stack(references[20:], y=100),
    ]
    for number, page in enumerate(pages, 1):
        page += [Item(f"J Ex 2020, 4:{number}", LEFT, 30), Item(f"Page {number}", 290, 770)]
    return pages


def assert_is_the_article(document):
    assert (document.title, document.abstract) == (TITLE, ABSTRACT)
    assert document.keyphrases == ("neonatal sepsis", "antibiotics", "rural health")
    assert document.body.split("\n\n") == [
        "Introduction",
        *map(prose, ("fever", "weight", "pulse")),
    ]


def test_a_two_column_article():
    document = read(draw(*journal()))
    assert_is_the_article(document)
    assert (document.id, document.origin) == (None, "a.pdf")


@pytest.mark.parametrize("shown_turned", [False, True])
@pytest.mark.parametrize("turn", [90, 180, 270])
def test_rotated_pages(turn, shown_turned):
    assert_is_the_article(read(draw(*journal(), turn=turn, shown_turned=shown_turned)))


def test_columns_written_row_by_row():
    pages = [sorted(page, key=lambda item: (item.y, item.x)) for page in journal()]
    assert_is_the_article(read(draw(*pages)))


@settings(max_examples=15)
@given(st.integers())
def test_the_order_in_the_file_does_not_matter(seed):
    pages = [random.Random(seed).sample(page, len(page)) for page in journal()]
    assert_is_the_article(read(draw(*pages)))


def test_a_block_between_columns():
    places = [(LEFT, 200, COLUMN), (RIGHT, 200, COLUMN), (LEFT, 300, FULL)]
    places += [(LEFT, 380, COLUMN), (RIGHT, 380, COLUMN)]
    texts = [prose(subject) for subject in ("fever", "weight", "pulse", "colour", "feeding")]
    page = [item for text, place in zip(texts, places, strict=True) for item in wrap(text, *place)]
    assert read(draw(page)).body.split("\n\n") == texts


def test_an_unlabelled_abstract_and_a_side_bar():
    side_bar = ["Received: 2 May 2020", "Edited by: D. Author", "Copyright 2020 the authors"]
    page = [*front(label=False), *stack(side_bar, y=330, size=8)]
    page += [*wrap(prose("fever"), 200, 330, 350), *wrap(prose("pulse"), 200, 400, 350)]
    document = read(draw(page))
    assert (document.title, document.abstract) == (TITLE, ABSTRACT)
    assert document.body.split("\n\n") == [prose("fever"), prose("pulse")]


def test_a_structured_abstract_with_keywords_beside_it():
    page = [
        Item(TITLE, LEFT, 120, 17, BOLD),
        *stack(["Keywords:", "Neonatal sepsis", "Antibiotics"], y=200, size=8),
        Item("A B S T R A C T", 200, 180),
        Item("Background", 200, 200, 9, BOLD),
        *wrap(prose("fever"), 200, 212, 350, 9),
        *wrap("Results. " + prose("pulse"), 200, 260, 350, 9),
        Item("1. Background", LEFT, 330, 10, BOLD),
        *wrap(ABSTRACT, LEFT, 350),
    ]
    document = read(draw(page))
    assert document.abstract == f"Background: {prose('fever')} Results: {prose('pulse')}"
    assert document.keyphrases == ("Neonatal sepsis", "Antibiotics")
    assert document.body == f"1. Background\n\n{ABSTRACT}"


@pytest.mark.parametrize(
    "line",
    [
        "Key words: sepsis, low birth weight.",
        "KEYWORDS sepsis · low birth weight",
        "Index Terms—sepsis, low birth weight",
        "Kata kunci: sepsis; low birth weight",
    ],
)
def test_keyword_lines(line):
    document = read(draw([*front(), Item(line, LEFT, 290, 9), *wrap(prose("fever"), LEFT, 330)]))
    assert document.keyphrases == ("sepsis", "low birth weight")
    assert "birth" not in document.text


def test_a_sentence_about_keywords_stays():
    text = "Keywords were chosen by a librarian, and searched in two databases."
    assert read(draw([Item(text, LEFT, 200)])).body == text


def test_ligatures_and_line_end_hyphens():
    lines = [
        "Atrial \ufb01brillation needs anti-",
        "coagulation in insulin-",
        "dependent diabetes.",
    ]
    expected = "Atrial fibrillation needs anticoagulation in insulin-dependent diabetes."
    registerFont(TTFont("Vera", "Vera.ttf"))
    assert read(draw([item._replace(font="Vera") for item in stack(lines)])).body == expected


def test_a_line_break_after_a_dash_or_slash_adds_no_space():
    lines = ["There was a clear dose–", "response link in HIV/", "AIDS patients."]
    assert (
        read(draw(stack(lines))).body
        == "There was a clear dose–response link in HIV/AIDS patients."
    )


@pytest.mark.parametrize("word", ["wardround", "ward-round"])
def test_the_documents_own_spelling_settles_a_hyphen(word):
    lines = [f"One {word} and one more ward-", "round were made."]
    assert read(draw(stack(lines))).body == f"One {word} and one more {word} were made."


@pytest.mark.parametrize(
    ("before", "raised", "after", "expected"),
    [
        ("Sepsis is common", "1,2", " in infants.", "Sepsis is common in infants."),
        ("Sepsis kills.", "3–5", " Treat it.", "Sepsis kills. Treat it."),
        ("A dose per m", "2", " of skin [4, 7].", "A dose per m2 of skin."),
        ("Serum Ca", "2+", " was low.", "Serum Ca2+ was low."),
        ("Scans used ", "18", "F-FDG as tracer.", "Scans used 18F-FDG as tracer."),
    ],
)
def test_superscripts(before, raised, after, expected):
    x = LEFT + stringWidth(before, ROMAN, 10)
    page = [Item(before, LEFT, 200), Item(raised, x, 196.5, 6.5)]
    page.append(Item(after, x + stringWidth(raised, ROMAN, 6.5), 200))
    assert read(draw(page)).body == expected


def test_a_drop_capital():
    page = [Item("S", LEFT, 212, 30), *stack(["epsis is a common cause of", "death."], x=68)]
    assert read(draw(page)).text == "Sepsis is a common cause of death."


def test_hidden_text_watermarks_and_stamps():
    def extras(canvas):
        canvas.saveState()
        crop = canvas.beginPath()
        crop.rect(0, 0, 100, 100)
        canvas.clipPath(crop, stroke=0)
        canvas.drawString(LEFT, 300, "cropped away")
        canvas.restoreState()
        for angle, y in ((45, 0), (90, -20)):
            canvas.saveState()
            canvas.rotate(angle)
            canvas.drawString(300, y, "For review only")
            canvas.restoreState()

    hidden = [Item("white", 90, 201, grey=1), Item("tiny", LEFT, 400, 1), Item("off", -90, 300)]
    page = [*wrap(prose("fever"), LEFT, 200), *hidden]
    assert read(draw(page, before=extras)).text == prose("fever")


def test_a_double_spaced_manuscript_with_line_numbers():
    page = wrap(prose("fever"), 80, 200, 400, 12, leading=2.3)
    page += [Item(str(n), 40, item.y, 12) for n, item in enumerate(page, 1)]
    assert read(draw(page)).text == prose("fever")


def test_a_text_layer_with_wavering_sizes():
    texts = [prose(subject) for subject in ("fever", "weight", "pulse", "colour")]
    lines = [
        item for n, text in enumerate(texts) for item in wrap(text, LEFT, 200 + 90 * n, COLUMN)
    ]
    page = [item._replace(size=9 + n * 7 % 11 / 6) for n, item in enumerate(lines)]
    assert read(draw(front(), page)).body.split() == " ".join(texts).split()


def test_a_thesis_keeps_its_chapters():
    entries = ["Abstract", "Introduction", "References", "Appendix"]
    contents = [Item(text, LEFT, 200 + 20 * n) for n, text in enumerate(entries)]
    contents += [Item(str(n + 2), 540, 200 + 20 * n) for n in range(len(entries))]
    chapters = [
        [
            Item(f"The {subject}", LEFT, 150, 14, BOLD),
            *wrap(prose(subject), LEFT, 180),
            Item("References", LEFT, 300, 14, BOLD),
            Item("Author, A. (2019). A cited work. Example Press.", LEFT, 320),
        ]
        for subject in ("fever", "weight", "pulse")
    ]
    document = read(draw(contents, *chapters))
    assert all(prose(subject) in document.text for subject in ("fever", "weight", "pulse"))
    assert "The weight\n\n" in document.body
    assert "cited work" not in document.text


def test_methods_in_small_print_after_the_references_stay():
    methods = " ".join(map(prose, ("dose", "culture", "swab", "smear")))
    extra = [*wrap(methods, LEFT, 150, size=8), *wrap(methods, LEFT, 300, size=8)]
    main = [item for n in range(8) for item in wrap(prose("rash"), LEFT, 150 + 60 * n)]
    first, *rest = journal()
    assert read(draw(first, main, *rest, extra)).body.count(methods) == 2


def test_a_leaflet_keeps_its_small_print_and_tables():
    page = [*wrap(prose("fever"), LEFT, 200), Item("Ask about penicillin allergy", LEFT, 300, 7)]
    page += [Item(cell, LEFT + 150 * n, 400) for n, cell in enumerate(("Rash", "Cough", "Colic"))]
    assert Counter(read(draw(page)).text.split()) == Counter(
        word for item in page for word in item.text.split()
    )


def test_pages_that_are_all_alike_are_not_running_heads():
    assert read(draw(*[[Item("Sepsis kills.", LEFT, 50)]] * 4)).text.count("Sepsis kills.") == 4


@settings(max_examples=25)
@given(
    st.lists(
        st.builds(
            Item,
            st.sampled_from(["Abstract", "Keywords:", "References", "1", "-", "A", ABSTRACT[:90]]),
            st.integers(0, 30).map(lambda n: 10 * n),
            st.integers(1, 40).map(lambda n: 6 * n),
            st.sampled_from([6, 10, 24]),
            st.sampled_from([ROMAN, BOLD]),
            st.sampled_from([0, 1]),
        ),
        max_size=30,
    )
)
def test_any_scatter_of_text_is_read(items):
    document = read(draw([*items, *wrap(prose("fever"), LEFT, 500)]))
    assert not re.search(r"  |\n\n\n|[^\n]\n[^\n]|^\s|\s$", document.text)


def scan(canvas):
    canvas.drawImage(ImageReader(Image.new("L", (60, 80), 200)), 0, 0, WIDTH, HEIGHT)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: draw([], [], before=scan), "is scanned"),
        (lambda: draw(*[[Item("Copied by a library", LEFT, 780)]] * 3, before=scan), "is scanned"),
        (lambda: draw(front(), encrypt="password"), "is locked"),
        (lambda: draw(front())[:700], "is damaged"),
        (lambda: b"", "is damaged"),
        (lambda: draw([]), "has no text"),
        (lambda: draw(stack(["#$% &*+ !?@" * 5] * 8)), "fonts are damaged"),
    ],
)
def test_files_that_cannot_be_read(make, cause):
    with pytest.raises(InputError, match=rf"^a\.pdf: the PDF.*{cause}[^\n]*$"):
        read(make())


def deflated(*pages):
    """A file with binary streams, as journals write them, and where its last stream ends."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("reportlab.rl_config.useA85", 0)
        data = draw(*pages)
    return data, data.rindex(b"endstream")


@pytest.mark.filterwarnings("error")
def test_a_sound_file_gives_no_warning():
    assert_is_the_article(read(deflated(*journal())[0]))


@pytest.mark.parametrize("lost", [10, 100, None])
def test_damage_inside_a_page_is_mentioned(lost):
    data, end = deflated(wrap(prose("fever"), LEFT, 200), wrap(ABSTRACT, LEFT, 200))
    start = end - 20 - lost if lost else data.rindex(b">>", 0, end)
    with pytest.warns(UserWarning, match=r"a\.pdf: the PDF is damaged, so text may be missing"):
        document = read(data[:start] + bytes(end - 20 - start) + data[end - 20 :])
    assert prose("fever") in document.text


def test_scanned_pages_behind_a_typed_cover_are_mentioned():
    data = draw(
        wrap(prose("fever"), LEFT, 200),
        [],
        [],
        before=lambda canvas: canvas.getPageNumber() > 1 and scan(canvas),
    )
    with pytest.warns(UserWarning, match=r"a\.pdf: pictures without text on 2 of 3 pages"):
        assert read(data).text == prose("fever")


def test_a_scan_with_a_text_layer_is_read():
    assert read(draw(wrap(prose("fever"), LEFT, 200), before=scan)).text == prose("fever")


@pytest.mark.parametrize("limit", ["MAX_PAGES", "MAX_BYTES", "MAX_CHARACTERS"])
def test_limits(monkeypatch, limit):
    monkeypatch.setattr(runs, limit, 2)
    with pytest.raises(InputError, match="than the limit of"):
        read(draw(*journal()))


def test_gzip_stream():
    with gzip.open(io.BytesIO(gzip.compress(draw(*journal())))) as stream:
        assert_is_the_article(next(read_pdf(stream, "a.pdf.gz")))


def test_threads():
    data = draw(*journal())
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(read, [data] * 12)) == {read(data)}


@pytest.mark.filterwarnings("error")
def test_real_articles_read_as_their_jats_does(shared):
    def overlap(printed, marked):
        ours, theirs = (Counter(re.findall(r"[^\W\d]+", t.lower())) for t in (printed, marked))
        return 2 * (ours & theirs).total() / (ours.total() + theirs.total())

    folder = shared / "data/files/pdf"
    for entry in json.loads((folder / "manifest.json").read_text(encoding="utf-8")):
        pdf = read((folder / entry["pdf"]).read_bytes())
        (jats,) = read_jats(io.BytesIO((folder / entry["jats"]).read_bytes()), entry["jats"])
        assert overlap(pdf.title, jats.title) > 0.95, entry["pdf"]
        assert overlap(pdf.abstract, jats.abstract) > 0.85, entry["pdf"]
        assert overlap(pdf.text, jats.text) > 0.9, entry["pdf"]
        assert len(pdf.keyphrases) in (0, len(jats.keyphrases)), entry["pdf"]
        assert not re.search("key ?words:", pdf.text, re.IGNORECASE), entry["pdf"]
