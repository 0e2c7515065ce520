"""OpenAI's Transcriptions, as a chat with a model that takes audio."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field

from llamacffi import Event, Result
from llamacffi.server._bodies import Count
from llamacffi.server._endpoint import Call
from llamacffi.server._errors import RequestError
from llamacffi.server._sampling_fields import Sampled
from llamacffi.server._task import GenerationTask, Writer, is_cut_short
from llamacffi.server._wire import Frame, Json

_INSTRUCTION = "Transcribe audio to text"  # as llama-server has it


class Request(Sampled):
    model_config = ConfigDict(strict=False)  # a form's values are all text
    is_form = True

    file: Annotated[bytes, Field(strict=True)]
    language: Annotated[str, Field(max_length=64)] = ""
    prompt: str = ""
    response_format: Literal["json", "text"] = "json"  # the others need timestamps
    chunking_strategy: Literal["auto"] = "auto"
    max_tokens: Count | None = None

    def sampling(self) -> Json:
        return {"temperature": 0} | super().sampling()


def create(call: Call, request: Request) -> Writer:
    """Write down what is said in a WAV, MP3 or FLAC file."""
    instruction = _INSTRUCTION
    if request.language:
        instruction += f" (language: {request.language})"
    if request.prompt:
        instruction = f"Context: {request.prompt}\n\n{instruction}"
    content: list[Any] = [
        {"type": "text", "text": instruction},
        {"type": "audio", "audio": request.file},
    ]
    task = GenerationTask(
        body=request,
        messages=[{"role": "user", "content": content}],
        options={"max_tokens": request.max_tokens, "reasoning": False},
        fields={"messages": "file"},
    )
    return _Writer(call.served, task).start(call.client)


class _Writer(Writer):
    def event(self, index: int, event: Event) -> Iterator[Frame]:
        if event.kind == "content" and event.text:
            yield {"type": "transcript.text.delta", "delta": event.text}

    def ended(self, index: int, result: Result) -> Iterator[Frame]:
        # The API has no way to say that a transcript is cut off.
        if is_cut_short(result) and "max_tokens" not in self.task.options:
            message = "the transcript does not fit the model's context: send a shorter clip"
            raise RequestError(message, "file", code="context_length_exceeded")
        yield {"type": "transcript.text.done", **self._transcript()}

    def whole(self) -> Json | str:
        assert isinstance(self.task.body, Request)
        transcript = self._transcript()
        return transcript["text"] if self.task.body.response_format == "text" else transcript

    def _transcript(self) -> Json:
        n_prompt, _, n_output = self.usage()
        usage = {
            "type": "tokens",
            "input_tokens": n_prompt,
            "output_tokens": n_output,
            "total_tokens": n_prompt + n_output,
        }
        return {"text": self.results[0].message["content"], "usage": usage}
