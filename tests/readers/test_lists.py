import pytest

from medkey import InputError
from medkey.readers.lists import read_list


@pytest.mark.parametrize(
    ("name", "content", "rows"),
    [
        ("a.txt", 'name\n\n gout, acute \r\n5" needle', [["name"], ["gout, acute"], ['5" needle']]),
        ("a.txt", "Term\tType\ngout\tdisease", [["gout", "disease"]]),
        ("a.csv", "Keywords\ngout\n", [["gout"]]),
        ("a.csv", 'My list\nIstilah;Kode\n"asma; berat";2', [["asma; berat", "2"]]),
    ],
)
def test_rows_below_a_tables_header(save, name, content, rows):
    assert list(read_list(save(name, content.encode("utf-16"))).values()) == rows


def test_markup_is_no_list(save):
    with pytest.raises(InputError, match="JSON or markup"):
        read_list(save("a.txt", b'["gout"]'))
