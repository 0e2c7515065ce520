"""The small real models that the demo, tests and benchmarks use, converted once and cached."""

from pathlib import Path

import llamacffi
from llamacffi._loader import locate
from llamacffi._loader.abi import manifest
from llamacffi._utils.files import cache_folder
from tools.shell import say
from tools.staging import lock

SMOLLM = "HuggingFaceTB/SmolLM2-135M-Instruct"
SMOLLM_360M = "HuggingFaceTB/SmolLM2-360M-Instruct"
SMOLLM_1700M = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
SMOLLM3 = "HuggingFaceTB/SmolLM3-3B"
MINILM = "sentence-transformers/all-MiniLM-L6-v2"
E5 = "intfloat/e5-small-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ROBERTA = "cross-encoder/stsb-distilroberta-base"
MARCO = "cross-encoder/ms-marco-MiniLM-L6-v2"
T5 = "google/flan-t5-small"
SMOLVLM = "HuggingFaceTB/SmolVLM-256M-Instruct"
NLI = "cross-encoder/nli-MiniLM2-L6-H768"

_REVISION = 2  # of what `convert` itself adds to a file


def converted(repository: str, type: str, *, mmproj: bool = False) -> Path:
    """Kept for each llama.cpp commit, because the converter comes with it."""
    commit = manifest.read(locate.BUNDLED)["commit"]
    name = f"{'mmproj-' if mmproj else ''}{repository.partition('/')[2]}-{type}.gguf"
    path = cache_folder() / "models" / f"{commit[:12]}-{_REVISION}" / name
    with lock(path):
        if not path.exists():
            say(f"converting {repository} into {path}")
            llamacffi.convert(f"hf:{repository}", path, type=type, mmproj=mmproj)
    return path


def quantized(repository: str, type: str) -> Path:
    """For the types that only `quantize` makes."""
    source = converted(repository, "q8_0")
    path = source.with_name(source.name.replace("q8_0", type))
    with lock(path):
        if not path.exists():
            say(f"quantizing {repository} into {path}")
            llamacffi.quantize(source, path, type, allow_requantize=True)
    return path
