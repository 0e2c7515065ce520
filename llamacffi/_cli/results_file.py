"""The file of `--output`, which has a line for each input and can be resumed after a kill.

Until the job ends, a journal beside it has a digest of the settings and of each input so far. With
it, a resumed job is known to be the same one.
"""

import contextlib
import hashlib
import itertools
import json
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from llamacffi._cli.inputs import Record
from llamacffi._utils.files import refuse_same, to_path

_DIGEST_BYTES = 8
_START_OVER = "To start over, delete it"


class ResultsFile:
    def __init__(self, file: BinaryIO, journal: BinaryIO, n_done: int) -> None:
        self._file = file
        self._journal = journal
        self.n_done = n_done  # by earlier runs

    def write(self, record: Record, line: str) -> None:
        self._journal.write(_digest(record.raw))
        self._journal.flush()
        self._file.write(f"{line}\n".encode(errors="backslashreplace"))  # as JSON spells it
        self._file.flush()


@contextlib.contextmanager
def opened(
    name: str, source: str | None, records: Iterator[Record], settings: str, *, resume: bool
) -> Iterator[ResultsFile]:
    """It takes the `records` that are done already."""
    import filelock

    path = to_path(name)
    if source and source != "-":
        refuse_same(path, {to_path(source): "the input"})
    if path.exists() and not path.is_file():
        raise ValueError(f"{path} is no regular file: leave out --output, and redirect stdout")
    journal_path = path.with_name(f".{path.name}.resume")
    lock_path = path.with_name(f".{path.name}.lock")
    with contextlib.ExitStack() as stack:
        file = stack.enter_context(path.open("ab"))
        try:
            stack.enter_context(filelock.FileLock(lock_path, blocking=False))
        except filelock.Timeout:
            raise ValueError(f"another job is writing {path}") from None
        if path.stat().st_size and not resume:
            raise ValueError(f"{path} has results already: pass --resume to go on. {_START_OVER}")
        digests, length = _done(path, journal_path, records, _digest(settings))
        file.truncate(length)  # a kill can leave half a line
        journal = stack.enter_context(journal_path.open("ab"))
        n_kept = min(journal.tell(), len(digests)) if length else 0
        journal.truncate(n_kept)
        journal.write(digests[n_kept:])
        journal.flush()
        yield ResultsFile(file, journal, len(digests) // _DIGEST_BYTES - 1)
    journal_path.unlink()
    lock_path.unlink(missing_ok=True)


def _done(
    path: Path, journal_path: Path, records: Iterator[Record], settings: bytes
) -> tuple[bytearray, int]:
    """The journal for the whole lines in the file, and their length."""
    n_lines = 0
    length = 0
    last_line = b""
    with path.open("rb") as file:
        for line in file:
            if line.endswith(b"\n"):
                n_lines += 1
                length += len(line)
                last_line = line
    journal = journal_path.read_bytes() if n_lines and journal_path.exists() else b""
    if not settings.startswith(journal[:_DIGEST_BYTES]):
        raise ValueError(f"{path} was begun with another model or other options. {_START_OVER}")

    digests = bytearray(settings)
    record = None
    for record in itertools.islice(records, n_lines):
        digest = _digest(record.raw)
        if not digest.startswith(journal[len(digests) : len(digests) + _DIGEST_BYTES]):
            raise ValueError(f"{record.place} has changed since it went into {path}. {_START_OVER}")
        digests += digest
    is_too_long = len(digests) // _DIGEST_BYTES <= n_lines
    if is_too_long or (record and not _may_be_for(record, last_line)):
        raise ValueError(f"{path} does not hold the results of these inputs. {_START_OVER}")
    return digests, length


def _may_be_for(record: Record, line: bytes) -> bool:
    """A finished job has no journal, but its JSON has the inputs' ids."""
    key = "custom_id" if "custom_id" in record.label else "id"
    try:
        written = json.loads(line)
    except ValueError:
        return True
    is_labelled = isinstance(written, dict) and key in written and key in record.label
    return not is_labelled or written[key] == record.label[key]


def _digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=_DIGEST_BYTES).digest()
