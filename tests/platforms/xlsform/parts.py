"""Parts of the studies that these tests export."""

from tests.studies import HARVEST, RAIN

IDS = {"enumerator": "Asha", "respondent": "H1"}
RAINED = RAIN + "outcome = true\n"
TWELVE_BAGS = HARVEST + "outcome = 12\n"


def beans(*counts, id="harvest"):
    return {f"{id}_{number}": count for number, count in enumerate(counts, 1)}
