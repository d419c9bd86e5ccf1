"""`audit`."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from beliefkit.cli.common import DESIGN, AsJson, print_json, say
from beliefkit.errors import InputError, quoted

if TYPE_CHECKING:
    from beliefkit.payments.audit import Audited

RULE, DEVICE, MONEY = "The rule", "The device", "Money"


class Ties(StrEnum):
    WIN = "win"
    LOSE = "lose"
    EVENT = "event"
    NO_EVENT = "no-event"


def _option(panel: str, metavar: str | None, text: str, *flag: str) -> Any:
    return typer.Option(*flag, metavar=metavar, help=text, rich_help_panel=panel)


def audit(
    file: Annotated[
        Path | None,
        typer.Argument(
            metavar="[FILE]", help="A study, or a table with the columns report, event and no_event."
        ),
    ] = None,
    event: Annotated[
        str | None, _option(RULE, "EXPR", "The chance to win if the event happens, in p.")
    ] = None,
    no_event: Annotated[str | None, _option(RULE, "EXPR", "The chance to win if it does not.")] = None,
    rule: Annotated[
        str | None, _option(RULE, "NAME", "A built-in rule for events, such as matching.")
    ] = None,
    scale: Annotated[int | None, _option(RULE, "N", "Reports run from 0 to N. Default: 10.")] = None,
    unit: Annotated[
        str | None, _option(RULE, "N", "What a certain win is written as, such as 100. Default: 1.")
    ] = None,
    dice: Annotated[str | None, _option(DEVICE, "LOW..HIGH", "Two dice, compared with the report.")] = None,
    draw: Annotated[str | None, _option(DEVICE, "LOW..HIGH", "One draw, compared with the chance.")] = None,
    high_wins: Annotated[
        bool, _option(DEVICE, None, "High draws win, rather than low ones.", "--high-wins")
    ] = False,
    ties: Annotated[
        Ties | None, _option(DEVICE, None, "When a tie wins. Default: what is right for faces from 1.")
    ] = None,
    out_of: Annotated[
        int | None,
        _option(DEVICE, "N", "Multiply the report or chance by N before comparing. Default: the faces."),
    ] = None,
    cash: Annotated[
        bool, _option(MONEY, None, "The rule gives a share of the prize, with no lottery.", "--cash")
    ] = False,
    prize: Annotated[str | None, _option(MONEY, "AMOUNT", "Show costs in money too.")] = None,
    currency: Annotated[str | None, _option(MONEY, "CODE", "The prize's currency. Default: USD.")] = None,
    risk_aversion: Annotated[
        float, _option(MONEY, "R", "For cash rules, the r of the utility x^(1-r).")
    ] = 0.5,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="Write the audit, with its plots.")
    ] = None,
    files: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Save each plot as SVG, PDF and PNG, and each table.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Test whether the truth pays best under a rule, as it is played. Exits 1 if not, or if a device is inexact.

    Example: beliefkit audit --event "1-(1-p)^2" --no-event "1-p^2" --scale 100 --draw 1..100
    """
    from beliefkit.payments.audit import audit_rule, audit_study, played_with

    device = _given(dice=dice, draw=draw, high_wins=high_wins, ties=ties and ties.value, out_of=out_of)
    terms = _given(
        event=event,
        no_event=no_event,
        rule=rule,
        scale=scale,
        unit=unit,
        cash=cash,
        prize=prize,
        currency=currency,
    )
    if file is not None and (file.is_dir() or file.suffix.lower() == ".toml"):
        for name in terms | device:
            raise InputError(
                f"{quoted(str(file))} says how it pays, so leave out --{name.replace('_', '-')}."
            )
        audits = audit_study(file, risk_aversion=risk_aversion)
        summary = {name: all(getattr(each, name) for each in audits) for name in ("truthful", "exact")}
        _deliver(
            audits,
            {**summary, "questions": [each.summary() for each in audits]} if as_json else None,
            out,
            files,
        )
    else:
        play = played_with(**device) if device else None
        audited = audit_rule(table=file, play=play, risk_aversion=risk_aversion, **terms)
        _deliver([audited], audited.summary() if as_json else None, out, files)


def _given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None and value is not False}


def _deliver(
    audits: "list[Audited]", summary: dict[str, Any] | None, out: Path | None, files: Path | None
) -> None:
    if out or files:
        from beliefkit.reports.audit import audit_report

        report = audit_report(audits)
        if out:
            typer.echo(f"Wrote {report.save(out)}.", err=True)
        if files:
            typer.echo(f"Wrote {len(report.save_files(files))} files to {files}.", err=True)
    if summary is not None:
        print_json(summary)
    else:
        from beliefkit.reports.audit import audit_text

        say("\n\n".join(map(audit_text, audits)) or "No belief is paid, so there is no rule to audit.")
    if not all(audited.passed for audited in audits):
        raise typer.Exit(1)


def register(app: typer.Typer) -> None:
    app.command(rich_help_panel=DESIGN)(audit)
