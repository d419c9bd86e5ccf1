"""Ask for beliefs, pay for them truthfully, and analyse them."""

from beliefkit.version import __version__

__all__ = ["__version__"]
