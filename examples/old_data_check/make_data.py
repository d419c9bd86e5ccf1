"""Write a simulated survey that was paid by the field guide's formula: python make_data.py [FILE.dta]

Nobody in it is real. Every simulated farmer's belief is calibrated, so whatever the check finds wrong with
the reports comes from the payment rule.
"""

import sys

import numpy as np
import pandas as pd

from beliefkit.tables import write_table

FARMERS, VILLAGES = 900, 45
SHARE_WHO_SEE_THROUGH_THE_RULE = 0.3
NO_ANSWER = -99
SLIPS = [56, 411, 702]  # places of the payments that were written down wrongly

LABELS = {
    "hhid": "Household",
    "village": "Village",
    "belief_report": "Chance, 0 to 10, that own harvest exceeds last year's",
    "event_occurred": "Own harvest exceeded last year's",
    "q_draw": "Uniform draw for the lottery",
    "won_bsr": "Won the prize",
    "decision_variable": "Bought fertiliser",
    "age": "Age in years",
    "female": "Respondent is a woman",
    "log_hh_expenditure": "Log of monthly household spending",
    "simulated": "The data are simulated",
}


def simulate(seed=1):
    random = np.random.default_rng(seed)
    belief = random.beta(2.2, 2, FARMERS)
    happened = random.random(FARMERS) < belief
    # The formula pays p² or (1 − p)², so the best report is an end of the scale.
    strategic = random.random(FARMERS) < SHARE_WHO_SEE_THROUGH_THE_RULE
    report = np.where(strategic, 10 * (belief > 0.5), np.rint(10 * belief)).astype(int)
    draw = random.random(FARMERS)
    won = draw <= np.where(happened, report / 10, 1 - report / 10) ** 2
    won[SLIPS] = ~won[SLIPS]
    report[30::60] = NO_ANSWER
    return pd.DataFrame(
        {
            "hhid": np.arange(1001, 1001 + FARMERS),
            "village": np.arange(FARMERS) * VILLAGES // FARMERS + 1,
            "belief_report": report,
            "event_occurred": happened.astype(int),
            "q_draw": draw,
            "won_bsr": won.astype(int),
            "decision_variable": (random.random(FARMERS) < 0.15 + 0.6 * belief).astype(int),
            "age": random.integers(20, 71, FARMERS),
            "female": random.integers(0, 2, FARMERS),
            "log_hh_expenditure": random.normal(8.5, 0.6, FARMERS).round(3),
            "simulated": 1,
        }
    )


if __name__ == "__main__":
    path = sys.argv[1] if len(sys.argv) > 1 else "old_survey.dta"
    flags = ["event_occurred", "won_bsr", "decision_variable", "female"]
    codes = {name: {0: "no", 1: "yes"} for name in flags} | {"belief_report": {NO_ANSWER: "don't know"}}
    write_table(simulate(), path, labels=LABELS, value_labels=codes)
    print(f"Wrote {FARMERS} simulated farmers to {path}.")
