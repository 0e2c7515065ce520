"""The public surface is for ever. Add to public_api.txt with care, and never change a line."""

import dataclasses
import inspect
import pickle
import re
from pathlib import Path

import llamacffi
from llamacffi import server
from llamacffi._api.generation_options import ChatOptions, Options
from tests.support import ROOT, output_of

PROTOCOLS = {"__enter__", "__aenter__", "__iter__", "__aiter__", "__await__", "__len__"}
MADE_BY_USERS = {"Model", "Sampler", "Vocab", "TokenLogprob"}


def signature(function):
    parameters = inspect.signature(function).parameters.values()
    plain = [p.replace(annotation=p.empty) for p in parameters if p.name != "self"]
    return str(inspect.Signature(plain))


def members(name, cls):
    if issubclass(cls, Exception):
        yield f"{name} < {cls.__base__.__name__}"
        return
    if name in MADE_BY_USERS:
        yield name + signature(cls.__init__ if dataclasses.is_dataclass(cls) else cls)
    if name == "Sampler":
        names = {"start"}.union(dir(cls)) - cls.__dataclass_fields__.keys()
    else:
        names = {*cls.__annotations__, *dir(cls)} - {*dir(tuple) * issubclass(cls, tuple)}
    for member in sorted(n for n in names if not n.startswith("_") or n in PROTOCOLS):
        value = getattr(cls, member, None)
        yield f"{name}.{member}" + (signature(value) if inspect.isfunction(value) else "")


def surface():
    for name in llamacffi.__all__:
        value = getattr(llamacffi, name)
        if inspect.isclass(value):
            yield from members(name, value)
        elif inspect.isfunction(value):
            yield name + signature(value)
        else:
            for member in value.__all__:
                inner = getattr(value, member)
                yield f"{name}.{member}" + (signature(inner) if inspect.isfunction(inner) else "")
    yield from (f"server.{name}{signature(getattr(server, name))}" for name in server.__all__)
    yield from (f"option {name}" for name in Options.__annotations__)
    own = ChatOptions.__annotations__.keys() - Options.__annotations__.keys()
    yield from (f"chat option {name}" for name in sorted(own))


def test_names_and_signatures_are_pinned():
    assert list(surface()) == Path(__file__).with_name("public_api.txt").read_text().splitlines()


def test_each_name_is_documented():
    """In code font, and a member or an argument in the section that names its owner."""
    pages = ((ROOT / "docs" / page).read_text() for page in ("api.md", "raw.md", "server.md"))
    sections = [
        set(re.findall(r"\w+", " ".join([part.split("\n")[0], *re.findall(r"`+([^`]+)`+", part)])))
        for page in pages
        for part in re.split(r"^## ", page, flags=re.M)
    ]
    missing = []
    for line in surface():
        line = re.sub(r"^(chat )?option |< Exception|__\w+__|=[^,)]+|\*\*\w+", " ", line)
        names = set(re.findall(r"\b[A-Za-z]\w+", line))
        if not any(names <= section | (sections[0] & {"close", "ptr"}) for section in sections):
            missing.append(line)
    assert missing == []


def test_results_pickle_under_their_public_names(context):
    result = context.generate("a", max_tokens=2, logprobs=1).result()
    data = pickle.dumps(result)
    assert b"llamacffi._" not in data
    code = "import pickle, sys; print(pickle.loads(bytes.fromhex(sys.argv[1])))"
    assert output_of(code, data.hex()) == str(result)
