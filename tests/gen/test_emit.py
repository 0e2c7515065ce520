import ast
import re
import sys

import pytest

from llamacffi_gen import emit
from tests.support import ROOT, SOURCE, output_of, run


@pytest.mark.slow
def test_the_committed_files_are_what_the_headers_give(pinned):
    headers, api = pinned
    for name, text in emit.package(api, headers.digest()).items():
        assert (ROOT / "llamacffi" / "_generated" / name).read_text() == text, name


def test_none_of_upstreams_comments_is_committed(pinned):
    headers, _ = pinned
    files = (file for file in (ROOT / "llamacffi" / "_generated").iterdir() if file.is_file())
    committed = "".join(file.read_text() for file in files)
    text = "".join(file.read_text() for file in headers.files.values())
    sentences = set(re.findall(r"// +((?:[A-Za-z]+ ){5}[a-z]+)", text))
    assert len(sentences) > 100
    assert [sentence for sentence in sentences if sentence in committed] == []


@pytest.mark.slow
def test_the_output_does_not_depend_on_the_run(tmp_path):
    code = """
        import hashlib, pathlib, sys
        from llamacffi_gen import emit, headers, parse
        api = parse.parse(headers.Headers.find(pathlib.Path(sys.argv[1])))
        assert "llamacffi" not in sys.modules
        print(hashlib.sha256(repr(emit.package(api, "")).encode()).hexdigest())
    """
    runs = [(1, ROOT), (2, tmp_path)]
    assert (
        len({output_of(code, SOURCE, env={"PYTHONHASHSEED": n}, cwd=cwd) for n, cwd in runs}) == 1
    )


@pytest.mark.slow
def test_the_stubs_catch_mistakes(tmp_path):
    lines = [
        "# mypy: enable-error-code=deprecated",  # as a flag, it would empty mypy's cache
        "from llamacffi import Model, params, raw",
        "model = raw.lib.llama_model_load_from_file(b'x', params.to_c('llama_model_params'))",
        "raw.lib.llama_free(model)",
        "raw.lib.llama_context_default_params().f16_kv",
        "raw.lib.llama_batch_init(1, 0, 1)",
        "Model('x').context(n_cxt=1)",
        "Model('x').context(type_k='q9')",
        "params.to_c('llama_context_params', n_cxt=1)",
        "raw.lib.llama_init_from_model(model, params.to_c('llama_model_params'))",
        "context = raw.lib.llama_init_from_model(model, params.to_c('llama_context_params'))",
        "total: float = sum(list(raw.lib.llama_get_logits(context)[0:4]))",
        "fifth: float = (raw.lib.llama_get_logits(context) + 4)[0]",
        "Model('x').context(n_ctx=raw.lib.llama_model_n_ctx_train(model), type_k='q8_0')",
    ]
    (tmp_path / "user.py").write_text("\n".join(lines))
    report = run(sys.executable, "-m", "mypy", tmp_path / "user.py", cwd=ROOT).stdout
    errors = [line for line in report.splitlines() if "user.py" in line and ": error:" in line]
    assert [int(line.split(":")[1]) for line in errors] == [4, 5, 6, 7, 8, 9, 10], report
    assert "deprecated" in errors[2]


def test_a_wheels_stubs_have_the_comments(pinned):
    tree = ast.parse(emit.commented_stubs(pinned[1]))
    docs = {n.name: ast.get_docstring(n) for n in ast.walk(tree) if isinstance(n, ast.FunctionDef)}
    assert "reverse order" in docs["llama_get_logits_ith"]
    assert sum("\n" in text for text in docs.values() if text and text.startswith("llama.h")) > 120
