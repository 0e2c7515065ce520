"""An HTTP server for OpenAI's and Anthropic's clients. It needs the `server` extra."""

from llamacffi.server._app import create_app
from llamacffi.server._in_process import async_http_client, http_client

__all__ = ["async_http_client", "create_app", "http_client"]
