"""A real server process with a real model, driven by clients and suites that are not ours."""

import json
import re
import sys
from pathlib import Path

import anthropic
import openai
import pydantic
import pytest

from llamacffi._utils.files import cache_folder
from tests.server.support import command
from tests.support import ROOT, SOURCE, run
from tools import models
from tools.staging import lock

pytestmark = pytest.mark.real

HERE = Path(__file__).parent
TEMPLATE = SOURCE / "models" / "templates" / "Qwen-Qwen2.5-7B-Instruct.jinja"
CAPITAL = "What is the capital of France?"
TEMPERATURE = "What is the temperature in Oslo? Use the tool."
ASKED = {"model": "any", "extra_body": {"temperature": 0}}


class Place(pydantic.BaseModel):
    city: str


class get_temperature(pydantic.BaseModel):
    """Get the current temperature in a city."""

    city: str


def user(text):
    return [{"role": "user", "content": text}]


@pytest.fixture(scope="module")
def real():
    writer = models.converted(models.SMOLLM_360M, "q8_0")
    others = models.converted(models.MINILM, "f16"), models.converted(models.MARCO, "f16")
    with command(writer, *others, "--template", TEMPLATE, "--n-ctx", 4096) as server:
        yield server
        assert "failed" not in server.log()


def test_the_sdks(real):
    """In one test, so that one worker starts the server."""
    _chat_completions(real.openai.chat.completions)
    _responses(real.openai.responses)
    _messages(real.anthropic)
    documents = ["Bread is baked.", "Paris is the capital of France."]
    assert real.post("/v1/rerank", query=CAPITAL, documents=documents)["results"][0]["index"] == 1


def _chat_completions(api):
    asked = ASKED | {"max_tokens": 60}
    with api.stream(messages=user(CAPITAL), **asked) as stream:
        assert "Paris" in stream.get_final_completion().choices[0].message.content
    answer = api.parse(messages=user(CAPITAL), response_format=Place, **asked)
    assert answer.choices[0].message.parsed == Place(city="Paris")

    messages, asked["tools"] = user(TEMPERATURE), [openai.pydantic_function_tool(get_temperature)]
    with api.stream(messages=messages, tool_choice="required", **asked) as stream:
        reply = stream.get_final_completion().choices[0].message
    assert reply.tool_calls[0].function.parsed_arguments.city == "Oslo"
    result = {"role": "tool", "tool_call_id": reply.tool_calls[0].id, "content": "17 degrees"}
    assert (
        "17" in api.create(messages=[*messages, reply, result], **asked).choices[0].message.content
    )


def _responses(api):
    asked = ASKED | {"max_output_tokens": 60}
    with api.stream(input=CAPITAL, text_format=Place, **asked) as stream:
        assert stream.get_final_response().output_parsed == Place(city="Paris")

    asked["tools"] = [openai.pydantic_function_tool(get_temperature)]
    first = api.parse(input=TEMPERATURE, tool_choice="required", **asked)
    assert first.output[0].parsed_arguments.city == "Oslo"
    result = {
        "type": "function_call_output",
        "call_id": first.output[0].call_id,
        "output": "17 degrees",
    }
    assert "17" in api.parse(input=[result], previous_response_id=first.id, **asked).output_text


def _messages(client):
    asked, cities = ASKED | {"max_tokens": 60}, []
    with client.messages.stream(messages=user(CAPITAL), **asked) as stream:
        assert "Paris" in "".join(stream.text_stream)
    answer = client.messages.parse(messages=user(CAPITAL), output_format=Place, **asked)
    assert answer.parsed_output == Place(city="Paris")

    @anthropic.beta_tool
    def get_temperature(city: str) -> str:
        """Get the current temperature in a city."""
        cities.append(city)
        return "17 degrees"

    loop = {"messages": user(TEMPERATURE), "tools": [get_temperature], "max_iterations": 3}
    assert "17" in client.beta.messages.tool_runner(**loop, **asked).until_done().content[0].text
    assert cities == ["Oslo"]


@pytest.fixture(scope="session")
def clients():
    """The Python of an environment of their own, since they pin what they depend on."""
    folder = cache_folder() / "clients"
    python = folder / "bin" / "python"
    with lock(folder):
        for step in (
            (sys.executable, "-m", "venv", "--without-pip", folder),
            (
                sys.executable,
                "-m",
                "pip",
                "--python",
                python,
                "install",
                "--group",
                "clients",
                "-e.[server]",
            ),
        ):
            result = run(*step, cwd=ROOT, timeout=800, env={"LLAMACFFI_BUNDLE": 0})
            assert result.returncode == 0, result.stderr
    return python


@pytest.mark.soak
@pytest.mark.parametrize("name", ["langchain", "pydantic_ai", "agents", "cohere", "lm_eval"])
def test_a_framework(name, real, clients, tmp_path):
    result = run(clients, "-I", HERE / "frameworks.py", name, real.url, cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    if name == "lm_eval":
        _check_harness(json.loads(result.stdout.splitlines()[-1]))


PAGE = (ROOT / "docs" / "clients.md").read_text()
SETUP, *EXAMPLES = re.findall(r"^#+ ([^\n]*)\n.*?^```python\n(.*?)^```", PAGE, re.M | re.S)
NO_NETWORK = "import socket; socket.socket.connect = None\n"


@pytest.mark.soak
@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example[0])
def test_the_manuals_examples(example, clients, tmp_path):
    (tmp_path / "model.gguf").symlink_to(models.converted(models.SMOLLM_360M, "q8_0"))
    (tmp_path / "embedder.gguf").symlink_to(models.converted(models.MINILM, "f16"))
    code = NO_NETWORK + SETUP[1] + example[1]
    result = run(
        clients, "-I", "-c", code, cwd=tmp_path, env={"LITELLM_LOCAL_MODEL_COST_MAP": True}
    )
    assert result.returncode == 0, result.stderr
    assert "Paris" in result.stdout


def _check_harness(scored):
    from llamacffi import Model

    with Model(models.converted(models.SMOLLM_360M, "q8_0")) as model:
        context = model.context(n_ctx=256)
        for prompt, choice, score in scored:
            assert score == pytest.approx(context.score_choices(prompt, [choice])[0], abs=0.3)
    assert len(scored) == 9


UPSTREAMS_OWN = {
    "its test model's words, token counts or template": """
        chat_completion chat_completion_cached_tokens chat_completion_stream tokenize_with_bos
        chat_completion_with_openai_library responses_with_openai_library
        anthropic_output_config_effort anthropic_thinking_history_in_count_tokens
        anthropic_vision_base64_with_multimodal_model
    """,
    "llama-server's flags": """
        context_size_exceeded context_size_exceeded_stream
        embedding_pooling_none embedding_pooling_none_oai
    """,
    "its debugging fields and routes": """
        chat_template chat_template_assistant_prefill apply_chat_template verbose_debug
        chat_template_continue_final_message_vllm_compat chat_completion_with_timings_per_token
        return_progress responses_stream_with_llama_telemetry anthropic_thinking_history_in_template
    """,
    "no 400 for token ids to embed, no messages, or an image without a projector": """
        embedding_mixed_input anthropic_empty_messages
        anthropic_tool_result_with_image anthropic_vision_format_accepted
    """,
}


@pytest.mark.soak
def test_upstreams_server_suite(real, clients):
    names = ("chat_completion", "embedding", "tokenize", "compat_oai_responses", "compat_anthropic")
    left_out = {f"test_{name}" for group in UPSTREAMS_OWN.values() for name in group.split()}
    options = {
        "cwd": SOURCE / "tools" / "server" / "tests",
        "env": {"DEBUG_EXTERNAL": 1, "PORT": real.url.rpartition(":")[2]},
    }
    # Its conftest.py would download models.
    pytest_ = (clients, "-B", "-m", "pytest", "-q", "--noconftest", "-p", "no:cacheprovider")
    files = [f"unit/test_{name}.py" for name in names]
    listed = run(*pytest_, "--collect-only", "-m", "not slow", *files, **options).stdout
    tests = re.findall(r"^(unit/\S+::(\w+))", listed, re.M)
    chosen = sorted({test for test, name in tests if name not in left_out})
    # It refuses two final assistant messages, where we take any order of roles.
    any_order = (
        "--deselect=unit/test_chat_completion.py::test_invalid_chat_completion_req[messages7]"
    )
    result = run(*pytest_, "--tb=short", any_order, *chosen, timeout=850, **options)
    assert result.returncode == 0, result.stdout
    assert int(re.search(r"(\d+) passed", result.stdout)[1]) >= 74


@pytest.mark.soak
def test_schemathesis_finds_no_server_error(clients, tiny_path, encoder_paths, tmp_path):
    with command(tiny_path, *encoder_paths, "--n-ctx", 256, "--n-threads", 1) as server:
        result = run(
            *(clients.with_name("schemathesis"), "run", f"{server.url}/openapi.json"),
            *("--checks", "not_a_server_error", "--max-examples", 25, "--seed", 1),
            *("--phases", "coverage,fuzzing", "--suppress-health-check", "all"),
            cwd=tmp_path,
            timeout=850,
        )
        assert result.returncode == 0, result.stdout + server.log()[-3000:]
        assert server.log().count(" 200 in ") > 100
        assert "failed" not in server.log()
