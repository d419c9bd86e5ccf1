"""Replicate Section 6 of Crosetto and de Haan, "Comparing input interfaces to elicit belief distributions".

    python replicate.py DATA_DIR [--figure figure4.png] [--json]

DATA_DIR holds the authors' temperature_predictions_data.csv and default_value_NYC_Distribution.csv
(GitHub: paolocrosetto/Click_and_drag_belief_elicitation_data_analysis). Each result is printed as published
and, where the paper errs, corrected. Both versions value the bins at their labels: 60, 62, … 120 °F.
"""

import argparse
import json
import sys
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats

from beliefkit import BeliefkitError, analyze_distribution, read_answers, read_table
from beliefkit.analysis.comparisons import compare_groups, group_means, one_sample
from beliefkit.reports.document import Figure, Table
from beliefkit.reports.style import COLOURS, INK, percent_axis

ARMS = {"ours": "Click-and-Drag", "bins": "Slider", "number": "Text", "metaculus": "Distribution"}
YEARS = {"1": "2022", "2": "2042"}
LABELS = np.arange(60, 121, 2)
OUTCOME = 85
SCORES = {
    "published_quadratic": "Quadratic, as published",
    "quadratic_score": "Quadratic, corrected",
    "spherical_score": "Spherical",
    "ranked_loss": "Ranked loss (not in the paper)",
    "true_bin_mass": "Mass on the true bin",
}


def load(folder):
    """Everyone's answers, and those of the people who touched both questions."""
    start = read_table(folder / "default_value_NYC_Distribution.csv").numbers("default_value")
    everyone = [
        replace(
            answers,
            question=YEARS[answers.question],
            groups=answers.groups.set_categories(list(ARMS)).rename_categories(ARMS),
        )
        for answers in read_answers(
            read_table(folder / "temperature_predictions_data.csv"),
            respondent="ID",
            bin="bin",
            value="value",
            question="prediction",
            by="treatment",
            edges="60:122:2",
            values=LABELS.tolist(),
            outcome={"1": OUTCOME},
            start=start.to_numpy(),
        )
    ]
    slackers = [name for answers in everyone for name in answers.respondents[answers.states != "answered"]]
    return everyone, [answers.select(~np.isin(answers.respondents, slackers)) for answers in everyone]


def bin_half_widths(answers, arm):
    """The paper's interval for each bin, which has n degrees of freedom rather than n − 1."""
    rows = answers.probabilities[answers.groups == arm]
    return stats.t.ppf(0.975, len(rows)) * rows.std(axis=0, ddof=1) / np.sqrt(len(rows))


def sample_table(everyone, result):
    total = everyone[0].groups.value_counts()
    groups = result.groups.groupby("group", sort=False)[["n", "single_bin"]].sum()
    kept = groups["n"] // len(YEARS)
    columns = {"Subjects": total, "Kept": kept, "Slackers": 1 - kept / total}
    frame = pd.DataFrame({**columns, "Single-bin answers": groups["single_bin"] / groups["n"]}, kept.index)
    return Table(
        "sample",
        "Slackers and single-bin answers",
        frame.rename_axis("Interface").reset_index(),
        {"Slackers": "%", "Single-bin answers": "%"},
        "The paper prints 8.5% and 6.7% for the single-bin answers of Slider and Text.",
    )


def table6(kept, result):
    rows = []
    for answers in kept:
        for group in result.questions[answers.question].groups.itertuples():
            half = bin_half_widths(answers, group.group) @ LABELS
            published = [group.mean - half, group.mean + half]
            rows.append(
                [answers.question, group.group, group.mean, *published, group.mean_low, group.mean_high]
            )
    numbers = ["Mean", "Published low", "Published high", "Corrected low", "Corrected high"]
    return Table(
        "table6",
        "Table 6. Mean forecast, °F, with its 95% interval",
        pd.DataFrame(rows, columns=["Year", "Interface", *numbers]),
        dict.fromkeys(numbers, 2),
        "The paper adds up the intervals of the 31 bins. The corrected interval is that of the mean.",
    )


def table7(scored):
    means = {label: group_means(scored[name], scored["group"]) for name, label in SCORES.items()}
    frame = pd.concat(means, names=["Score"]).reset_index(level="Score")[["Score", "group", "mean", "sd"]]
    return Table(
        "table7",
        "Table 7. Scores of the 2022 forecast",
        frame.set_axis(["Score", "Interface", "Mean", "SD"], axis=1),
        note="The paper's quadratic rule leaves out the true bin's square, and so rewards overconfidence.",
    )


def score_tests(scored):
    tests = {label: compare_groups(scored[name], scored["group"]) for name, label in SCORES.items()}
    frame = pd.concat(tests, names=["Score"]).reset_index(level="Score")
    headings = {
        "Score": "Score",
        "first": "First",
        "second": "Second",
        "t": "t",
        "df": "df",
        "d": "d",
        "p": "p",
    }
    return Table(
        "score_tests",
        "Welch tests of the scores",
        frame[[*headings, "p_holm"]].rename(columns={**headings, "p_holm": "p (Holm)"}),
        {"t": 2, "df": 1, "d": 2, "p": "p", "p (Holm)": "p"},
        "The paper reports the tests against Click-and-Drag, with no adjustment.",
    )


def outcome_tests(scored):
    arms = scored.groupby("group", observed=True)["mean"]
    frame = pd.DataFrame({"Interface": arm, **asdict(one_sample(means, OUTCOME))} for arm, means in arms)
    return Table(
        "outcome_tests",
        f"The mean 2022 forecast against the outcome, {OUTCOME} °F",
        frame[["Interface", "difference", "t", "df", "p"]].rename(columns={"difference": "Difference"}),
        {"Difference": 2, "t": 2, "df": 0, "p": "p"},
        "Midpoints in place of the bins' labels would add 1 °F to every difference.",
    )


def warming(result):
    people = result.changes[0].people
    arms = group_means(people["mean"], people["group"])
    average = pd.DataFrame({"group": ["Mean of the arms, as published"], "mean": [arms["mean"].mean()]})
    frame = pd.concat([arms, average, group_means(people["mean"], ["All subjects"] * len(people))])
    return Table(
        "warming",
        "Expected warming from 2022 to 2042, °F, with its 95% interval",
        frame[["group", "mean", "low", "high"]].set_axis(["Interface", "Mean", "Low", "High"], axis=1),
        dict.fromkeys(["Mean", "Low", "High"], 2),
    )


def figure4(result, means):
    intervals = means.frame.set_index(["Year", "Interface"])

    def draw(canvas):
        panels = canvas.subplots(len(ARMS), len(YEARS), sharex=True, sharey=True)
        for row, arm, ink in zip(panels, ARMS.values(), COLOURS, strict=False):
            for axes, (year, summary) in zip(row, result.questions.items(), strict=True):
                pool = summary.pools[summary.pools["group"] == arm]
                group = summary.groups.set_index("group").loc[arm]
                axes.fill_between(LABELS, pool["linear_low"], pool["linear_high"], color=ink, alpha=0.2, lw=0)
                axes.plot(LABELS, pool["linear"], color=ink)
                axes.axvline(group["mean"], color=ink, linestyle="--", linewidth=1, label="Mean forecast")
                for name, height, width in (("Published", 0.128, 1), ("Corrected", 0.116, 5)):
                    ends = intervals.loc[(year, arm), [f"{name} low", f"{name} high"]]
                    axes.hlines(
                        height, *ends, color=ink, linewidth=width, label=f"{name} interval of the mean"
                    )
                if summary.outcome is not None:
                    axes.axvline(summary.outcome, color=INK, linewidth=1.2, label="Outcome")
                axes.set(title=f"{arm}, {year}", ylim=(0, 0.135))
                percent_axis(axes.yaxis)
        canvas.supxlabel("Highest temperature on 4 July, °F", fontsize=10)
        canvas.supylabel("Mean probability, with pointwise 95% bands", fontsize=10)
        canvas.legend(*panels[0, 0].get_legend_handles_labels(), loc="outside upper center", ncols=4)

    return Figure("figure4", "Figure 4. The mean forecast by interface.", draw, (9.4, 8.6))


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, metavar="DATA_DIR")
    parser.add_argument("--figure", type=Path, default=Path("figure4.png"), help="a .png, .svg or .pdf file")
    parser.add_argument("--json", action="store_true", help="print the tables as JSON, with every digit")
    options = parser.parse_args(arguments)
    if options.figure.suffix not in (".png", ".svg", ".pdf"):
        parser.error("--figure must end in .png, .svg or .pdf")

    everyone, kept = load(options.folder)
    result = analyze_distribution(kept)
    scored = result.questions["2022"].answers
    scored = scored.assign(published_quadratic=scored["quadratic_score"] + scored["true_bin_mass"] ** 2 / 2)
    means = table6(kept, result)
    tables = [sample_table(everyone, result), means, warming(result), outcome_tests(scored)]
    tables += [table7(scored), score_tests(scored)]
    options.figure.write_bytes(figure4(result, means).picture(options.figure.suffix[1:]))
    if options.json:
        print(
            json.dumps(
                {t.name: json.loads(t.frame.to_json(orient="records", double_precision=15)) for t in tables}
            )
        )
    else:
        print("\n\n".join(f"{table.text()}\n  {table.note}".rstrip() for table in tables))
        print(f"\nWrote Figure 4 to {options.figure}.")


if __name__ == "__main__":
    sys.stdout.reconfigure(encoding="utf-8")
    try:
        main()
    except (BeliefkitError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
