"""`--output`, `--resume`, other columns, and OpenAI's batch format."""

import json
import subprocess
import sys
import time

import numpy as np
import pytest

from tests.support import GREEDY, cli, needs_fork
from tests.support import tiny as tiny_models

pytestmark = pytest.mark.slow

BRIEF = ("--temperature", 0, "-n", 8, "--n-threads", 1)


@pytest.fixture(scope="module")
def embedder(tmp_path_factory):
    return tiny_models.write(tmp_path_factory.mktemp("bulk") / "embedder.gguf", pooling="MEAN")


def rows_of(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def write_rows(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


@pytest.mark.parametrize("command", ["run", "embed"])
def test_a_killed_job_goes_on_with_no_row_lost_or_doubled(command, tiny_path, embedder, tmp_path):
    rows = [{"n": n, "text": f"row {n} " * 4} for n in range(1500)]
    rows[3]["text"] = None
    source, target = write_rows(tmp_path / "in.jsonl", rows), tmp_path / "out.jsonl"
    own = (tiny_path, *BRIEF) if command == "run" else (embedder,)
    arguments = [command, *own, "-i", source, "--output", target, "--resume", "--keep-going"]
    size = 0
    for _ in range(2):
        line = [sys.executable, "-m", "llamacffi", *map(str, arguments)]
        with subprocess.Popen(line, stderr=subprocess.DEVNULL) as process:
            while not (target.exists() and target.stat().st_size > size + 5000):
                assert process.poll() is None
                time.sleep(0.001)
            process.kill()
        with target.open("ab") as file:
            file.write(b'{"n": "half a li')
        size = target.stat().st_size
    assert target.read_bytes().count(b"\n") < len(rows)
    assert cli(*arguments).stdout == ""
    results = rows_of(target)
    assert [row["n"] for row in results] == list(range(len(rows)))
    assert [row["n"] for row in results if "error" in row] == [3]
    assert cli(*arguments).returncode == 0
    assert rows_of(target) == results
    assert sorted(tmp_path.iterdir()) == [source, target]


def test_only_the_same_job_is_resumed(tiny_path, context, tmp_path):
    rows = [{"id": 0, "text": "a"}, {"id": 1, "text": "b"}, {"id": 2}]
    source, target = write_rows(tmp_path / "in.jsonl", rows), tmp_path / "out.jsonl"

    def errors(*more):
        return cli("run", tiny_path, *BRIEF, "-i", source, "--output", target, *more).stderr

    assert "line 3 needs a string" in errors()
    before = target.read_bytes()
    assert "pass --resume" in errors()
    assert "other options" in errors("--resume", "--chat")
    assert "which would be lost" in errors("--resume", "--output", source)
    write_rows(source, rows[1:])
    assert "line 1 has changed" in errors("--resume")
    assert target.read_bytes() == before

    write_rows(source, [*rows[:2], {"id": 2, "text": "c"}])
    assert errors("--resume") == ""
    expected = [context.generate(t, max_tokens=8, sampler=GREEDY).result().text for t in "abc"]
    assert [row["text"] for row in rows_of(target)] == expected
    for others in (rows[:2], [{"id": n + 5, "text": "a"} for n in range(4)]):
        write_rows(source, others)
        assert "does not hold the results" in errors("--resume")


def test_json_keeps_the_other_columns(tiny_path, tmp_path):
    table = "ID;Question;text;max_tokens;;Note\r\n007;a;mine;1;x;=1+1\r\n"
    (source := tmp_path / "in.csv").write_bytes(table.encode("utf-16"))
    result = cli("run", tiny_path, *BRIEF, "-i", source, "--column", "question", "--json")
    row = json.loads(result.stdout)
    own = {"id": "007", "input_text": "mine", "max_tokens": "1", "column_5": "x", "Note": "=1+1"}
    assert list(row.items())[:5] == list(own.items())
    assert len(row["tokens"]) == 8  # a table has no settings


def request(name, url, **body):
    return {"custom_id": name, "method": "POST", "url": f"/v1/{url}", "body": body}


def test_openais_batch_format(tiny_path, context, embedder, tmp_path):
    from openai.types import CreateEmbeddingResponse
    from openai.types.chat import ChatCompletion

    from llamacffi import Model

    messages = [{"role": "user", "content": "Hi"}]
    rows = [
        request("a", "chat/completions", model="gpt", messages=messages, max_tokens=5),
        request("b", "chat/completions", messages=messages, temperature=-1),
        request("c", "responses", input="Hi"),
        request("d", "completions", prompt="a", stream=True),
    ]
    source, target = write_rows(tmp_path / "in.jsonl", rows), tmp_path / "out"
    result = cli("run", tiny_path, *BRIEF, "-i", source, "--output", target, "--keep-going")
    assert (result.returncode, "2 of 4 inputs failed" in result.stderr) == (1, True)
    a, b, c, d = rows_of(target)
    assert a.keys() == d.keys() == {"id", "custom_id", "response", "error"}
    expected = context.chat(messages, max_tokens=5, sampler=GREEDY).result().text
    assert ChatCompletion(**a["response"]["body"]).choices[0].message.content == expected
    assert (b["custom_id"], b["response"]["status_code"]) == ("b", 400)
    assert c["response"]["body"]["usage"]["output_tokens"] == 8
    assert "cannot be streamed" in d["error"]["message"]

    write_rows(source, [request("e", "embeddings", input=["a", "b"])])
    body = json.loads(cli("embed", embedder, "-i", source).stdout)["response"]["body"]
    with Model(embedder) as model:
        vectors = [item.embedding for item in CreateEmbeddingResponse(**body).data]
        assert np.allclose(vectors, model.embed(["a", "b"]), atol=1e-5)


@needs_fork
def test_a_terminal_shows_the_time_left(tiny_path, tmp_path):
    import pexpect

    source = write_rows(tmp_path / "in.jsonl", [{"text": "a"}] * 100_000)
    line = ["-m", "llamacffi", "run", tiny_path, *BRIEF, "-i", source, "--output", tmp_path / "out"]
    with pexpect.spawn(sys.executable, list(map(str, line)), timeout=120) as terminal:
        terminal.expect(r"\d+/100000 \[\d\d:\d\d<\d\d:\d\d")
