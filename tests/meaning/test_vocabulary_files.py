import csv
import gzip
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from medkey import InputError
from medkey.meaning.vocabulary_files import read_vocabulary

GOUT = [("G1", "Gout", ["podagra", "gouty arthritis"])]
OBO = """format-version: 1.2

[Term]
id: G1
name: Gout ! a comment
synonym: "podagra" EXACT []
synonym: "arthritis" BROAD []
synonym: "gouty arthritis" EXACT layperson [X:1]

[Term]
id: G2
name: obsolete gout
is_obsolete: true

[Typedef]
id: part_of
"""
MESH = """<?xml version="1.0"?>
<!DOCTYPE DescriptorRecordSet SYSTEM "nlmdescriptorrecordset.dtd">
<DescriptorRecordSet><DescriptorRecord>
<DescriptorUI>G1</DescriptorUI><DescriptorName><String>Gout</String></DescriptorName>
<SeeRelatedList><DescriptorReferredTo><DescriptorUI>G9</DescriptorUI></DescriptorReferredTo></SeeRelatedList>
<ConceptList><Concept><TermList><Term><String>podagra</String></Term></TermList></Concept>
<Concept><TermList><Term><String>gouty arthritis</String></Term></TermList></Concept></ConceptList>
</DescriptorRecord></DescriptorRecordSet>
"""


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("vocabulary") / "terms"

    def entries(content):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return [(e.concept.id, e.concept.name, e.synonyms) for e in read_vocabulary(path)]

    return entries


@pytest.mark.parametrize(
    "content",
    [
        "id,name,synonyms\nG1,Gout,podagra|gouty arthritis\n",
        'id,name,synonyms\nG1,Gout,"podagra, gouty arthritis"',
        "id,name,synonyms\nG1,Gout,podagra,gouty arthritis\n",
        "Our terms\r\n\r\nName;ID;Alias 1;Alias 2\r\n;;;\r\nGout;G1;podagra;gouty arthritis\r\n",
        "ID\tPreferred name\tSynonyms\nG1\tGout\tpodagra; gouty arthritis\n".encode("utf-16"),
        "MeSH ID,Heading,Entry terms\nG1,Gout,podagra|gouty arthritis\n",
        "Kode;Nama;Sinonim\nG1;Gout;podagra, gouty arthritis\n",
        OBO,
        MESH,
        gzip.compress(MESH.encode()),
    ],
    ids=range(10),
)
def test_files_as_people_save_them(read, content):
    assert read(content) == GOUT


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Terms\nid,synonyms\nG1,podagra\n", "line 2: the column name is missing"),
        ("gout\nasthma\n", "line 1: the column id is missing"),
        ("id,name\nG1,Gout\n\nG2\n", "line 4: the name is missing"),
        ("id,name\nG1,Gout\nG1,Asthma\n", "line 3: the id 'G1' is also on line 2"),
        ("id,name\nG1,Pain, Back\n", "line 2: more cells"),
        ('id,name\nG1,"Gout\n', "line 2: a quotation mark"),
        (OBO + "\n[Term]\nid: G1\nname: Again\n", "line 18: the id 'G1' is also on line 3"),
        (MESH[:-30], r"line \d+: the XML is damaged"),
        ("id,name\n", "no concepts"),
        ("", "line 1"),
    ],
    ids=range(10),
)
def test_a_fault_is_named_with_its_line(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


NAMES = st.text('ab é,"', min_size=1).map(str.strip).filter(bool)


@given(st.lists(NAMES, min_size=1, max_size=5), st.sampled_from(",;\t"))
def test_any_table_comes_back(read, names, separator):
    rows = [(f"X{number}", name) for number, name in enumerate(names)]
    csv.writer(table := io.StringIO(), delimiter=separator).writerows([("id", "name"), *rows])
    assert read(table.getvalue()) == [(*row, []) for row in rows]
