"""The examples, on real models."""

import json
import re
import sys

import pytest

from tests.support import ROOT, SOURCE, run, succeed
from tools import models

pytestmark = pytest.mark.real


def example(name, *arguments):
    return succeed(sys.executable, ROOT / "examples" / name, *arguments)


def larger():
    return models.converted(models.SMOLLM_360M, "q8_0")


def test_both_simple_examples_give_the_same_text():
    path = models.converted(models.SMOLLM, "f32")
    assert "Kathmandu" in (text := example("simple.py", path))
    assert example("simple_raw.py", path) == text


@pytest.mark.parametrize("template", ["", "Qwen-Qwen2.5-7B-Instruct"])
def test_the_agent_uses_both_tools_and_answers(template):
    files = [SOURCE / "models" / "templates" / f"{template}.jinja"] * bool(template)
    text = example("agent.py", larger(), *files)
    temperature, product = re.findall(r"^assistant: (.*?)(?=^user: |\Z)", text, re.M | re.S)
    assert "17" in temperature
    assert str(1234 * 56) in product.replace(",", "")


def test_a_question_is_answered_from_the_right_file(tmp_path):
    filler = "The office plants are watered by whoever is on kitchen duty that week.\n\n" * 20
    (tmp_path / "office.md").write_text(filler)
    (tmp_path / "travel.txt").write_text(f"{filler}The ferry to the island leaves from pier 17.")
    encoders = (models.converted(models.MINILM, "f16"), models.converted(models.ROBERTA, "f32"))
    text = example("answer.py", larger(), *encoders, tmp_path, "Which pier does the ferry use?")
    answer, _, source = text.strip().rpartition("\nSource: ")
    assert ("17" in answer, source) == (True, str(tmp_path / "travel.txt"))


def test_rows_are_extracted(tmp_path):
    (table := tmp_path / "orders.csv").write_text(
        'text\n"Hello, please send 12 chairs to Oslo."\nWe need 300 bolts in Lima by Friday.\n'
    )
    orders = list(map(json.loads, example("extract.py", larger(), table).splitlines()))
    # The model finds "Lima" and "lima" about as likely, so rounding decides between them.
    found = [(order["quantity"], order["city"].lower()) for order in orders]
    assert found == [(12, "oslo"), (300, "lima")]


def test_reviews_are_classified():
    text = example("classify.py", larger(), "Wonderful, I love it.", "Awful. I want a refund.")
    labels, chances = zip(*(line.split()[:2] for line in text.splitlines()), strict=True)
    assert labels == ("positive", "negative")
    assert all(0.7 < float(chance) <= 1 for chance in chances)


def test_a_stale_ctypes_binding_is_found_out(tmp_path):
    (tmp_path / "binding.py").write_text(
        "from ctypes import *\n"
        "class llama_logit_bias(Structure): _fields_ = [('token', c_int32), ('bias', c_float)]\n"
        "class llama_token_data(Structure): _fields_ = [('id', c_int32), ('p', c_float)]\n"
    )
    command = (sys.executable, ROOT / "examples" / "check_ctypes.py", "binding", SOURCE)
    assert run(*command, env={"PYTHONPATH": tmp_path}).stdout.splitlines() == [
        "llama_token_data has 8 bytes, where C has 12",
        "llama_token_data.p is at 4, where C has it at 8",
    ]


def test_the_demo():
    text = succeed(sys.executable, "-m", "examples.demo", cwd=ROOT)
    alike, unlike = map(float, re.findall(r"^ *(-?\d\.\d\d)  ", text, re.M))
    assert "Kathmandu" in text
    assert alike > 0.5 > unlike
