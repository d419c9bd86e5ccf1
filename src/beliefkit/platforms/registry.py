"""Find the platforms: every folder here that has `TARGETS` or `READERS`."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from types import ModuleType

from beliefkit import platforms
from beliefkit.platforms.contract import Reader, Target


def _folders() -> list[ModuleType]:
    found = (module.name for module in iter_modules(platforms.__path__) if module.ispkg)
    return [import_module(f"{platforms.__name__}.{name}") for name in found]


@cache
def targets() -> dict[str, Target]:
    """Every export target, by name."""
    return {target.name: target for folder in _folders() for target in getattr(folder, "TARGETS", ())}


@cache
def readers() -> dict[str, Reader]:
    """Every reader, by name."""
    return {reader.name: reader for folder in _folders() for reader in getattr(folder, "READERS", ())}
