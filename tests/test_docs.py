"""The examples and the code in the manual run, and its links lead somewhere."""

import re
import sys

import pytest

from tests.support import ROOT, SOURCE, python, run
from tools import models

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), ROOT / "vendor/llama.cpp/README.md"]
FILES = {
    "model.gguf": (models.SMOLLM, "q8_0", False),
    "embedder.gguf": (models.MINILM, "f16", False),
    "reranker.gguf": (models.ROBERTA, "f32", False),
    "vision.gguf": (models.SMOLVLM, "f16", False),
    "projector.gguf": (models.SMOLVLM, "f16", True),
}


def code_of(page):
    return "\n".join(re.findall(r"^```python\n(.*?)^```", page.read_text(), re.M | re.S))


@pytest.mark.parametrize("page", list(filter(code_of, PAGES)), ids=lambda page: page.name)
@pytest.mark.real
def test_the_code_runs(page, tmp_path):
    for name, (repository, kind, mmproj) in FILES.items():
        (tmp_path / name).symlink_to(models.converted(repository, kind, mmproj=mmproj))
    result = python(code_of(page), cwd=tmp_path)
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout.strip()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_resolve(page):
    for link in re.findall(r"]\((?!https:)([^)]+)\)", page.read_text()):
        name, _, anchor = link.partition("#")
        assert (page.parent / name).exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", (page.parent / name).read_text(), re.M)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]


@pytest.mark.real
def test_both_simple_examples_give_the_same_text():
    path = models.converted(models.SMOLLM, "f32")
    safe, raw = (
        run(sys.executable, ROOT / "examples" / name, path).stdout
        for name in ("simple.py", "simple_raw.py")
    )
    assert "Kathmandu" in safe
    assert safe == raw


@pytest.mark.real
@pytest.mark.parametrize("template", ["", "Qwen-Qwen2.5-7B-Instruct"])
def test_the_agent_uses_both_tools_and_answers(template):
    path = models.converted(models.SMOLLM_360M, "q8_0")
    files = [SOURCE / "models" / "templates" / f"{template}.jinja"] * bool(template)
    text = run(sys.executable, ROOT / "examples" / "agent.py", path, *files).stdout
    temperature, product = re.findall(r"^assistant: (.*?)(?=^user: |\Z)", text, re.M | re.S)
    assert "17" in temperature
    assert str(1234 * 56) in product.replace(",", "")


@pytest.mark.real
def test_the_demo():
    text = run(sys.executable, "-m", "examples.demo", cwd=ROOT).stdout
    alike, unlike = map(float, re.findall(r"^ *(-?\d\.\d\d)  ", text, re.M))
    assert "Kathmandu" in text
    assert alike > 0.5 > unlike
