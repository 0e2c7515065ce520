"""What sentence-transformers does to a text before it is tokenized."""

from llamacffi._gguf import own_keys
from llamacffi._gguf.reader import Header
from llamacffi._utils import checks


class EmbeddingPrompt:
    def __init__(self, header: Header, name: str | None, text: str | None = None) -> None:
        """With no `name` or `text`, the model's default prompt if it has one."""
        if name is not None and text is not None:
            raise checks.at("prompt", ValueError("give prompt or prompt_name, not both"))
        self.is_asked_for = name is not None or text is not None
        metadata = header.metadata
        prompts = {
            key.removeprefix(own_keys.PROMPT): text
            for key, text in metadata.items()
            if key.startswith(own_keys.PROMPT)
        }
        if name is not None and checks.text("prompt_name", name) not in prompts:
            advice = "its file has none, so give its text as prompt="
            if prompts:
                advice = checks.suggestion(name, prompts)
            raise checks.at(
                "prompt_name", ValueError(f"the model has no prompt {name!r}: {advice}")
            )
        chosen = metadata.get(own_keys.DEFAULT_PROMPT, "") if name is None else name
        self._text: str = prompts.get(chosen, "") if text is None else checks.text("prompt", text)
        self._lowers = bool(metadata.get(own_keys.LOWER_CASE))

    def __call__(self, text: str) -> str:
        whole = self._text + text
        return whole.lower() if self._lowers else whole
