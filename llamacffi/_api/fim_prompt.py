"""The prompt for filling in the middle of a text, in the prefix-suffix-middle order."""

from collections.abc import Iterable

from llamacffi._native.tokenizer.tokenizer import Tokenizer
from llamacffi._utils import checks
from llamacffi._utils.errors import ModelError

# The repository and the edited file have no names here, so these stand in, as in llama-server.
_REPOSITORY = "myproject"
_EDITED_FILE = "filename"
_BETWEEN_FILES = "\n\n--- snippet ---\n\n"  # for a model with no token for that


def prompt(
    vocab: Tokenizer, prefix: str, suffix: str, files: Iterable[tuple[str, str]] = ()
) -> list[int]:
    """`files` are the names and texts of other files, which go first."""
    markers = vocab.fim_tokens
    if not markers.keys() >= {"pre", "suf", "mid"}:
        message = "this model cannot fill in the middle: its vocabulary has no FIM tokens"
        raise checks.at("suffix", ModelError(message))
    bos = vocab.named["bos"]
    tokens = [bos] if vocab.adds["bos"] and bos is not None else []
    tokens += _other_files(vocab, list(files))
    tokens += [markers["pre"], *vocab.tokenize(prefix, add_special=False)]
    with checks.argument("suffix"):
        tokens += [markers["suf"], *vocab.continuation(checks.text("suffix", suffix))]
    return [*tokens, markers["mid"]]


def _other_files(vocab: Tokenizer, files: list[tuple[str, str]]) -> list[int]:
    markers = vocab.fim_tokens

    def heading(marker: str, name: str) -> list[int]:
        return [markers[marker], *vocab.continuation(f"{name}\n")] if marker in markers else []

    if not files:
        return []
    tokens = heading("rep", _REPOSITORY)
    for name, text in files:
        tokens += heading("sep", name) or vocab.continuation(_BETWEEN_FILES)
        tokens += vocab.continuation(text)
    return tokens + heading("sep", _EDITED_FILE)
