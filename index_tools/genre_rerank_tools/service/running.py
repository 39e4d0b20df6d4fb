"""Runs the service until a signal stops it."""

import logging
import signal
import socket
import sys
from asyncio import CancelledError

import uvicorn
from starlette.types import ASGIApp

GRACE_SECONDS = 3


def run(app: ASGIApp, listener: socket.socket) -> None:
    """Open requests get a few seconds to finish, and no longer: a client may never send its end."""
    config = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=GRACE_SECONDS)
    logging.getLogger("uvicorn.error").addFilter(_is_worth_logging)
    # uvicorn raises the signal again once it has stopped. Exiting lets the workers be closed.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    uvicorn.Server(config).run([listener])


def _is_worth_logging(record: logging.LogRecord) -> bool:
    """One line says how many requests were cut short. A traceback for each adds nothing."""
    return not (record.exc_info and isinstance(record.exc_info[1], CancelledError))
