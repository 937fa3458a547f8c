"""``medkey serve``."""

import os
from pathlib import Path
from typing import Annotated

import typer

import medkey
from medkey.arguments import check_extra
from medkey.cli.reporting import report


def serve(
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65535, help="0 takes any free port.")
    ] = 8000,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Any but a loopback address needs an API key.")
    ] = "127.0.0.1",
    index: Annotated[
        Path | None, typer.Option(metavar="DIR", help="An archive made by 'medkey index'.")
    ] = None,
    key_file: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Holds the API key. Or set MEDKEY_API_KEY."),
    ] = None,
    workers: Annotated[
        int, typer.Option(metavar="N", min=1, help="How many processes answer requests.")
    ] = 1,
) -> None:
    """Start a page and an HTTP API on this machine."""
    check_extra("the server", "server", "fastapi", "uvicorn")
    from medkey.server import running
    from medkey.server.settings import KEY_VARIABLE, Settings

    key = os.environ.get(KEY_VARIABLE)
    if key_file is not None:
        key = key_file.read_text("utf-8-sig", errors="replace").strip()
    settings = Settings(host, key, index, workers)
    if index is not None:
        medkey.Archive(index).search("")  # a wrong folder is reported now, not at each request
    with running.listen(host, port) as listener:
        report(f"the page is at {running.address(listener)} and the API at /docs; Ctrl-C stops it")
        running.run(settings, listener)
