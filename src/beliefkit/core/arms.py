"""Assignment to arms in balanced blocks."""

from collections.abc import Mapping
from random import Random


def next_arm(weights: Mapping[str, int], assigned: Mapping[str, int], random: Random) -> str:
    """The next respondent's arm: one of the places left in the current block, at random.

    A block holds `weight` places for each arm. It follows from the counts alone, so servers need no state.
    """
    block = min(assigned.get(arm, 0) // weight for arm, weight in weights.items()) + 1
    left = [max(0, weight * block - assigned.get(arm, 0)) for arm, weight in weights.items()]
    return random.choices(list(weights), left)[0]
