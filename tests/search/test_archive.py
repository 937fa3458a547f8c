"""Searching an archive."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from medkey import Archive, Document, UsageError


def test_a_synonym_ranks_above_a_part_of_the_name_and_below_the_name(archive, found):
    archive.add([Document("same", body="My uncle had a heart attack last year and takes pills.")])
    assert found("heart attack") == ["same", "infarct", "panic"]
    hit = archive.search("heart attack")[1]
    assert "myocardial infarction" in " ".join(hit.keyphrases)
    assert "aspirin" not in hit.keyphrases
    assert hit.snippet == hit.document.text


@pytest.mark.parametrize(
    ("question", "first"),
    [
        ("darah tinggi", "tensi"),
        ("Dok, apa obat darah tinggi yang aman?", "tensi"),
        ("high blood pressure", "tensi"),
        ("pusing", "tensi"),
        ("demam", "fever"),
        ("RASHES", "fever"),
        ("metfromin", "sugar"),
        ('title:"aspirin* AND (', "infarct"),
    ],
)
def test_short_misspelt_and_other_language_questions(found, question, first):
    assert found(question)[0] == first


@pytest.mark.parametrize("question", ["", "  ", "?!", "What is the", "no fever", "hypoglycemia"])
def test_no_hits(found, question):
    assert found(question) == []


def test_a_disease_is_found_inside_a_longer_name(archive, found):
    archive.add([Document("obat", body="Saya lupa minum obat hipertensi sejak kemarin.")])
    assert set(found("darah tinggi")) == {"tensi", "obat"}


def test_a_denied_symptom_is_not_searched_for(found):
    assert set(found("I have a cough but no fever")) == {"cough", "night"}
    assert found("Saya pusing tapi tidak demam") == ["tensi"]


def test_like_leaves_out_the_record_itself(archive):
    assert [hit.id for hit in archive.like("cough", top=1)] == ["night"]
    with pytest.raises(UsageError, match="no record has the id 'other'"):
        archive.like("other")


def test_top(found):
    assert len(found("cough", top=1)) == 1
    assert len(found("cough", top=10**30)) == 2
    with pytest.raises(UsageError, match="top"):
        found("cough", top=0)


def test_a_snippet_shows_the_match_in_a_long_text(archive):
    filler = "We walked to the shops and came home. " * 40
    archive.add([Document("long", body=f"{filler}Then my\ngout flared. {filler}")])
    snippet = archive.search("gout")[0].snippet
    assert "Then my gout flared." in snippet
    assert (snippet[0], snippet[-1]) == ("…", "…")
    assert len(snippet) <= 204


def test_a_refused_text_is_reported_and_found_by_its_words(archive, found):
    text = "Mi madre tiene dolor de cabeza desde hace tres días y no puede dormir por la noche."
    with pytest.warns(UserWarning, match="1 stored without keyphrases"):
        changes = archive.add([Document("es", body=text), Document("bad", error="line 2: broken")])
    assert (changes.added, len(changes.refused), len(changes.unreadable)) == (1, 1, 1)
    assert found(text)[0] == found("cabeza")[0] == "es"


def test_threads_and_copies_see_each_commit(archive, folder, found):
    other = pickle.loads(pickle.dumps(archive))
    assert other.search("gout") == []
    Archive(folder).add([Document("new", body="Gout hurts.")])
    assert [hit.id for hit in other.search("gout")] == ["new"]
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(found, ["gout"] * 8)) == [["new"]] * 8


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text(st.characters() | st.sampled_from("\0\ud800 \n-+'"), max_size=40))
@pytest.mark.filterwarnings("ignore:.*without keyphrases")
def test_any_text_is_stored_whole_and_can_be_asked(archive, text):
    archive.add([Document("any", title=text, body="zorblax")])
    hit = next(hit for hit in archive.search(f"zorblax.\n\n{text}") if hit.id == "any")
    assert hit.document.title == text.encode(errors="replace").decode()
    assert hit.to_dict()["snippet"].endswith("zorblax")
