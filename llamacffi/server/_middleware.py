"""Who may use the server."""

import hashlib
import hmac
import ipaddress
import re
from collections.abc import Collection

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from llamacffi.server._errors import RequestError

_CLIENT = "llamacffi.client"


def client_of(scope: Scope) -> str:
    """What stands for a request's API key. It is empty where the server has none."""
    return str(scope.get(_CLIENT, ""))


class _Guard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        error = scope["type"] == "http" and self._refusal(scope, Headers(scope=scope))
        await (error.response(scope) if error else self._app)(scope, receive, send)

    def _refusal(self, scope: Scope, headers: Headers) -> RequestError | None:
        raise NotImplementedError


class SiteGuard(_Guard):
    """Keeps web pages out: other sites' by Origin, and by Host those that rebind their name."""

    def __init__(self, app: ASGIApp, hosts: Collection[str], origins: Collection[str]) -> None:
        super().__init__(app)
        self._hosts = re.compile(_any_of(["localhost", *map(_host_name, hosts)]))
        self._origins = re.compile(origin_pattern(origins))

    def _refusal(self, scope: Scope, headers: Headers) -> RequestError | None:
        for host in map(_host_name, headers.getlist("host")):
            if not (self._hosts.fullmatch(host) or _is_address(host)):
                message = f"the Host {host!r} is not allowed: start the server with --allow-host"
                return RequestError(message, status=403)
        for origin in headers.getlist("origin"):
            if not self._origins.fullmatch(origin):
                advice = "start the server with --allow-origin"
                return RequestError(f"the Origin {origin!r} is not allowed: {advice}", status=403)
        return None


class KeyGuard(_Guard):
    def __init__(self, app: ASGIApp, keys: Collection[str]) -> None:
        super().__init__(app)
        # Digests, so that their lengths are hidden too.
        self._digests = [hashlib.sha256(key.encode()).hexdigest() for key in keys]

    def _refusal(self, scope: Scope, headers: Headers) -> RequestError | None:
        if scope["path"].removeprefix(scope.get("root_path", "")) == "/health":
            return None
        scheme, _, token = headers.get("authorization", "").partition(" ")
        bearer = token.strip() if scheme.lower() == "bearer" else ""
        for key in (bearer, headers.get("x-api-key", "")):
            digest = hashlib.sha256(key.encode("latin-1")).hexdigest()
            if any(hmac.compare_digest(digest, known) for known in self._digests):
                scope[_CLIENT] = digest
                return None
        return RequestError(
            "the API key is missing or wrong: send it as a bearer token or as x-api-key",
            status=401,
            code="invalid_api_key",
            headers={"WWW-Authenticate": "Bearer"},
        )


def origin_pattern(origins: Collection[str]) -> str:
    """Raises for one that no browser could send."""
    for origin in origins:
        if not re.fullmatch(r"\*|null|[a-z*][a-z0-9+.*-]*://[^/\s?#]+", origin):
            raise ValueError(
                f"the origin {origin!r} can never match: give a scheme and a host and no path, as "
                "in https://app.example, http://localhost:* or chrome-extension://*"
            )
    return _any_of(origins)


def _any_of(names: Collection[str]) -> str:
    """`*` stands for any part of a name, or alone for any name."""
    patterns = [".*" if name == "*" else re.escape(name).replace(r"\*", "[^/]*") for name in names]
    return f"(?i:{'|'.join(patterns)})" if patterns else "(?!)"


def _host_name(host: str) -> str:
    return re.sub(r":\d*$", "", host.lower())


def _is_address(host: str) -> bool:
    try:
        ipaddress.ip_address(host.removeprefix("[").removesuffix("]"))
    except ValueError:
        return False
    return True
