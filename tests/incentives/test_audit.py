from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from beliefkit.core.audit.expressions import Expression
from beliefkit.errors import InputError
from beliefkit.payments.audit import audit_rule
from tests.studies import HARVEST, PAYMENT, RAIN

BINARIZED = ("--event", "1-(1-p)^2", "--no-event", "1-p**2")
TRUTH = [[belief] for belief in range(11)]
ROWS = [f"{k},{(100 - (10 - k) ** 2) / 100},{(100 - k * k) / 100}" for k in range(11)]
TABLE = "\n".join(["report,event,no_event", *ROWS]) + "\n"


def test_the_binarized_rule_is_truthful_and_a_step_costs_one_point(cli):
    found = cli("audit", *BINARIZED, "--prize", 200, "--currency", "kes", "--json").json
    assert (found["truthful"], found["best_reports"], found["counter_example"]) == (True, TRUTH, None)
    assert found["costs"][0] == {
        "steps": 1,
        "least": {"chance": 0.01, "money": 2},
        "most": {"chance": 0.01, "money": 2},
    }
    assert found["risk_averse_reports"] is None


@pytest.mark.parametrize(("event", "no_event"), [("p^2", "(1-p)^2"), ("p", "1-p")])
def test_both_formulas_of_the_field_guide_are_caught(cli, event, no_event):
    found = cli("audit", "--event", event, "--no-event", no_event, "--json", code=1).json
    assert not found["truthful"]
    assert found["best_reports"][:5] + found["best_reports"][6:] == [[0]] * 5 + [[10]] * 5
    assert {0, 10} <= set(found["best_reports"][5])


def test_the_verdict_has_a_counter_example_and_a_plot(cli, tmp_path):
    out = cli("audit", "--rule", "field-guide-squared", "--out", tmp_path / "audit.html", code=1).out
    # 0.7 × 0.49 + 0.3 × 0.09 = 0.37
    assert "believes 7 out of 10 and reports 10 wins with chance 70%, against 37% for the truth" in out
    assert "  10 |                 X  X  X  X  X  o\n" in out
    assert "data:image/svg+xml" in (tmp_path / "audit.html").read_text(encoding="utf-8")


def test_a_rule_that_pays_every_report_alike_is_not_truthful(cli):
    found = cli("audit", "--event", "1/2", "--no-event", "0.5", "--scale", 2, "--json", code=1).json
    assert (found["best_reports"], found["beaten"]) == ([[0, 1, 2]] * 3, 0)


@pytest.mark.parametrize(
    "device",
    [
        "--dice 1..10",
        "--dice 0..9 --ties no-event",
        "--draw 1..100 --high-wins",
        "--draw 0..99 --high-wins --ties win",
        "--draw 1..100",
        "--draw 0-99 --ties lose",
        "--dice 1..20",
        "--draw 1..10000 --scale 100",
    ],
)
def test_an_exact_device_passes(cli, device):
    found = cli("audit", *device.split(), "--json").json
    assert (found["truthful"], found["exact"]) == (True, True)


@pytest.mark.parametrize(
    ("device", "beliefs", "off"),
    [
        ("--dice 0..9", range(1, 10), -1),
        ("--dice 1..10 --ties win", range(1, 5), 1),
        ("--dice 0..10", range(1, 5), -1),
    ],
)
def test_wrong_dice_move_the_best_report_by_a_step(cli, device, beliefs, off):
    found = cli("audit", *BINARIZED, *device.split(), "--json", code=1).json
    assert (found["truthful"], found["exact"]) == (False, False)
    assert [found["best_reports"][belief] for belief in beliefs] == [[belief + off] for belief in beliefs]


def test_a_winning_tie_on_cards_from_1_leaves_ties_at_the_ends(cli):
    found = cli("audit", "--draw", "1..100", "--high-wins", "--ties", "win", "--json", code=1).json
    assert found["best_reports"] == [[0, 1], *TRUTH[1:10], [9, 10]]


def test_101_cards_are_truthful_but_not_what_respondents_are_told(cli):
    found = cli("audit", "--draw", "0..100", "--high-wins", "--ties", "win", "--json", code=1).json
    assert (found["truthful"], found["exact"]) == (True, False)
    assert found["wrong_chances"][0] == {"report": 0, "happened": True, "told": 0, "played": 1 / 101}


def test_a_hundred_sided_die_cannot_play_a_scale_of_100(cli):
    found = cli("audit", *BINARIZED, "--scale", 100, "--draw", "1..100", "--high-wins", "--json", code=1).json
    assert found["beaten"] == 82
    assert (
        max(abs(report - belief) for belief, best in enumerate(found["best_reports"]) for report in best) == 9
    )
    assert not cli("audit", "--scale", 100, "--draw", "1..100", "--json", code=1).json["truthful"]


def test_cash_draws_the_risk_averse_toward_the_middle(cli):
    found = cli("audit", *BINARIZED, "--cash", "--scale", 1000, "--json").json
    assert (found["truthful"], found["risk_averse_reports"][800]) == (True, [737])
    assert "believes 9 out of 10 does best to report 8" in cli("audit", "--rule", "quadratic-cash").out


def test_cash_is_audited_in_whole_coins():
    assert audit_rule(rule="quadratic-cash", scale=100, prize=100).truthful
    assert not audit_rule(rule="quadratic-cash", scale=100, prize=1).truthful


def test_rules_with_roots_and_logarithms_can_be_audited():
    norm = "sqrt(p^2 + (1-p)^2)"
    spherical = audit_rule(f"p / {norm}", f"(1-p) / {norm}", scale=100)
    assert spherical.truthful
    assert "30 places" in spherical.notes[0]
    squeezed = audit_rule("1 - ln(0.9*p + 0.05)/ln(0.05)", "1 - ln(0.95 - 0.9*p)/ln(0.05)", scale=1000)
    assert squeezed.result.best_reports[800] == [833]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1 − (1 − P)²", "51/100"),
        ("-p^2 + 1", "91/100"),
        ("2^-1 * p", "3/20"),
        ("2^3^2 / 1000", "64/125"),
        ("0.1 + 0.2", "3/10"),
        ("max(p, .5, 0) × abs(-1)", "1/2"),
        ("floor(5*p) + round(5*p)", "3"),
        ("(p*p)^0.5", "3/10"),
        ("1 - [1 - p]", "3/10"),
    ],
)
def test_expressions_mean_what_they_do_on_paper(text, value):
    assert Expression(text, "it")(Fraction(3, 10)) == Fraction(value)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "cannot be read"),
        ("1-(1-p", "cannot be read"),
        ("1-q^2", 'holds "q"'),
        ("2p", "Write 2*p"),
        ("p(1-p)", "Write 2*p"),
        ("0,5*p", "decimals as 0.5"),
        ("2*p", "gives 1.2 at p = 0.6"),
        ("p-1", "gives -1 at p = 0"),
        ("p/p", "no value at p = 0"),
        ("ln(p)", "no value at p = 0"),
        ("sqrt(p-1)", "no value"),
        ("(p-1)^0.5", "no value"),
        ("0^-0.5", "no value"),
        ("9^9^9^9", "300 digits"),
        ("exp(10^6)", "300 digits"),
        ("p+" * 200 + "p", "longer than 300"),
        ("min(p)", "two numbers"),
        ("p//2", 'holds "p//2"'),
        ("p.abs", "Write 2*p"),
        ("abs", 'holds "abs"'),
        ("...", 'holds "..."'),
        ("open('made','w')", 'holds "open"'),
    ],
)
def test_a_bad_expression_is_refused_by_name(cli, text, message):
    error = cli("audit", "--event", text, "--no-event", "1-p", code=2).err
    assert "--event" in error
    assert message in error


@given(
    st.lists(st.sampled_from([*"p019.,+-*/^() ", "min(", "sqrt(", "ln(", "exp(", "99"]), max_size=14).map(
        "".join
    )
)
def test_any_text_gives_a_number_or_a_refusal(text):
    try:
        value = Expression(text, "it")(Fraction(3, 10))
    except InputError as error:
        assert str(error).startswith("it ")
    else:
        assert isinstance(value, Fraction)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("", "both expressions"),
        ("--event p", "both expressions"),
        ("--rule binarised", '"binarized"'),
        ("--rule matching --scale 0", "1 to 1,000"),
        ("--rule matching --event p", "one way only"),
        ("--dice 10", "range of faces"),
        ("--dice 1..6 --draw 1..6", "either"),
        ("--rule matching --ties win", "either"),
        ("--dice 1..10 --cash", "no lottery"),
        ("--rule matching --prize -1", "above 0"),
        ("--rule matching --currency euro", "three-letter"),
        ("--rule quadratic-cash --risk-aversion 1", "between 0 and 1"),
    ],
)
def test_bad_options_are_refused(cli, flags, message):
    assert message in cli("audit", *flags.split(), code=2).err


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        (TABLE, ()),
        ("Payment table\n\n" + TABLE.replace(",", ";").replace(".", ",").replace("no_event", "No event"), ()),
        ("\n".join(["report,event,no_event", *reversed(ROWS)]), ("--scale", 10)),
        (
            "report,event,no_event\n"
            + "".join(f"{10 * k}%,{100 - (10 - k) ** 2}%,{100 - k * k}/100\n" for k in range(11)),
            (),
        ),
        (
            "report,event,no_event\n"
            + "".join(f"{k / 10},{200 - 2 * (10 - k) ** 2},{200 - 2 * k * k}\n" for k in range(11)),
            ("--unit", 200),
        ),
    ],
)
def test_a_payment_table_is_read_however_it_is_written(cli, write_study, text, flags):
    found = cli("audit", write_study(text, "rule.csv"), *flags, "--dice", "1..10", "--json").json
    assert (found["best_reports"], found["exact"]) == (TRUTH, True)


def test_a_slip_in_one_cell_of_a_table_is_found(cli, write_study):
    found = cli("audit", write_study(TABLE.replace("7,0.91", "7,0.81"), "rule.csv"), "--json", code=1).json
    assert found["best_reports"][7] == [6, 8]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("7,0.91", "7,91", 'row 9: "91" is outside 0 to 1'),
        ("7,0.91", "7,", "row 9"),
        ("7,0.91", "7,high", "not a number"),
        ("7,0.91", "6,0.91", "more than once"),
        ("7,0.91,0.51\n", "", "even steps"),
        ("no_event", "other", 'no column "no_event"'),
    ],
)
def test_a_bad_table_is_refused_by_row(cli, write_study, old, new, message):
    assert message in cli("audit", write_study(TABLE.replace(old, new), "rule.csv"), code=2).err


def test_a_study_is_audited_arm_by_arm(desk):
    study = desk(PAYMENT, '[[arm]]\nid = "a"\n[[arm]]\nid = "b"\nrule = "field-guide-linear"', RAIN, HARVEST)
    found = study.run("audit", "--json", code=1).json
    assert {each["name"]: each["truthful"] for each in found["questions"]} == {
        'Question "rain", binarized rule, in arm a': True,
        'Question "harvest", quadratic rule': True,
        'Question "rain", field-guide-linear rule, in arm b': False,
    }
    # One of two questions is paid, so a point of chance on a prize of 200 is worth 1.
    assert found["questions"][0]["costs"][0]["least"] == {"chance": 0.01, "money": 1}
    assert "leave out --scale" in study.run("audit", "--scale", 5, code=2).err


@pytest.mark.parametrize("rule", ["quadratic", "ranked"])
@pytest.mark.parametrize(
    ("device", "passes"),
    [('"dice"\nlowest_face = 0', True), ('"dice"\nfaces = 6', False), ('"cards"\nfaces = 52', False)],
)
def test_a_study_is_audited_on_its_own_device(desk, rule, device, passes):
    study = desk(f"{PAYMENT}draw = {device}", RAIN, f'{HARVEST}rule = "{rule}"')
    found = study.run("audit", "--json", code=0 if passes else 1).json
    assert [each["exact"] for each in found["questions"]] == [passes, passes]
    assert found["truthful"] == passes


def test_an_unpaid_study_has_nothing_to_audit(desk):
    assert "No belief is paid" in desk(RAIN).run("audit").out
