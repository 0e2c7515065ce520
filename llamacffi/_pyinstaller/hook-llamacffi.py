"""Adds what llamacffi finds by path or imports by name: the library and its declarations."""

from PyInstaller.utils.hooks import collect_submodules, copy_metadata

from llamacffi._loader.locate import BUNDLED

hiddenimports = ["_cffi_backend", *collect_submodules("llamacffi._generated")]
datas = [
    (str(file), str(file.parent.relative_to(BUNDLED.parent.parent)))
    for file in BUNDLED.rglob("*")
    if file.is_file() and file.relative_to(BUNDLED).parts[0] != "converter"
]
datas += copy_metadata("llguidance")  # which reads its own version from there
