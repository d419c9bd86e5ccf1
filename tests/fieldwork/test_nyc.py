"""375 real people go from import to report. The data are Paolo Crosetto's and Thomas de Haan's."""

import pandas as pd
import pytest

QUESTION = '[[question]]\nid = "{}"\ntype = "distribution"\ntext = "How hot?"\nedges = "60:122:2"\n'


def test_the_temperature_forecasts_are_imported_paid_and_reported(desk, shared_data):
    file = shared_data / "nyc/temperature_predictions_data.csv"
    arms = [f'[[arm]]\nid = "{arm}"\n' for arm in ("ours", "bins", "number", "metaculus")]
    payment = '[payment]\ncurrency = "USD"\nfee = 0.5\nprize = 2\n'
    study = desk(payment, QUESTION.format("soon"), QUESTION.format("later") + 'rule = "unpaid"', *arms)
    columns = ("--respondent", "ID", "--bin", "bin", "--value", "value", "--question", "prediction")
    assert study.run("import", file, *columns, "--by", "treatment", "--json").json["new"] == 375
    study.run("resolve", "soon=85")
    payments = study.payments()

    heights = pd.read_csv(file).query("prediction == 1").pivot(index="ID", columns="bin", values="value")
    shares = heights.div(heights.sum(axis=1), axis=0)
    chances = (0.5 + shares[13] - 0.5 * (shares**2).sum(axis=1)).fillna(0)
    paid = {who: float(row["win_chance"]) for who, row in payments.items()}
    assert {who: paid[who] for who in chances.index} == pytest.approx(chances.to_dict(), abs=3e-6)
    untouched = sum(row["note"] == "not answered" for row in payments.values())
    assert untouched == 375 - (heights.sum(axis=1) > 0).sum() > 0
    assert {(row["won"], row["total"]) for row in payments.values()} == {("0", "0.50"), ("1", "2.50")}

    study.run("report", "--out", study.folder / "report.html")
    report = (study.folder / "report.html").read_text(encoding="utf-8")
    assert "375" in report
    assert "metaculus" in report
