"""Which records are the same, and erasing them."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import medkey
from medkey import Archive, Document, UsageError

ROWS = "id,text\n1,I have gout.\n2,I have asthma.\n3,I have eczema.\n"


@pytest.fixture
def add(folder, monkeypatch):
    """Indexes a file, having written it, and gives the numbers added, replaced and unchanged."""
    monkeypatch.chdir(folder.parent)

    def run(name, text=None, source=None):
        if text is not None:
            Path(name).parent.mkdir(exist_ok=True)
            Path(name).write_text(text)
        changes = Archive(folder).add(medkey.read(name), source)
        return changes.added, changes.replaced, changes.unchanged

    return run


def texts(folder, question="gout asthma eczema malaria"):
    return sorted(hit.document.text for hit in Archive(folder).search(question, top=100))


def test_a_file_is_one_source_by_any_path(add, folder):
    assert add("a/posts, all.csv", ROWS) == (3, 0, 0)
    assert add("a/../a/posts, all.csv") == add("a") == add(Path("a").absolute()) == (0, 0, 3)
    assert add("a/posts, all.csv", "id,text\n1,I have malaria.\n4,Asthma again.\n") == (1, 1, 0)
    assert texts(folder, "gout malaria eczema") == ["I have eczema.", "I have malaria."]


def test_files_of_one_name_keep_their_own_records_even_if_one_is_gone(add, folder):
    add("a/posts.csv", ROWS)
    Path("a/posts.csv").unlink()
    assert add("b/posts.csv", "id,text\n1,I have gout.\n2,I have malaria.\n") == (2, 0, 0)
    archive = Archive(folder)
    with pytest.raises(UsageError, match="2 sources have the id '2'"):
        archive.remove(2)
    assert archive.remove(2, "a/posts.csv") == 1
    assert texts(folder, "asthma malaria") == ["I have malaria."]


def test_a_moved_file_stays_the_same_source(add, folder):
    add("a/posts.csv", ROWS)
    Path("a/posts.csv").unlink()
    assert add("b/renamed.csv", ROWS.replace("gout", "malaria")) == (0, 1, 2)
    hits = Archive(folder).search("gout asthma eczema malaria")
    assert [hit.source for hit in hits] == [str(Path("b/renamed.csv").resolve())] * 3


def test_a_named_source_spans_files(add):
    add("january.csv", ROWS, "forum")
    assert add("february.csv", "id,text\n3,I have malaria.\n", "forum") == (0, 1, 0)


def test_rows_without_ids_are_known_by_their_text(add, folder):
    add("posts.csv", "text\nI have gout.\nI have asthma.\n")
    assert add("posts.csv", "text\nI have eczema.\nI have gout.\n") == (1, 0, 1)
    assert len(texts(folder)) == 3
    assert Archive(folder).remove(Archive(folder).search("gout")[0].id) == 1


def test_a_file_of_one_text_is_known_by_its_name(add, folder):
    add("notes/deep.txt", "I have gout.")
    Path("notes/deep.txt").write_text("I have asthma.")
    assert add("notes") == (0, 1, 0)
    assert [hit.id for hit in Archive(folder).search("gout asthma")] == ["deep.txt"]


def test_texts_that_share_an_id_are_all_kept_and_go_together(folder):
    archive = Archive(folder)
    changes = archive.add(Document("t", body=text) for text in ("Gout.", "Asthma.", "Gout."))
    assert (changes.added, changes.repeated) == (2, 1)
    assert archive.remove("t") == 2
    assert (len(archive), archive.search("gout")) == (0, [])


@settings(max_examples=8)
@given(
    st.lists(
        st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from(["gout", "asthma", "eczema"]))),
        min_size=2,
        max_size=3,
    )
)
def test_each_id_has_the_texts_of_the_last_run_that_named_it(tmp_path_factory, runs):
    pytest.importorskip("tantivy")
    archive, expected = Archive(tmp_path_factory.mktemp("runs")), set()
    for run in runs:
        archive.add(Document(name, body=text) for name, text in run)
        expected = {pair for pair in expected if pair[0] not in dict(run)} | set(run)
    hits = archive.search("gout, asthma, eczema")
    assert sorted((hit.id, hit.document.text) for hit in hits) == sorted(expected)
    assert len(archive) == len(expected)


def test_removing_erases_every_version_from_every_file(archive, folder, found):
    import tantivy

    def in_bytes(word):
        files = [path for path in folder.rglob("*") if path.is_file()]
        return any(word.encode() in path.read_bytes().lower() for path in files)

    def in_terms(field, term):
        """Terms are compressed, so ask tantivy. It counts those of deleted records too."""
        (index,) = folder.glob(".index-*")
        return tantivy.Index.open(str(index)).searcher().doc_freq(field, term) > 0

    others = [Document(str(n), body=f"Visit {n} went well. " * (n % 40)) for n in range(150)]
    archive.add([*others[:70], Document("pt-4711", body="Xqzjvwk has leprosy."), *others[70:]])
    archive.add([Document("pt-4711", body="Zzkqjxv has leprosy. " * 400)])
    terms = [("words", "xqzjvwk"), ("words", "zzkqjxv"), ("concepts", "D007918")]
    assert in_bytes("zzkqjxv")
    assert all(in_terms(*term) for term in terms)
    segments = {path.name for path in folder.rglob("*.term")}
    assert archive.remove(["pt-4711"]) == 1
    assert not any(map(in_bytes, ["xqzjvwk", "zzkqjxv", "lepros", "pt-4711", "d007918"]))
    assert not any(in_terms(*term) for term in terms)
    assert segments.isdisjoint(path.name for path in folder.rglob("*"))
    assert (len(archive), found("aspirin"), found("leprosy")) == (157, ["infarct"], [])


def test_an_unknown_id_stops_a_removal(archive, found):
    with pytest.raises(UsageError, match="no record has the id 'typo'"):
        archive.remove(["fever", "typo"])
    assert found("fever") == ["fever"]
