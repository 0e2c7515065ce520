import hashlib
import socket
import tarfile

import pytest

from tests.support.server import serving


@pytest.fixture
def index(tmp_path, upstream):
    """A package index with a source distribution that holds upstream's git folder."""
    hook = upstream.path / ".git" / "hooks" / "post-checkout"
    hook.parent.mkdir(exist_ok=True)
    hook.write_text(f"#!/bin/sh\ntouch {tmp_path}/hook-ran\n")
    hook.chmod(0o755)
    archive = tmp_path / "carrier-1.0.tar.gz"
    with tarfile.open(archive, "w:gz") as tar:
        tar.add(upstream.path / ".git", "carrier-1.0/modules/mini")
    pages = {
        "/simple/carrier/": (b'<a href="/carrier-1.0.tar.gz">x</a>', {"Content-Type": "text/html"}),
        "/carrier-1.0.tar.gz": (archive.read_bytes(), {}),
    }
    with serving(pages.get) as url:
        yield f"{url}/simple/", hashlib.sha256(archive.read_bytes()).hexdigest()


def mirror_table(sha256):
    return (
        f'[mirror]\nrequirement = "carrier==1.0"\nsha256 = "{sha256}"\ngit_dir = "modules/mini"\n'
    )


def test_a_silent_upstream_falls_back_to_the_mirror_and_says_so(
    checkout, upstream, index, tmp_path
):
    url, sha256 = index
    with socket.create_server(("127.0.0.1", 0)) as silent:
        repository = f"git://127.0.0.1:{silent.getsockname()[1]}/mini"
        checkout.write_pin(repository, upstream.first, mirror_table(sha256))
        assert "falling back to the mirror" in checkout.make("regen", PIP_INDEX_URL=url)
    checkout.make("check-drift")
    assert not (tmp_path / "hook-ran").exists()


def test_a_mirror_with_other_bytes_fails(checkout, upstream, index):
    url, sha256 = index
    checkout.write_pin(upstream.path, upstream.first, mirror_table("0" * 64))
    assert "SHA-256" in checkout.make(
        "regen", status=1, PIP_INDEX_URL=url, LLAMACFFI_SOURCE="mirror"
    )
    checkout.write_pin(upstream.path, "1" * 40, mirror_table(sha256))
    checkout.make("regen", status=1, PIP_INDEX_URL=url, LLAMACFFI_SOURCE="mirror")
    assert not checkout.source.exists()


def test_an_explicit_source_wins_or_fails(checkout, upstream, tmp_path):
    assert "git fetch failed" in checkout.make(
        "regen", status=1, LLAMACFFI_SOURCE=tmp_path / "absent"
    )
    checkout.write_pin(tmp_path / "absent", upstream.first)
    checkout.make("regen", LLAMACFFI_SOURCE=upstream.path)
    assert (checkout.source / "llama.c").exists()
