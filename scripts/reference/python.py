"""The public functions and classes, from their signatures and docstrings."""

import dataclasses
import inspect
from collections.abc import Iterator
from typing import Any, get_args, get_origin

import beliefkit
from beliefkit import scores

INTRODUCTION = """\
What this page lists is public, and keeps working in later releases. Other modules may change. `study` is a
`Study`, the path of a study file, or its folder. `db` is a SQLite file or a `postgresql://` address, and by default
the SQLite file beside the study. Bad input raises `beliefkit.InputError`. Bins are counted from 0."""


def page() -> Iterator[str]:
    public = {name: getattr(beliefkit, name) for name in sorted(beliefkit.__all__)}
    yield from ("# Python", INTRODUCTION, "## Functions")
    for name, item in public.items():
        if inspect.isfunction(item):
            yield from _function(f"beliefkit.{name}", item)
    yield from ("## Scores", inspect.getdoc(scores) or "")
    for name in scores.__all__:
        yield from _function(f"beliefkit.scores.{name}", getattr(scores, name))
    yield "## Classes"
    results = (_result(item) for item in public.values() if inspect.isfunction(item))
    classes = {kind for kind in (*public.values(), *results) if inspect.isclass(kind)}
    for kind in sorted(classes, key=lambda kind: kind.__name__):
        yield from _class(kind.__name__, kind)


def _result(function: Any) -> type | None:
    """The class of ours that a function returns, alone or in a list."""
    returned = inspect.signature(function).return_annotation
    kinds = get_args(returned) or (returned,)
    return next((kind for kind in kinds if getattr(kind, "__module__", "").startswith("beliefkit")), None)


def _function(name: str, function: Any) -> Iterator[str]:
    """Types are left to the editor, since their spelling differs between versions of Python."""
    signature = inspect.signature(function)
    bare = [
        each.replace(annotation=each.empty, default=... if inspect.isroutine(each.default) else each.default)
        for each in signature.parameters.values()
    ]
    call = f"{name}{signature.replace(parameters=bare, return_annotation=signature.empty)}".replace(
        "Ellipsis", "..."
    )
    result = _result(function)
    many = get_origin(signature.return_annotation) is list
    returns = "" if result is None else f" -> list[{result.__name__}]" if many else f" -> {result.__name__}"
    yield from (
        f"### `{name.rpartition('.')[2]}`",
        f"```text\n{call}{returns}\n```",
        inspect.getdoc(function),
    )


def _class(name: str, kind: type) -> Iterator[str]:
    yield from (f"### `{name}`", inspect.getdoc(kind) or "")
    fields = [field.name for field in dataclasses.fields(kind)] if dataclasses.is_dataclass(kind) else []
    members = [f"{key}()" if inspect.isfunction(value) else key for key, value in vars(kind).items()]
    names = dict.fromkeys(each for each in [*fields, *members] if not each.startswith("_"))
    if names:
        yield "Has " + ", ".join(f"`{each}`" for each in names) + "."
