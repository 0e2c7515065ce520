"""The code in the manual runs, and its links lead somewhere."""

import re

import pytest

from tests.support import ROOT, python
from tools import models

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), ROOT / "vendor/llama.cpp/README.md"]
PAGES.sort()
ON_THE_HUB = "hf:ggml-org/SmolLM3-3B-GGUF"  # too large to download for a test
FILES = {
    "model.gguf": (models.SMOLLM, "q8_0", False),
    "embedder.gguf": (models.MINILM, "f16", False),
    "reranker.gguf": (models.ROBERTA, "f32", False),
    "vision.gguf": (models.SMOLVLM, "f16", False),
    "projector.gguf": (models.SMOLVLM, "f16", True),
}


def code_of(page):
    return "\n".join(re.findall(r"^```python\n(.*?)^```", page.read_text(), re.M | re.S))


# The frameworks of the other page have an environment, and tests, of their own.
RUNNABLE = [page for page in PAGES if code_of(page) and page.name != "clients.md"]


@pytest.mark.parametrize("page", RUNNABLE, ids=lambda page: page.name)
@pytest.mark.real
def test_the_code_runs(page, tmp_path):
    for name, (repository, kind, mmproj) in FILES.items():
        (tmp_path / name).symlink_to(models.converted(repository, kind, mmproj=mmproj))
    result = python(code_of(page).replace(ON_THE_HUB, "model.gguf"), cwd=tmp_path)
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout.strip()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_resolve(page):
    for link in re.findall(r"]\((?!https:)([^)]+)\)", page.read_text()):
        name, _, anchor = link.partition("#")
        target = page.parent / (name or page.name)
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings
            ]
