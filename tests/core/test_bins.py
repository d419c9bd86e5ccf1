import math

import pytest

from beliefkit.core.bins import Bins
from beliefkit.errors import InputError


@pytest.mark.parametrize(("outcome", "bin"), [(0, 0), (4.999, 0), (5, 1), ("12,5", 2), (15, 3), (20, 3)])
def test_bins_are_closed_on_the_left_and_the_last_on_both_sides(outcome, bin):
    assert Bins.from_edges([0, 5, 10, 15, 20]).index(outcome) == bin


def test_stepped_edges_have_no_floating_point_drift():
    bins = Bins.from_edges("0:1:0.1")
    assert bins.edges[3] == 0.3
    assert bins.index(0.3) == 3
    assert bins.labels[6] == "0.6 to 0.7"


def test_an_outcome_outside_the_bins_needs_confirming():
    bins = Bins.from_edges("60:122:2")
    with pytest.raises(InputError, match=r"850 is outside the bins.*60 to 122.*--allow-outside"):
        bins.index(850)
    assert (bins.index(850, nearest=True), bins.index(-3, nearest=True), bins.index(85)) == (30, 0, 12)


def test_an_open_bin_counts_as_wide_as_its_neighbour():
    bins = Bins.from_edges([-math.inf, 0, 2, 6, "inf"])
    assert bins.points == (-1, 1, 4, 8)
    assert bins.index(1e9) == 3
    assert bins.labels == ("< 0", "0 to 2", "2 to 6", "≥ 6")


@pytest.mark.parametrize(
    ("edges", "message"),
    [
        ([0, 30, 20], "20 follows 30"),
        ([0, 5], "1 bin"),
        ("0:10:3", "End at 12"),
        ("0:1e12:1", "more than 200"),
        ("0:10", "first edge, last edge and step"),
        ([0, math.nan, 2], "not a number"),
        ([0, math.inf, math.inf], "must increase"),
    ],
)
def test_wrong_edges_are_explained(edges, message):
    with pytest.raises(InputError, match=message):
        Bins.from_edges(edges)
