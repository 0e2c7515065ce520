"""CSV and TSV as spreadsheets save them, and bad rows among good ones."""

import csv
import json

import pytest

from llamacffi._cli import inputs
from tests.support import cli
from tests.support import tiny as tiny_models

TEXTS = ["one, two; three", 'say "é"', "first\nsecond\n\nfourth", "=1+1", " 007", "a\tb|c", "text"]
BRIEF = ("--temperature", 0, "-n", 4, "--n-threads", 1)


def read(path, **options):
    return [record.label | {"text": record.text} for record in inputs.records([], path, **options)]


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("above", [[], [["Reviews, 2024", "", ""], []], [["Prompt"]], [["sep=;"]]])
def test_a_table_as_a_spreadsheet_saves_it(separator, encoding, above, tmp_path):
    rows = [[str(number), "a note", text] for number, text in enumerate(TEXTS)]
    header = ["ID", "Notes\n(private)", "Text "]
    with (path := tmp_path / "TABLE.CSV").open("w", encoding=encoding, newline="") as file:
        writer = csv.writer(file, delimiter=separator)
        writer.writerows([*above, header, *rows[:2], ["", "", ""], [], *rows[2:], ["", " ", ""]])
    assert read(str(path)) == [dict(zip(("id", header[1], "text"), r, strict=True)) for r in rows]


@pytest.mark.parametrize(
    ("content", "options", "texts"),
    [
        (b'prompt\na, b\n"c; ""d"""\ntext\n', {}, ["a, b", 'c; "d"', "text"]),
        (b'id, "text"\n1, "a, b"\n', {}, ["a, b"]),
        (b"text,n\na,1\ntext,n\nb\n", {}, ["a", "b"]),
        (b"text;My Review\na;b\n", {"column": "my review"}, ["b"]),
        (b"text\ncaf\xe9\n", {"encoding": "cp1252"}, ["café"]),
        (b"text,n\na,1\n", {"form": "lines"}, ["text,n", "a,1"]),
        (b'{"body": "a", "text": "b"}\n', {"form": "jsonl", "column": "body"}, ["a"]),
        (b"", {}, []),
    ],
)
def test_the_column_that_is_read(content, options, texts, tmp_path):
    (path := tmp_path / "a.csv").write_bytes(content)
    assert [row["text"] for row in read(str(path), **options)] == texts


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (
            b"Title\nid;body\n1;a\n",
            "no columns named .* are 'id', 'body': choose one with --column",
        ),
        (b"text,prompt\na,b\n", "has 2 columns named .* are 'text', 'prompt'"),
        (b"id,text\n1,a, b\n", "3 cells under 2 columns"),
        (b"id,text\n1,\n", "'text' is empty"),
        (b'id,text\n1,a\n2,"b\n3,c\n', "line 3: a quoted cell is not closed"),
        (b"id,text\n1,caf\xe9\n", "not valid utf-8 .* --encoding"),
    ],
)
def test_what_is_ambiguous_or_broken_is_named(content, cause, tmp_path):
    (path := tmp_path / "a.csv").write_bytes(content)
    with pytest.raises(ValueError, match=cause):
        read(str(path))


@pytest.mark.parametrize("command", ["run", "embed"])
def test_keep_going_reports_each_bad_row_in_its_place(command, tmp_path):
    model = tiny_models.write(tmp_path / "m.gguf", pooling="MEAN", n_ctx=256)
    rows = b'id,text\na,"x\ny"\nb,%s\nc,caf\xe9\nd,\ne,z\n' % (b"x" * 300)
    (path := tmp_path / "a.csv").write_bytes(rows)
    arguments = (command, model, "-i", path, *BRIEF * (command == "run"))

    stopped = cli(*arguments)
    assert (stopped.returncode, len(stopped.stdout.splitlines())) == (1, 1)
    assert "a.csv, line 4" in stopped.stderr

    result = cli(*arguments, "--keep-going")
    assert list(map(bool, result.stdout.splitlines())) == [True, False, False, False, True]
    *notes, summary = result.stderr.splitlines()
    assert (result.returncode, summary) == (1, "llamacffi: 3 of 5 inputs failed")
    assert all(f"line {n}" in note for n, note in zip((4, 5, 6), notes, strict=True))

    lines = list(map(json.loads, cli(*arguments, "--keep-going", "--json").stdout.splitlines()))
    assert ["error" in line for line in lines] == [False, True, True, True, False]
    assert [lines[at]["id"] for at in (0, 1, 4)] == ["a", "b", "e"]
