"""Real libraries with their own headers and with others', with and without their records."""

import shutil

import pytest

from llamacffi._loader import locate
from llamacffi_gen.headers import Headers
from tests.compat.conftest import BUILDS, installed
from tests.loader.conftest import load, set_commit
from tools.history import RELEASES, headers_in

pytestmark = pytest.mark.compat

# Libraries with headers that are days or weeks away and declare something else, and whether
# probing alone notices. docs/own-build.md gives the sum.
NEIGHBOURS = {
    (6191, "0.3.15"): True,
    (6402, 6441): True,
    (6441, 6402): False,
    (7880, "0.3.17"): True,
    (8224, "0.3.17"): True,
    (8606, "0.3.20"): False,
    (8646, "0.3.19"): False,
    (9222, "0.3.23"): True,
    (9222, "0.3.24"): True,
    ("pin", "0.3.35"): True,
    ("pin", "0.3.36"): True,
}


def folder_of(headers):
    return headers_in(headers) if headers in RELEASES else installed(headers)


@pytest.fixture(scope="module")
def anonymous(tmp_path_factory):
    """Gives a build's libraries in a folder where nothing says what they are."""
    root = tmp_path_factory.mktemp("anonymous")

    def copy(build):
        if not (folder := root / str(build)).exists():
            ours = {file.name for file in locate.choose(installed(build)).load_order}
            folder.mkdir()
            for file in (installed(build) / "lib").iterdir():  # the rest are what they link to
                if file.name.startswith(tuple(name.partition(".")[0] + "." for name in ours)):
                    shutil.copy(file, folder, follow_symlinks=False)
                else:
                    (folder / file.name).symlink_to(file)
            if build == "pin":
                set_commit(folder, "unknown")
        return folder

    return copy


@pytest.mark.sample
@pytest.mark.parametrize("build", [*BUILDS, "pin"])
def test_a_right_pair_is_proven(build):
    said = load(installed(build), LLAMACFFI_HEADERS=installed(build))
    assert "'provenance': 'proven'" in said, said


@pytest.mark.sample
@pytest.mark.parametrize("headers", [*BUILDS, "pin"])
@pytest.mark.parametrize("library", [*BUILDS, "pin"])
def test_probing_alone_accepts_only_the_right_pair(library, headers, anonymous):
    said = load(anonymous(library), LLAMACFFI_HEADERS=installed(headers))
    assert ("probed only" if library == headers else "AbiMismatchError") in said, said


@pytest.mark.parametrize(("library", "headers"), NEIGHBOURS)
def test_neighbours_are_refused_by_the_record_and_never_proven(library, headers, anonymous):
    said = load(installed(library), LLAMACFFI_HEADERS=folder_of(headers))
    assert said.startswith("AbiMismatchError"), said
    said = load(anonymous(library), LLAMACFFI_HEADERS=folder_of(headers))
    assert ("AbiMismatchError" if NEIGHBOURS[library, headers] else "probed only") in said, said


def test_history_stale_mtmd_headers_are_refused_by_probing(anonymous, tmp_path):
    files = Headers.find(installed("pin")).files
    stale = Headers.find(headers_in("0.3.28")).files
    for name, file in files.items():
        shutil.copy(stale[name] if name.startswith("mtmd") else file, tmp_path)
    said = load(anonymous("pin"), LLAMACFFI_HEADERS=tmp_path)
    assert (said.startswith("AbiMismatchError"), "mtmd_context_params" in said) == (True, True)
