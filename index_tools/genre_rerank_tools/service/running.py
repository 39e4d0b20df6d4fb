"""Runs the service until a signal stops it."""

import asyncio
import logging
import signal
import socket

import uvicorn
from starlette.types import ASGIApp

GRACE_SECONDS = 3


def run(app: ASGIApp, listener: socket.socket) -> None:
    """Open requests get a few seconds to finish, and no longer: a client may never send its end."""
    config = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=GRACE_SECONDS)
    logging.getLogger("uvicorn.error").addFilter(_is_worth_logging)
    server = uvicorn.Server(config)
    # uvicorn raises the signal again once it has stopped, which would leave the workers running.
    signal.signal(signal.SIGTERM, server.handle_exit)
    # `asyncio.run` would wait for every request's thread, and one may be waiting for the engine.
    asyncio.new_event_loop().run_until_complete(server.serve([listener]))


def _is_worth_logging(record: logging.LogRecord) -> bool:
    """One line says how many requests were cut short. A traceback for each adds nothing."""
    return not (record.exc_info and isinstance(record.exc_info[1], asyncio.CancelledError))
