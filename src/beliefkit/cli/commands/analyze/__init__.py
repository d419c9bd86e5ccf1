"""`beliefkit analyze`. Each module here but `shared` adds its command through `register(group)`."""

from importlib import import_module
from pkgutil import iter_modules

import typer

from beliefkit.cli.common import ANALYSE


def register(app: typer.Typer) -> None:
    """Add the group and its commands."""
    group = typer.Typer(no_args_is_help=True, help="Analyse a file of beliefs, wherever it was collected.")
    for module in iter_modules(__path__):
        if module.name != "shared":
            import_module(f"{__name__}.{module.name}").register(group)
    app.add_typer(group, name="analyze", rich_help_panel=ANALYSE)
