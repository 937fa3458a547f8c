"""The listening socket and the processes that serve it."""

import errno
import gc
import logging
import socket
import sys
from contextlib import suppress
from functools import partial

import uvicorn
from fastapi import FastAPI
from uvicorn.supervisors import Multiprocess

from medkey.errors import UsageError
from medkey.server.app import create_app
from medkey.server.settings import Settings

_GRACE = 3
"""Seconds that running requests get after Ctrl-C."""

_TURN = 0.001
"""Seconds that a thread may keep the interpreter, so that long work delays the rest little."""


def listen(host: str, port: int) -> socket.socket:
    """A socket that takes connections.

    Raises:
        UsageError: The port is taken, or the address is not this machine's.
    """
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise UsageError(f"port {port} is in use; choose another with --port") from None
        cause = str(error.strerror).partition(" (")[0].lower()
        raise UsageError(f"cannot listen on {host}, port {port}: {cause}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address(listener: socket.socket) -> str:
    """The URL of the page."""
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def run(settings: Settings, listener: socket.socket) -> None:
    """Serve until interrupted."""
    config = uvicorn.Config(
        partial(_start, settings),
        factory=True,
        workers=settings.workers,
        ws="none",
        log_config=None,
        access_log=False,
        server_header=False,
        proxy_headers=False,
        timeout_graceful_shutdown=_GRACE,
        timeout_worker_healthcheck=60,
    )
    with suppress(KeyboardInterrupt):
        if settings.workers == 1:
            uvicorn.Server(config).run([listener])
        else:
            Multiprocess(config, sockets=[listener]).run()


def _start(settings: Settings) -> FastAPI:
    """Set up a process that serves. No library may log, since any could quote a request."""
    logging.disable()
    sys.setswitchinterval(_TURN)
    app = create_app(settings)
    gc.freeze()  # the collector need not walk the libraries' objects during requests
    return app
