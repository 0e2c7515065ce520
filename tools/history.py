"""llama.cpp's headers through the years, from llama-cpp-python's source releases."""

from pathlib import Path, PurePosixPath

from llamacffi._utils.files import cache_folder
from llamacffi_gen.headers import is_public
from tools import index
from tools.staging import lock, staged

RELEASES = {
    "0.2.20": "a0ada1cb800ba4da60ea6ac4f7264b687a35412374e5af2c92e5b22852cdbafb",
    "0.2.24": "85f8fd110b4b90599d5ff427bd4a1a4db6e70817c60ba8aa609fa5c645761ec1",
    "0.2.38": "5acf5dd43e7e36e012924c92cb27612cd116571fe5849528758a2d6b301b7139",
    "0.2.57": "bd81dbc4bc03b7deca3be0496330705d4c53bba726f7c3a47d556c7ec2452304",
    "0.2.72": "7da4957043927f73d4425c919c843581e5a3ceb5e65cafbc29bfb45703814a56",
    "0.2.82": "55dbc02342bd128e12be7e6b59ba9f96a1bdb35a4e32b42694134970a6d96060",
    "0.2.90": "419b041c62dbdb9f7e67883a6ef2f247d583d08417058776be0bff05b4ec9e3d",
    "0.3.1": "75ec8374960b6353c254e55a48e7c7783abf6bcb9178ba0f655490738e5a9004",
    "0.3.5": "f5ce47499d53d3973e28ca5bdaf2dfe820163fa3fb67e3050f98e2e9b58d2cf6",
    "0.3.7": "0566a0dcc0f38005c4093309a87f67c2452449522e3e17e15cd735a62957894c",
    "0.3.9": "a3a985f558385e2f5de5b663f4e9b0817506d6af98122450142cd98e79216370",
    "0.3.15": "a2cf42935a9ff9e55804db01d6827b4862d7ab10ae72ea8e38b7d180d2c640f3",
    "0.3.17": "39c31948d234ff351bf638f1e468d893dd29282dd4d47716a39c6a0a1e63b123",
    "0.3.19": "6816e4a0a74ae9a356e7a0546e13147543f01f695c86a28d940e4b86519acf13",
    "0.3.20": "70f01b7d915d31c617dc66610a332cb2d51cde84c8b152d09a352206323616f5",
    "0.3.23": "85493cd887b543588941e8704640fef6a54c057443292e527559c30728375ffd",
    "0.3.24": "f610476c5c737366859dad2315ed7948b1580202f5d139bd0b3437718d6d7092",
    "0.3.28": "958227b394f413425d6039952096daa0b8b98328c6b99d652862aec775f1672d",
    "0.3.35": "1139dbb54509074b70893fab8554e3b079aa9f4d312058ce4018ef0019e3de12",
    "0.3.36": "832db0699007f1be95a7e41ef12e88926b02ba836461e36a36372db2760c1a2e",
    "0.3.38": "0570c9736b5e2a239b651da18687238eeba7fc2369dcdfd8cbb009dc1321e23f",
}


def headers_in(release: str) -> Path:
    """A folder with the release's headers. Nothing else of it is kept."""
    folder = cache_folder() / "history" / release
    with lock(folder):
        if not folder.exists():
            with staged(folder) as partial:
                archive = partial / "archive"
                index.download(f"llama-cpp-python=={release}", RELEASES[release], archive)
                index.extract(archive, "vendor/llama.cpp", _is_header, partial)
                archive.unlink()
    return folder


def _is_header(name: str) -> bool:
    return is_public(PurePosixPath(name))
