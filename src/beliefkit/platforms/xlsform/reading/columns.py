"""Find a form's fields among an export's columns, whatever groups and prefix stand before their names."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from beliefkit.errors import InputError, listed, quoted
from beliefkit.platforms.contract import ImportOptions
from beliefkit.tables import Table

VISIT = "bk_visit"
"""The field that every form of ours has, outside any group of its own."""

_SEPARATOR = re.compile(r"[^\w ]+")
_OUR_GROUP = re.compile(r"_page_?")


@dataclass
class Columns:
    """The file's column for each name."""

    fields: dict[str, str] = field(default_factory=dict)
    ticks: dict[str, dict[str, str]] = field(default_factory=dict)
    """For a question with several answers, the column of 0 and 1 for each option's code."""
    server: dict[str, str] = field(default_factory=dict)
    covariates: dict[str, str] = field(default_factory=dict)


def find_columns(
    table: Table,
    fields: Collection[str],
    codes: dict[str, list[str]],
    server: Collection[str],
    options: ImportOptions,
) -> Columns:
    """Sort the columns. `codes` has the options of each question that takes several."""
    chosen = {new: column for old, new in options.rename.items() if (column := table.find(old))}
    if options.respondent:
        chosen["respondent"] = table.column(options.respondent)
    if options.arm:
        chosen["arm"] = table.column(options.arm)
    head, found, others = _head(table, options.prefix), Columns(fields=dict(chosen)), []
    known = {name.casefold(): name for name in fields}
    ticks = {f"{id}_{code}".casefold(): (id, code) for id, each in codes.items() for code in each}
    for column in table.columns:
        if column in chosen.values():
            continue
        parts = _SEPARATOR.split(_full_name(table, column, head))
        pair = "_".join(parts[-2:])
        names = list(_without_groups(parts[-1], head))
        name = next((known[name] for name in names if name in known), None)
        tick = next((ticks[n] for n in [*_without_groups(pair, head), *names] if n in ticks), None)
        own = parts[-1].casefold()
        if (
            own in server
            and (len(parts) == 1 or parts[0].casefold() == "meta")
            and not _is_field(name, column)
        ):
            found.server[own] = column
        elif tick and (len(parts) > 1 or not name):
            found.ticks.setdefault(tick[0], {})[tick[1]] = column
        elif (name in found.fields and name not in chosen) or (name and column in table.repeated):
            raise InputError(
                f"{table.name} has more than one column for {quoted(name)}: "
                f"{listed(dict.fromkeys([found.fields.get(name, column), column]))}. Remove the other, "
                "or name the right one with --rename COLUMN=NAME."
            )
        elif name and name not in chosen:
            found.fields[name] = column
        elif not any(name.startswith("bk_") for name in names):
            others.append((column, parts))
    found.covariates = _covariates(others, head, {*known, *codes})
    return found


def _is_field(name: str | None, column: str) -> bool:
    """Whether a question's id, such as "status", is meant rather than the server's "Status"."""
    return name == column


def _head(table: Table, prefix: str | None) -> str:
    """What stands before each of our names: the prefix and, in a file without separators, the outer groups."""
    leaves = (_SEPARATOR.split(column)[-1].casefold() for column in table.columns)
    heads = [leaf.removesuffix(VISIT) for leaf in leaves if leaf.endswith(VISIT)]
    wanted = [head for head in heads if head.endswith((prefix or "").casefold())]
    if prefix is not None and prefix.casefold() in wanted:
        return prefix.casefold()
    if len(wanted) > 1 or (heads and not wanted):
        raise InputError(
            f"{table.name} holds forms with the prefix{'es' * (len(heads) > 1)} {listed(heads)}. "
            "Name the one for this study with --prefix."
        )
    return wanted[0] if wanted else (prefix or "").casefold()


def _full_name(table: Table, column: str, head: str) -> str:
    """Stata cuts a name at 32 characters, or calls the column v12, and keeps the whole header as its label."""
    label = table.labels.get(column, "")
    cut = re.fullmatch(r"v\d+", column) or len(column) == 32
    return label if cut and head in label.casefold() and re.fullmatch(r"\S+", label) else column


def _without_groups(leaf: str, head: str) -> Iterator[str]:
    """The names that a column may stand for, where groups are joined to it by "_" or by nothing."""
    leaf = leaf.strip().casefold()
    if not leaf.startswith(head):
        return
    yield leaf.removeprefix(head)
    for group in _OUR_GROUP.finditer(leaf, len(head)):
        rest = leaf[group.end() :]
        yield from (rest[len(head) - n :] for n in range(len(head) + 1) if rest.startswith(head[n:]))


def _covariates(others: list[tuple[str, list[str]]], head: str, taken: set[str]) -> dict[str, str]:
    """The other columns, each under its field's own name where that is unambiguous."""
    leaves = Counter(parts[-1] for _, parts in others)
    named: dict[str, str] = {}
    for column, parts in others:
        name = parts[-1]
        if len(parts) > 1 and parts[-2] in leaves:  # One option of a question with several.
            name = "_".join(parts[-2:])
        elif leaves[name] > 1 or " " in column or not name:
            name = column
        elif head and name.casefold().startswith(head) and name[len(head) :] not in leaves:
            name = name[len(head) :]
        named[f"other_{name}" if name.casefold() in taken else column if name in named else name] = column
    return named
