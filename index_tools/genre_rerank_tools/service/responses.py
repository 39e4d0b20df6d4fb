"""Replies in JSON, and the status that each kind of error gets."""

import json
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse

from genre_rerank import GenreRerankError, ModelError, PluginError
from genre_rerank_tools.errors import EngineError
from genre_rerank_tools.service.problems import summary


class Reply(JSONResponse):
    def render(self, content: Any) -> bytes:
        return json.dumps(content).encode()  # as ASCII, which half an emoji survives


def handle_errors(app: FastAPI) -> None:
    app.add_exception_handler(GenreRerankError, _refused)
    app.add_exception_handler(RequestValidationError, _malformed)


def _refused(_: Request, error: Exception) -> Reply:
    ours = isinstance(error, EngineError | ModelError | PluginError)
    return Reply({"detail": str(error)}, 503 if ours else 400)


def _malformed(_: Request, error: Any) -> Reply:
    too_many = any(problem["type"] == "too_long" for problem in error.errors())
    return Reply({"detail": summary(error.errors())}, 413 if too_many else 422)
