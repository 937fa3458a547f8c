import os
import subprocess
import sys
from functools import partial
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

import medkey
from medkey.evaluation.matching import match_key
from medkey.ranking.article.survey import survey
from medkey.text.mending import mend

ABSTRACT = (Path(__file__).parents[3] / "examples" / "abstract.txt").read_text("utf-8")
WORDS = "gout uric acid renal failure Failures of the in and heart-rate IL-6 3 RF UA A CD4+ . , ( )"
PIECES = [*WORDS.split(), "renal failure (RF)", "uric acid (UA)", "\n", "\n\n", "😭"]
extract = partial(medkey.extract, method="article", language="en")
extract_many = partial(medkey.extract_many, method="article", language="en")
prose = st.lists(st.sampled_from(PIECES), max_size=60).map(" ".join)
documents = st.builds(medkey.Document, title=prose, abstract=prose, body=prose | st.text())


@given(documents)
def test_a_list_is_sorted_probabilities_of_slices_of_the_text(document):
    result = extract(document, top=50)
    scores = [phrase.score for phrase in result]
    assert scores == sorted(scores, reverse=True)
    assert all(0 <= score <= 1 for score in scores)
    for phrase in result:
        assert list(phrase.spans) == sorted(set(phrase.spans))
        assert phrase.text in [mend(document.text[start:end]) for start, end in phrase.spans]


@given(prose)
def test_no_entry_repeats_or_lies_inside_a_better_one(text):
    result = extract(text, top=50)
    assert len({match_key(phrase.text) for phrase in result}) == len(result)
    for place, phrase in enumerate(result):
        better = [span for other in result[:place] for span in other.spans]
        assert not all(
            any(a <= start and end <= b for a, b in better) for start, end in phrase.spans
        )


@given(st.lists(documents | st.just(ABSTRACT), max_size=6))
def test_a_result_does_not_depend_on_its_batch(batch):
    assert list(extract_many(batch)) == [extract(each) for each in batch]


def test_a_shorter_list_is_the_start_of_a_longer_one():
    longest = extract(ABSTRACT, top=100)
    assert 15 < len(longest) < 100
    for top in (1, 3, 5, 10, 15):
        assert extract(ABSTRACT, top=top)[:] == longest[:top]


def test_leftovers_are_listed_only_when_asked_for():
    text = "H&E staining showed few CD4+ T cells in HIV/AIDS."
    assert "showed" not in [phrase.text for phrase in extract(text)]
    assert "showed" in [phrase.text for phrase in extract(text, top=10)]


def test_another_process_gives_the_same_without_torch():
    script = "import medkey, sys; print(ascii(medkey.extract(sys.argv[1])), 'torch' in sys.modules)"
    environment = {**os.environ, "PYTHONHASHSEED": "7"}
    output = subprocess.check_output([sys.executable, "-c", script, ABSTRACT], env=environment)
    assert output.decode().strip() == f"{medkey.extract(ABSTRACT)!a} False"


def test_nothing_is_written_to_the_home_folder(tmp_path):
    environment = {k: v for k, v in os.environ.items() if not k.startswith(("ORT_", "XDG_"))}
    script = "import medkey; medkey.extract('asthma', method='article')"
    subprocess.run(
        [sys.executable, "-c", script], env={**environment, "HOME": tmp_path}, check=True
    )
    assert list(tmp_path.iterdir()) == []


def test_the_explanation_gives_the_evidence():
    document = medkey.Document(title="Asthma in adults", abstract="Asthma varies. Asthma recurs.")
    parts = dict(extract(document, explain=True)[0].explanation)
    assert (parts["in title"], parts["in lead"]) == (1, 1)
    assert 0 < parts["chosen in corpus"] < parts["corpus articles"]


def test_a_title_is_known_or_guessed():
    title, abstract = "Gout in adults", "It hurts. It recurs. Diet helps. Drugs help more."
    marked = survey([medkey.Document(title=title, abstract=abstract)], "en").marks.tolist()
    assert marked == [[0, 3, 5, 7, 12, 12, 12, 12]]
    for between in ("\n\n", "\n", "\r\n"):
        assert (
            survey([medkey.Document(body=title + between + abstract)], "en").marks.tolist()
            == marked
        )


def test_real_articles_get_their_authors_keywords_in_any_batch(shared):
    for name, floor in (("abstracts-dev", 0.36), ("fulltext-dev", 0.37)):
        articles = list(medkey.read(shared / "data" / "articles" / f"{name}.jsonl.gz"))
        assert medkey.evaluate(articles, "article")["article"]["all.F1@5"].mean > floor
        some = articles[:150]
        assert list(extract_many(some)) == [extract(each) for each in some]
