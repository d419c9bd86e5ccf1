"""What works where, as each export target itself says."""

from collections.abc import Iterator

from beliefkit.platforms.contract import ExportOptions, Target
from beliefkit.platforms.export import support
from beliefkit.platforms.registry import targets
from beliefkit.study import Study
from scripts.reference.features import baseline, features
from scripts.reference.markdown import table

INTRODUCTION = """\
`beliefkit serve` runs everything on this page. For each other target, ✓ means that the feature works as written,
"changed" that `export` adapts it and says how, and "refused" that `export` names it and writes nothing. The numbers
point to what `export` says, listed at the end. [Platforms](../platforms/README.md) says which targets have run on
the real platform."""


def page() -> Iterator[str]:
    notes: dict[str, int] = {}
    usual = {name: support(baseline(), target, ExportOptions()).changes for name, target in targets().items()}
    always = {_gist(line) for lines in usual.values() for line in lines}

    def cell(feature: str, study: Study, target: Target) -> str:
        found = support(study, target, ExportOptions())
        said = found.refusals or [
            line for line in found.changes if _gist(line) not in always or _is_about(line, feature)
        ]
        numbers = ", ".join(str(notes.setdefault(line, len(notes) + 1)) for line in said)
        return f"{'refused' if found.refusals else 'changed'}<sup>{numbers}</sup>" if said else "✓"

    yield from ("# What works where", INTRODUCTION)
    for heading, studies in features().items():
        rows = [
            [name, *(cell(name, study, each) for each in targets().values())]
            for name, study in studies.items()
        ]
        yield from (f"## {heading}", table(["", *targets()], rows))
    yield from (
        "## Any paid study",
        "The tables leave out what a target says of any study with a known outcome.",
    )
    yield table(["Target", "Says"], ((name, line) for name, lines in usual.items() for line in lines))
    yield from ("## What `export` says", "\n".join(f"{number}. {line}" for line, number in notes.items()))


def _is_about(line: str, feature: str) -> bool:
    """What is said of any study's digital draw belongs in that draw's row too."""
    return "digital" in feature and line.startswith("[payment]")


def _gist(line: str) -> str:
    """A message without the place that it names."""
    return line.partition(": ")[2] or line
