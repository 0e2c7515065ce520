"""Public transcripts of agents, and edits of real files, from source archives on the index.

Each kind has a part that drafting was tuned on, and a part that is only measured.
"""

import itertools
import json
import re
import tarfile
from collections.abc import Iterator
from typing import NamedTuple

from benchmarks.programs import OUTPUT
from tools import index

_ARCHIVES = {
    "agentdojo==0.1.9": "3e3b17b591d456d19e5760b4bc30a94218220dd6233f05ad830107c1edf655f5",
    "aider-chat==0.70.0": "1841af4bbf56bdb451e3c5cfd9cdaec13da39015c4c04184a24c635c3d7fd21d",
    "aider-chat==0.86.2": "f38a9d322f5609f0c13af82d50c6a11170185b3fdf26956e4a7e89ba19819159",
}
_LONGEST = 12_000  # characters of a conversation


class Turn(NamedTuple):
    prompt: str
    reply: str


def tool_agent(*, is_for_tuning: bool) -> Iterator[Turn]:
    """AgentDojo's runs of the users' own tasks. They do not hold the tools' descriptions."""
    runs = "claude-3-5-sonnet-20240620/(slack|workspace)"
    if not is_for_tuning:
        runs = "gpt-4o-2024-05-13/(banking|travel)"
    files = _files("agentdojo==0.1.9", rf"runs/{runs}/user_task_\d+/none/none.json")
    for name in sorted(files, key=lambda name: name.split("/")[3]):
        messages = []
        for message in json.loads(files[name])["messages"]:
            text = message["content"] or ""
            for call in message.get("tool_calls") or ():
                written = json.dumps({"name": call["function"], "arguments": call["args"]})
                text += f"<tool_call>\n{written}\n</tool_call>"
            messages.append((message["role"], text))
        yield from _turns(messages)


def coding_agent(*, is_for_tuning: bool) -> Iterator[Turn]:
    """The sessions of Aider's author. They do not hold the files that the model was shown."""
    (history,) = _files("aider-chat==0.86.2", "tests/fixtures/chat-history.md").values()
    sessions = history.split("# aider chat started at")
    for session in sessions[300:500] if is_for_tuning else sessions[700:]:
        lines = filter(str.strip, re.split(r"(?m)^(?=#### |> )|(?<=  \n)", session)[1:])
        parts = itertools.groupby(lines, lambda line: line.startswith(("#### ", "> ")))
        messages = [("user" if is_user else "assistant", "".join(own)) for is_user, own in parts]
        if "<<<<<<< SEARCH" in session:
            yield from _turns(messages)


def rewrites(*, is_for_tuning: bool) -> Iterator[Turn]:
    """Modules of Aider, as they stand 16 releases later."""
    old, new = (_files(f"aider-chat=={v}", r"aider/.*\.py") for v in ("0.70.0", "0.86.2"))
    changed = [name for name in sorted(old.keys() & new.keys()) if old[name] != new[name]]
    for name in changed[is_for_tuning::2]:
        if len(old[name]) > 1500:
            asked = f"Bring {name} up to date, and write out all of it.\n\n{old[name]}"
            yield from _turns([("user", asked), ("assistant", new[name])])


def _turns(messages: list[tuple[str, str]]) -> Iterator[Turn]:
    text = ""
    for role, content in messages:
        text += f"\n\n## {role}\n"
        if len(text + content) > _LONGEST:
            return
        if role == "assistant" and content.strip():
            yield Turn(text, content)
        text += content


def _files(requirement: str, pattern: str) -> dict[str, str]:
    archive = OUTPUT / f"{requirement}.tar.gz"
    if not archive.exists():
        OUTPUT.mkdir(parents=True, exist_ok=True)
        index.download(requirement, _ARCHIVES[requirement], partial := archive.with_suffix(""))
        partial.rename(archive)
    found = {}
    with tarfile.open(archive) as tar:
        for member in tar:
            name = member.name.partition("/")[2]
            if re.fullmatch(pattern, name) and (stream := tar.extractfile(member)):
                found[name] = stream.read().decode()
    return found
