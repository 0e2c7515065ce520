"""An HTTP server for OpenAI's and Anthropic's clients. It needs the `server` extra."""

from llamacffi.server._app import create_app

__all__ = ["create_app"]
