"""The payment rules, each defined once. Examples, tables, audits and exported formulas derive from these."""

from beliefkit.core.rules.distributions import DISTRIBUTION_RULES, DistributionRule
from beliefkit.core.rules.events import EVENT_RULES, EventRule

UNPAID = "unpaid"

__all__ = ["DISTRIBUTION_RULES", "EVENT_RULES", "UNPAID", "DistributionRule", "EventRule"]
