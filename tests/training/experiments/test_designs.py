import json
from dataclasses import replace

import pytest

from medkey import InputError
from medkey.tagging.features import PAPER
from medkey.training.course import Course
from medkey.training.experiments import ablate, cross_validate, format_experiment
from medkey.training.experiments.report import notes


@pytest.fixture
def trainings(monkeypatch):
    """The Course, the records and the variant of each training that takes place."""
    seen, learn = [], Course.learn

    def spy(course, records, variant, seed):
        seen.append((course, records, variant))
        return learn(course, records, variant, seed)

    monkeypatch.setattr(Course, "learn", spy)
    return seen


def test_each_trainable_method_learns_once_for_each_fold(posts, trainings, user_cache):
    outcome = cross_validate(posts(30), ["kea", "rake"], 3)
    assert [(len(records), variant.method) for _, records, variant in trainings] == [
        (20, "kea")
    ] * 3
    kea, rake = (outcome[name]["set.R"] for name in ("kea", "rake"))
    gain = outcome.differences[0].scores["set.R"]
    assert gain.values == tuple(a - b for a, b in zip(kea.values, rake.values, strict=True))
    assert (gain.mean, gain.positive) == (pytest.approx(kea.mean - rake.mean), 3)
    assert json.loads(json.dumps(outcome.to_dict()))["records"]["language"] == "id"
    assert not any(user_cache.iterdir())


def test_an_interrupted_run_repeats_no_finished_fold(posts, trainings):
    def interrupt(stage, done, total):
        if stage == "Fold 3 of 3":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cross_validate(posts(30), "kea", 3, progress=interrupt)
    assert len(trainings) == 2
    resumed = cross_validate(posts(30), "kea", 3)
    assert len(trainings) == 3
    assert resumed == cross_validate(posts(30), "kea", 3)


def test_the_scores_do_not_depend_on_the_jobs(posts):
    pytest.importorskip("joblib", reason="needs the train extra")
    assert cross_validate(posts(30), "kea", 3, jobs=2) == cross_validate(posts(30), "kea", 3)


def test_kept_work_is_not_reused_for_other_keyphrases(posts, tmp_path):
    first = cross_validate(posts(30), "rake", 2, work=tmp_path)
    changed = [replace(post, keyphrases=("asma",)) for post in posts(30)]
    second = cross_validate(changed, "rake", 2, work=tmp_path)
    assert first["rake"]["partial.R"].mean > second["rake"]["partial.R"].mean == 0


def test_a_split_must_leave_enough_to_learn_from(posts):
    with pytest.raises(InputError, match="a split leaves kea only 6"):
        cross_validate(posts(12), "kea", 2)


def test_ablation_leaves_out_each_feature_and_every_copy_of_a_post(posts, material, trainings):
    records, kept = posts(25), ("embedding", "position")
    given = material | {"unlabelled": [*material["unlabelled"], *records[:4]]}
    given["entities"] = [records[5], *material["entities"]]
    off = [name for name in PAPER if name not in kept]
    outcome = ablate(records, "crf", 2, without=off, **given)
    assert [pair.first for pair in outcome.differences] == [f"without {name}" for name in kept]
    assert outcome.differences[0].scores["set.F1"].mean < -0.5
    assert [len(learned) for _, learned, _ in trainings] == [20] * 6
    assert trainings[0][1] == trainings[2][1] != trainings[3][1]
    used = trainings[0][0].material
    assert not {each.text for each in (*used.unlabelled, *used.entities)} & {
        r.text for r in records
    }
    assert "Dropped 5 further texts that nearly repeated a record." in notes(outcome)
    assert "without embedding" in format_experiment(outcome)
