import pytest

from medkey import Document, evaluate
from medkey.evaluation import Predictions, save_plot
from medkey.evaluation.plot import draw

pytest.importorskip("matplotlib")

RIGHT, WRONG = Predictions({"a": ["gout"]}), Predictions({"a": ["toe"]})


def outcome(body, systems):
    return evaluate(Document("a", body=body, keyphrases=("gout",)), systems)


def test_bars_are_f1_and_points_are_differences():
    figure = draw(outcome("gout", {"_right": RIGHT, "wrong": WRONG}))
    scores, _, differences, _ = figure.axes
    heights = [bar.get_height() for bar in scores.patches]
    assert heights == pytest.approx([2 / 6, 2 / 11, 2 / 16, 0, 0, 0])
    assert differences.lines[1].get_xdata() == pytest.approx([2 / 6])
    assert [text.get_text() for text in figure.legends[0].texts] == ["_right", "wrong"]


def test_one_system_without_present_keywords_has_one_panel():
    assert len(draw(outcome("toe", RIGHT)).axes) == 1


@pytest.mark.parametrize(
    ("name", "start"), [("p.PNG", b"\x89PNG"), ("p.svg", b"<?xml"), ("p.pdf", b"%PDF")]
)
def test_the_name_chooses_the_format(tmp_path, name, start):
    save_plot(outcome("toe", {r"$\run$": RIGHT}), tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(start)
