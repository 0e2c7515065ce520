"""`llamacffi check`: on invented changes, and by mutation on all that llamacffi itself uses."""

import json
import re

import pytest

from llamacffi_gen import check
from llamacffi_gen.headers import Headers
from llamacffi_gen.parse import parse
from tests.gen.support import api_of, headers_of
from tests.support import ROOT, SOURCE, cli, output_of

OLD = """
#define DEPRECATED(f, hint) f
typedef int llama_pos;
typedef bool (* llama_hook)(float progress);
enum llama_pool { LLAMA_POOL_MEAN, LLAMA_POOL_LAST };
struct llama_options { int seed; bool embeddings; enum llama_pool pool; llama_hook on_load; };
struct llama_options llama_defaults(void);
DEPRECATED(void llama_old(void), "use llama_new instead");
void llama_new(void);
// Gives 0 on success.
int llama_run(int count, float penalty_freq);
void llama_place(llama_pos * position);
"""
PROGRAM = '''
"""About llama_old and seed."""
_STRUCT = "llama_options"
class Ours:
    def __init__(self, seed):
        self.seed = seed
        other(seed=seed, text="a seed")
    def options(self):
        return to_c(_STRUCT, seed=1, pool="last")  # seed last
def defaults():
    options = lib.llama_defaults()
    options.on_load = print  # hook
    return options.seed  # seed
def far_away():
    start({"embeddings": True, "pool": 0})  # embeddings
def calls():
    lib.llama_old()  # old
    lib.llama_place(ffi.new("llama_pos *"))
    lib.llama_run(1, 0.5)  # arity
    call("llama_run", count=1, penalty_freq=0.5)  # arity keyword
    return getattr(lib, f"LLAMA_POOL_{name}")  # last
def ready():
    return lib.llama_old() if hasattr(lib, "llama_old") else None
'''


def findings(before, after, folder):
    assert before in OLD
    (folder / "a.py").write_text(PROGRAM)
    apis = api_of(OLD, folder / "old"), api_of(OLD.replace(before, after), folder / "new")
    return check.check([folder / "a.py"], *apis)


@pytest.mark.parametrize(
    ("before", "after", "mark"),
    [
        ("int seed;", "", "seed"),
        ("bool embeddings", "bool embed", "embeddings"),
        ("LLAMA_POOL_LAST", "LLAMA_POOL_FINAL", "last"),
        ("float progress", "float progress, void * data", "hook"),
        ('DEPRECATED(void llama_old(void), "use llama_new instead");', "", "old"),
        ("penalty_freq", "frequency", "keyword"),
        ("int count,", "int count, int more,", "arity"),
        ("int count,", "int64_t count,", None),
        ("typedef int", "typedef int64_t", None),
        ("int seed;", "double more; int seed;", None),
        ("LLAMA_POOL_MEAN,", "LLAMA_POOL_NONE, LLAMA_POOL_MEAN,", None),
        ("void llama_new(void);", "", None),
    ],
)
def test_the_lines_that_break_and_no_others(before, after, mark, tmp_path):
    lines = enumerate(PROGRAM.splitlines(), 1)
    expected = {number for number, line in lines if mark in line.partition("# ")[2].split()}
    assert {own.line for own in findings(before, after, tmp_path) if own.breaks} == expected


@pytest.mark.parametrize(
    ("before", "after", "text"),
    [
        ("Gives 0", "Gives 1", "a.py:19: note: comment changed: llama_run ('0' -> '1')"),
        (
            "void llama_place(llama_pos * position);",
            'DEPRECATED(void llama_place(llama_pos * position), "it does nothing");',
            "a.py:18: note: function deprecated: llama_place (it does nothing)",
        ),
        ("void llama_old", "void llama_older", "llama_old: use llama_new instead"),
        ("bool embeddings", "bool embed", "embed now lies in its place"),
    ],
)
def test_the_report_has_upstreams_advice(before, after, text, tmp_path):
    assert text in check.as_text(findings(before, after, tmp_path))


@pytest.mark.slow
def test_the_command_has_three_formats_and_three_statuses_and_loads_no_library(tmp_path):
    headers_of("void llama_free(void *);", tmp_path / "new")
    (tmp_path / "project" / ".venv").mkdir(parents=True)
    (tmp_path / "project" / ".venv" / "broken.py").write_text("(")
    program = tmp_path / "project" / "a.py"
    program.write_bytes("\ufeff# é\r\nlib.llama_decode(a, b)\r\n".encode())

    def run(against, *flags):
        env = {"LLAMACFFI_PREFIX": tmp_path / "none", "CC": "false"}
        return cli("check", "project", "--against", against, *flags, cwd=tmp_path, env=env)

    result = run("new")
    assert result.returncode == 1
    assert result.stdout.startswith("project/a.py:2: error: function removed: llama_decode: use ")
    assert "| `project/a.py:2` |" in run("new", "--markdown").stdout
    assert json.loads(run("new", "--json").stdout)["findings"][0]["line"] == 2
    assert (run(SOURCE).returncode, run("new", "--baseline", "new").returncode) == (0, 0)
    program.write_text("def (")
    assert (run("new").returncode, "a.py:1: cannot parse" in run("new").stderr) == (2, True)


# Records what a real run asks of the library, which owes nothing to the scanner.
WORKLOAD = """
    import json, sys
    from pathlib import Path
    import numpy as np
    import llamacffi
    from llamacffi import params, raw
    from llamacffi._loader import compat
    from tests.support import tiny, tiny_heads

    folder, used = Path(sys.argv[1]), {"fields": set(), "short": set(), "keywords": set()}
    def spy(owner, name, note):
        function = getattr(owner, name)
        setattr(owner, name, lambda *a, **k: (note(*a, **k), function(*a, **k))[1])
    def bare(ctype):
        return ctype.cname.split()[-1]
    spy(params, "_fill", lambda struct, fields, _: used["fields"].update(
        f"{bare(raw.ffi.typeof(struct))}.{name}" for name in fields))
    spy(params, "_enumerator", lambda _, ctype, value: isinstance(value, str) and
        used["short"].add(f"{bare(ctype)}:{value}"))
    spy(compat, "call", lambda name, **_: used["keywords"].add(name))

    path = tiny.write(folder / "m.gguf", markers=tiny.IMAGE_MARKERS)
    model = llamacffi.Model(path, mmproj=tiny.write_projector(folder / "p.gguf"))
    context = model.context()
    context.set_loras({model.lora(tiny.write_lora(folder / "l.gguf")): 1})
    image = {"type": "image", "image": np.zeros((16, 16, 3), np.uint8)}
    for options in ({"dry_multiplier": 1, "xtc_probability": 0.1}, {"mirostat": 2}):
        sampler = llamacffi.Sampler(**options)
        messages = [{"role": "user", "content": [image, {"type": "text", "text": "a"}]}]
        context.chat(messages, max_tokens=3, sampler=sampler, regex="a+").result()
    context.save(folder / "state")
    context.restore(folder / "state")
    model.embed("a", pooling="mean")
    model.embed_tokens("a")
    llamacffi.estimate_memory(path)
    llamacffi.Vocab(path).tokenize("a")
    heads = llamacffi.Model(tiny_heads.write(folder / "h.gguf", "qwen35"))
    heads.context().generate("ab" * 99, max_tokens=9).result()
    used["globals"] = {name for name in vars(raw.lib) if name[0] != "_"}
    print(json.dumps({kind: sorted(names) for kind, names in used.items()}))
"""


@pytest.fixture(scope="module")
def used(tmp_path_factory):
    return json.loads(output_of(WORKLOAD, tmp_path_factory.mktemp("used"), cwd=ROOT))


def reported(text, folder, *, breaking=True):
    """The names whose change to the cdef `text` is reported for llamacffi's own code."""
    original = ROOT / "llamacffi" / "_generated" / "cdef.h"
    (folder / "cdef.h").write_text(text(original.read_text()))
    apis = (parse(Headers({"cdef.h": f}, ("cdef.h",))) for f in (original, folder / "cdef.h"))
    found = check.check(check.python_files([ROOT / "llamacffi"]), *apis)
    return {own.change.name for own in found if own.breaks or not breaking}


def renamed(words, text):
    return re.sub(r"\w+", lambda word: f"{word[0]}_2" if word[0] in words else word[0], text)


@pytest.mark.slow
def test_each_function_and_enumerator_that_we_use_is_reported_when_it_goes(used, tmp_path):
    names = set(used["globals"])
    assert len(names) > 130
    # Where we first ask whether a name is there, its going is a note.
    assert names - reported(lambda text: renamed(names, text), tmp_path, breaking=False) == set()


@pytest.mark.slow
def test_each_field_that_we_set_is_reported_when_it_is_renamed(used, tmp_path):
    words = {name.partition(".")[2] for name in used["fields"]}

    def mutated(text):
        return re.sub(r"(?m)^    .*;$", lambda line: renamed(words, line[0]), text)

    assert "llama_context_params.embeddings" in used["fields"]
    assert set(used["fields"]) - reported(mutated, tmp_path) == set()


@pytest.mark.slow
def test_each_short_name_that_we_use_is_reported_when_it_goes(used, tmp_path):
    def mutated(text):
        return re.sub(r"(?m)^    (\w+) =", r"    \1X =", text)

    assert "llama_pooling_type:mean" in used["short"]
    assert set(used["short"]) - reported(mutated, tmp_path) == set()


@pytest.mark.slow
def test_our_keywords_and_callbacks_are_reported_when_they_change(used, tmp_path):
    def mutated(text):
        for name in used["keywords"]:
            text = re.sub(rf"(\b{name}\(.*\w)\)", r"\1_2)", text)
        return re.sub(r"(?m)^(typedef .*_callback\)\(.*)\);", r"\1, int more);", text)

    callbacks = {"ggml_log_callback", "ggml_abort_callback", "llama_progress_callback"}
    assert len(used["keywords"]) >= 2
    assert {*used["keywords"], *callbacks} - reported(mutated, tmp_path) == set()
