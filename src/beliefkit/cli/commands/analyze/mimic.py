"""`beliefkit analyze mimic`."""

from pathlib import Path
from typing import Annotated

import typer

from beliefkit.cli.commands.analyze import shared
from beliefkit.cli.commands.analyze.shared import OUTPUT, option
from beliefkit.cli.common import AsJson, DatabaseUrl, progress
from beliefkit.errors import InputError

_SOURCES = "The original app's oTree export, a study file, or the folder that `beliefkit data` wrote."
_PAPER = "Show the paper's means beside yours. Default: if the screens are the paper's."


def mimic(
    file: Annotated[Path, typer.Argument(metavar="FILE", help=_SOURCES)],
    as_published: Annotated[
        bool,
        typer.Option("--as-published", help="Follow the authors' scripts, which drop untouched screens."),
    ] = False,
    paper: Annotated[
        bool | None, typer.Option("--paper/--no-paper", help=_PAPER, rich_help_panel=OUTPUT)
    ] = None,
    db: DatabaseUrl = None,
    where: shared.Where = None,
    sheet: shared.Sheet = None,
    encoding: shared.Encoding = None,
    out: shared.Out = None,
    screens: Annotated[
        Path | None,
        option("--screens", "FILE", "Save each subject's screens: CSV, XLSX, Stata or Parquet.", OUTPUT),
    ] = None,
    files: shared.Files = None,
    figure_formats: shared.FigureFormats = shared.ALL_FORMATS,
    as_json: AsJson = False,
) -> None:
    """Compare interfaces by how well people copy target distributions.

    Example: beliefkit analyze mimic all_apps_wide.csv --as-published --out report.html
    """
    from beliefkit.analysis.mimic import analyze_mimic
    from beliefkit.reports.mimic import mimic_report
    from beliefkit.reports.mimic_files import read_mimic, save_screens

    output = shared.Output(out, files, figure_formats, as_json)
    if screens and screens.resolve() == file.resolve():
        raise InputError(f"--screens would overwrite {file.name}. Give another file name.")
    with progress("Analysing"):
        data = read_mimic(file, where=where, db=db, sheet=sheet, encoding=encoding)
        result = analyze_mimic(data, as_published=as_published)
    if screens:
        save_screens(result, screens)
        typer.echo(f"Wrote {screens}.", err=True)
    output.deliver(mimic_report(result, source=file.resolve().name, paper=paper), result.to_dict)


def register(group: typer.Typer) -> None:
    """Add the command."""
    group.command()(mimic)
