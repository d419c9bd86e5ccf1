"""What an audit found, in plain words."""

from fractions import Fraction

from beliefkit.core.audit.distributions import DistributionAudit
from beliefkit.core.audit.events import EventAudit


def percent(share: Fraction, places: int = 2) -> str:
    """A share as a percentage, without needless zeros."""
    return f"{float(100 * share):.{places}f}".rstrip("0").removesuffix(".").replace("-", "−") + "%"


def verdict(audit: EventAudit | DistributionAudit) -> str:
    """Whether the truth pays best, and for how many beliefs it does not."""
    if isinstance(audit, DistributionAudit):
        beliefs, grid = audit.beliefs, f"ways to put {audit.tokens} tokens in {audit.bins} bins"
    else:
        beliefs, grid = audit.scale + 1, f"beliefs from 0 to {audit.scale}"
    if audit.truthful:
        return f"Truthful: the truth is the only best report for all {beliefs:,} {grid}."
    failing = f"{len(audit.failures):,} of the {beliefs:,} {grid}"
    text = f"Not truthful: a misreport pays as well as the truth, or better, for {failing}."
    if isinstance(audit, DistributionAudit):
        return text
    if audit.beaten < len(audit.failures):
        text += f" It pays better for {audit.beaten or 'none'} of them."
    if all(best[0] == 0 or best[-1] == audit.scale for best in audit.best_reports):
        return f"{text} Whatever the belief, no report does better than 0 or {audit.scale}."
    return f"{text} A best report can be {audit.furthest} step{'s' * (audit.furthest > 1)} from the belief."


def counter_example(audit: EventAudit | DistributionAudit) -> str:
    """One belief that is better, or as well, misreported. Empty for a truthful rule."""
    if isinstance(audit, DistributionAudit):
        return "".join(
            f"Someone who believes {list(belief)} does at least as well by reporting {list(report)}."
            for belief, report in audit.failures[:1]
        )
    if (found := audit.counter_example) is None:
        return ""
    # Enough places to show a small gain.
    places = next(
        n
        for n in range(2, 15)
        if n == 14 or not 0 < found.report_earns - found.truth_earns < Fraction(1, 10 ** (n + 2))
    )
    truth, lie = percent(found.truth_earns, places), percent(found.report_earns, places)
    earns = f"earns {lie} of the prize on average" if audit.cash else f"wins with chance {lie}"
    against = (
        "just as with the truth"
        if found.report_earns == found.truth_earns
        else f"against {truth} for the truth"
    )
    return f"Someone who believes {found.belief} out of {audit.scale} and reports {found.report} {earns}, {against}."


def wrong_chance(audit: EventAudit) -> str:
    """The largest gap between what is told and what the device gives. Empty for an exact device."""
    if audit.exact:
        return ""
    worst = audit.wrong_chances[0]
    return (
        f"Not exact: {len(audit.wrong_chances):,} of the {2 * (audit.scale + 1):,} chances are not those that "
        f"respondents are told. If the event {'happens' if worst.happened else 'does not happen'}, a report of "
        f"{worst.report} wins with chance {percent(worst.played, 4)}, not {percent(worst.told, 4)}."
    )


def risk_bias(audit: EventAudit) -> str:
    """How far risk aversion moves the best report of a cash rule. Empty for a lottery."""
    if (reports := audit.risk_averse_reports) is None:
        return ""
    gaps = [(abs(report - belief), belief, report) for belief, best in enumerate(reports) for report in best]
    steps, belief, report = max(gaps)
    who = f"With utility x^{1 - audit.risk_aversion:g} of the bonus"
    points = f"{100 * steps / audit.scale:.3g}"
    if not steps:
        return f"Cash rules assume risk neutrality. {who}, the truth is still best on this coarse scale."
    return (
        f"Cash rules assume risk neutrality. {who}, the best report is off by up to {points} out of 100: "
        f"someone who believes {belief} out of {audit.scale} does best to report {report}."
    )
