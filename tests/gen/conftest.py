import pytest

from llamacffi_gen.headers import Headers
from llamacffi_gen.parse import parse
from tests.support import SOURCE


@pytest.fixture(scope="session")
def pinned():
    headers = Headers.find(SOURCE)
    return headers, parse(headers)
