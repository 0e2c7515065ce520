"""The OpenAPI description of the requests that the server takes."""

from collections.abc import Sequence

from pydantic.json_schema import models_json_schema

from llamacffi import __version__
from llamacffi.server._endpoint import Post
from llamacffi.server._wire import Json


def describe(posts: Sequence[Post]) -> Json:
    references, schemas = models_json_schema(
        [(post.body, "validation") for post in posts], ref_template="#/components/schemas/{model}"
    )
    paths = {
        post.path: {
            "post": {
                "summary": post.handler.__doc__,
                "requestBody": {
                    "required": True,
                    "content": {
                        "multipart/form-data" if post.body.is_form else "application/json": {
                            "schema": references[post.body, "validation"]
                        }
                    },
                },
                "responses": {
                    "default": {"description": "An answer or an error, as its dialect's"}
                },
            }
        }
        for post in posts
    }
    return {
        "openapi": "3.1.0",
        "info": {"title": "llamacffi", "version": __version__},
        "paths": paths,
        "components": {"schemas": schemas["$defs"]},
    }
