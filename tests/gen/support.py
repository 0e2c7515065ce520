from llamacffi_gen import probe
from llamacffi_gen.headers import Headers
from llamacffi_gen.layout import make_ffi
from llamacffi_gen.parse import parse


def headers_of(text, folder):
    folder.mkdir(exist_ok=True)
    (folder / "llama.h").write_text(f"#include <stdbool.h>\n#include <stdint.h>\n{text}")
    return Headers.find(folder)


def api_of(text, folder):
    return parse(headers_of(text, folder))


def disagreements(api, headers):
    return probe.disagreements(api, make_ffi(api), headers)
