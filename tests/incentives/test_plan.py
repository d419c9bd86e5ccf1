from decimal import Decimal

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.power import TTestIndPower

from beliefkit.payments.costs import cost_per_respondent
from beliefkit.payments.sample_size import Design, sample_for_bias, sample_for_means, sample_for_slopes
from tests.studies import HARVEST, PAYMENT, RAIN

TRIALS = 2000
CLOSE = 0.03
"""Over three standard errors of a power of 0.8 in that many trials."""


@pytest.mark.parametrize(
    ("parts", "expected", "highest"),
    [
        # Over beliefs 0..10, the mean of 1 − p(1 − p) is 0.85. Even odds on two bins give ½ + ½ − ¼.
        (("", RAIN), "270.00", "300.00"),
        (("", RAIN, HARVEST + "prize = 400"), "335.00", "500.00"),
        (('pay = "all"', RAIN, HARVEST), "420.00", "500.00"),
        (('pay = "average"', RAIN, HARVEST), "260.00", "300.00"),
        (("", RAIN + "urn = { yes = 3, no = 7 }"), "258.00", "300.00"),
        (('[[arm]]\nid = "a"\nweight = 3\n[[arm]]\nid = "b"\nrule = "unpaid"', RAIN), "227.50", "300.00"),
        (("", RAIN + 'rule = "unpaid"'), "100.00", "100.00"),
    ],
)
def test_check_gives_the_cost_per_respondent(desk, parts, expected, highest):
    cost = desk(PAYMENT, *parts).run("check", "--json").json["cost"]
    assert (cost["lowest"], cost["expected"], cost["highest"]) == ("100.00", expected, highest)


def test_the_expected_cost_is_what_respondents_who_meet_its_assumption_are_paid(desk):
    study = desk(PAYMENT, RAIN + "urn = { yes = 3, no = 7 }")
    study.run("simulate", "-n", 600, "--mix", "truthful=1")
    paid = [float(row["total"]) for row in study.payments().values()]
    assert np.mean(paid) == pytest.approx(float(cost_per_respondent(study.study).expected), abs=10)


def test_the_budget_follows_the_sample_and_the_overhead(desk):
    study = desk(PAYMENT, '[[arm]]\nid = "a"\nweight = 2\n[[arm]]\nid = "b"', RAIN)
    flags = ("--difference", "12.5%", "--overhead", "10%", "--win-chance", 0.5, "--budget", 3300)
    found = study.run("plan", *flags, "--json").json
    assert (found["samples"][0]["per_group"], found["samples"][0]["total"]) == (64, 192)
    assert [Decimal(found["budget"][name]) for name in ("lowest", "expected", "highest")] == [
        192 * 110,
        192 * 220,
        192 * 330,
    ]
    assert found["affordable"] == {"at_highest": 10, "at_expected": 15}
    assert "KES\xa03,000.00" in study.run("plan", "-n", 10).out


@pytest.mark.parametrize(
    ("effect", "power", "alpha"), [(0.2, 0.8, 0.05), (0.8, 0.9, 0.01), (2, 0.8, 0.05), (-0.02, 0.95, 0.1)]
)
def test_the_sample_for_means_is_that_of_statsmodels(effect, power, alpha):
    needed = TTestIndPower().solve_power(abs(effect), power=power, alpha=alpha)
    assert sample_for_means(10 * effect, 10, Design(power, alpha)).per_group == np.ceil(needed)


def test_the_sample_for_clusters_has_its_power_in_simulation():
    clusters = sample_for_means(0.1, 0.25, Design(cluster_size=15, icc=0.1)).clusters_per_group
    random = np.random.default_rng(1)
    villages = random.normal(0, 0.25 * 0.1**0.5, (2, TRIALS, clusters, 1))
    first, second = (villages + random.normal(0, 0.25 * 0.9**0.5, (2, TRIALS, clusters, 15))).mean(axis=-1)
    assert np.mean(stats.ttest_ind(first, second + 0.1, axis=1).pvalue < 0.05) == pytest.approx(
        0.8, abs=CLOSE
    )


@pytest.mark.parametrize(
    ("mean", "sd", "events", "shapes"), [(0.5, 0.25, 1, (1.5, 1.5)), (0.2, 0.2, 3, (0.6, 2.4))]
)
def test_the_sample_for_slopes_has_its_power_in_simulation(mean, sd, events, shapes):
    size, random = sample_for_slopes(0.3, mean, sd, events).per_group * events, np.random.default_rng(2)

    def fit(slope):
        reports = random.beta(*shapes, (TRIALS, size))
        outcomes = random.random(reports.shape) < mean + slope * (reports - mean)
        x, y = (values - values.mean(axis=1, keepdims=True) for values in (reports, outcomes))
        spread = (x * x).sum(axis=1)
        found = (x * y).sum(axis=1) / spread
        return found, ((x * (y - found[:, None] * x)) ** 2).sum(axis=1) / spread**2 * size / (size - 2)

    (first, first_variance), (second, second_variance) = fit(1), fit(0.7)
    assert np.mean(abs(first - second) > 1.96 * np.sqrt(first_variance + second_variance)) == pytest.approx(
        0.8, abs=CLOSE
    )


def test_the_sample_for_bias_has_its_power_in_simulation():
    random = np.random.default_rng(3)
    chances = random.beta(1.5, 1.5, (2, TRIALS, sample_for_bias(0.1).per_group))
    first, second = chances - (random.random(chances.shape) < chances)
    assert np.mean(stats.ttest_ind(first, second + 0.1, axis=1).pvalue < 0.05) == pytest.approx(
        0.8, abs=CLOSE
    )


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("", "give a study"),
        ("--difference 5", "0.05 or 5%"),
        ("--difference 0", "larger difference"),
        ("--difference much", "--difference"),
        ("--difference 0.1 --sd 0", "above 0"),
        ("--difference 0.1 --power 80", "--power 80"),
        ("--difference 0.1 --icc 0.1", "--cluster-size"),
        ("--difference 0.1 --cluster-size 20", "needs --icc"),
        ("--slope-difference 0.2 --sd 0.5", "cannot have"),
        ("--bias-difference 2", "out of range"),
        ("--difference 0.1 -n 5", "give a study"),
    ],
)
def test_a_plan_that_makes_no_sense_is_refused(cli, flags, message):
    assert message in cli("plan", *flags.split(), code=2).err


@pytest.mark.parametrize(
    ("questions", "flags", "missing"),
    [
        ((HARVEST,), "--difference 0.5", "--sd 2"),
        ((RAIN, HARVEST), "--difference 0.5", "--sd 2"),
        ((HARVEST,), "--slope-difference 0.3 --sd 0.2", "--mean 0.3"),
        ((HARVEST,), "--bias-difference 0.1 --mean 0.3", "--sd 0.2"),
    ],
)
def test_a_default_that_does_not_fit_the_study_is_asked_for(desk, questions, flags, missing):
    study = desk(PAYMENT, *questions)
    assert missing.split()[0] in study.run("plan", *flags.split(), code=2).err
    assert "per group" in study.run("plan", *flags.split(), *missing.split()).out


@pytest.mark.parametrize("flags", ["-n 0", "--overhead -1", "--win-chance 80", "--budget 0"])
def test_a_budget_that_makes_no_sense_is_refused(desk, flags):
    assert flags.split()[1] in desk(PAYMENT, RAIN).run("plan", *flags.split(), code=2).err
