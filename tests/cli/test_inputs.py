"""Files as people really save them."""

import itertools
import json
import time

import pytest

from llamacffi._cli import inputs

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
TEXTS = ["first", "  é 中 🙂", "a\u2028b\x0cc"]  # only \r and \n end a line


def texts_in(path, form=None):
    texts = []
    for record in inputs.records([], str(path), form):
        with record.located():
            texts.append(record.text)
    return texts


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("as_json", [False, True])
def test_encodings_and_line_ends(encoding, newline, as_json, tmp_path):
    lines = [json.dumps({"text": t}, ensure_ascii=False) for t in TEXTS] if as_json else TEXTS
    (tmp_path / "file").write_text("\n \n".join(lines), encoding, newline=newline)
    assert texts_in(tmp_path / "file") == TEXTS


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"fine\ncaf\xe9\n", "line 2: not valid utf-8"),
        (b'{"text": "a"}\n\n{"text": \n', "line 3: not JSON"),
        (b'{"text": "a"}\n[1]\n', "line 2: not an object"),
    ],
)
def test_an_error_names_the_line(content, cause, tmp_path):
    (tmp_path / "file").write_bytes(content)
    with pytest.raises(ValueError, match=cause):
        texts_in(tmp_path / "file")


def test_lines_that_look_like_json_can_be_taken_as_text(tmp_path):
    (tmp_path / "file").write_text('{"a": 1}\n')
    assert texts_in(tmp_path / "file", "lines") == ['{"a": 1}']


def test_reading_ahead_is_bounded():
    endless = itertools.count()
    batch = next(inputs.read_ahead(endless, 10))
    time.sleep(0.1)
    assert next(endless) <= len(batch) + 10 + 1
