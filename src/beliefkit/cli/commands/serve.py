"""`beliefkit serve`."""

from typing import Annotated

import typer

from beliefkit.cli.common import COLLECT, DatabaseUrl, StudyPath, say


def serve(
    study: StudyPath,
    host: Annotated[str, typer.Option(help="Where to listen. 0.0.0.0 lets other machines in.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port, or 0 for any that is free.")] = 8000,
    workers: Annotated[int, typer.Option(min=1, max=64, help="How many processes answer requests.")] = 1,
    db: DatabaseUrl = None,
) -> None:
    """Run the study and its dashboard, and print their links.

    Example: beliefkit serve study.toml --port 8080
    """
    from beliefkit.server.running import serve

    serve(study, host=host, port=port, workers=workers, db=db, announce=say)


def register(app: typer.Typer) -> None:
    app.command(rich_help_panel=COLLECT)(serve)
