import gzip
from io import BytesIO

import pytest
from click.testing import CliRunner
from PIL import Image

from label_ranker.cli import main
from label_ranker.demo.data import bundled_examples, read_examples
from label_ranker.errors import Problem
from label_ranker.labelling.config import read_config
from label_ranker.media.local_files import read_data_uri

CLEAN = 'text,label,split\n"Café, please",food,a\nNA,"<b>&""x""</b>",a\n'


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", CLEAN.encode()),
        ("a.csv.gz", gzip.compress(CLEAN.encode())),
        ("a.csv", CLEAN.replace("\n", "\r\n").encode("utf-8-sig")),
        ("a.csv", CLEAN.replace(",", ";").replace("é;", "é,").encode()),
        (
            "a.csv",
            ("Export of May\n\n" + CLEAN.replace("text,label", "Text, Label") + ",,\n").encode(),
        ),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    examples = read_examples(tmp_path / name)
    assert (examples.items, examples.labels) == (["Café, please", "NA"], ["food", '<b>&"x"</b>'])
    assert [field.name for field in read_config(examples.label_config).fields] == ["item"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CLEAN.encode("cp1252"), "UTF-8"),
        (b"", "column named 'label'"),
        (b"text,class\na,b\n", "--label-column"),
        (b"text,label\na,b\n", "2 to 500 classes"),
        (b"text,label\na,b\nc,d,e\n", "line 3"),
        (b"text,label\na,b\nc,\x1b[0md\n", "cannot be shown"),
        (b"x,X,label\n1,2,a\n", "two columns named 'x'"),
    ],
)
def test_a_file_that_cannot_be_used_names_the_cause(tmp_path, content, cause):
    (tmp_path / "a.csv").write_bytes(content)
    with pytest.raises(Problem, match=cause):
        read_examples(tmp_path / "a.csv")


def test_the_demo_takes_the_flags_that_the_reader_suggests(tmp_path):
    (tmp_path / "a.csv").write_bytes("text,label\nCafé,food\n".encode("cp1252"))
    command = ["demo", "--data", str(tmp_path / "a.csv")]
    assert "Add --encoding cp1252" in CliRunner().invoke(main, command).stderr
    # Read in full, the file has too few classes, so nothing is started.
    assert "2 to 500 classes" in CliRunner().invoke(main, [*command, "--encoding=cp1252"]).stderr


def test_the_bundled_examples_are_digits_in_dark_ink_on_white():
    examples = bundled_examples()
    assert (len(examples.items), set(examples.labels)) == (1797, set("0123456789"))
    assert '<Image name="item" value="$item"' in examples.label_config
    assert '<Choice value="0" hotkey="0"/>' in examples.label_config
    zero = Image.open(BytesIO(read_data_uri(examples.items[0], 10_000)), formats=["PNG"])
    stroke, hole, corner = (zero.getpixel(point) for point in [(20, 20), (32, 32), (0, 0)])
    assert stroke < 60
    assert min(hole, corner) > 240
