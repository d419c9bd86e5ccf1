"""`beliefkit serve`."""

import re
import socket
from concurrent.futures import ThreadPoolExecutor

from tests.server.harness import PASSWORD, serving_command
from tests.server.samples import ARMS, UNPAID, recruited
from tests.studies import PAYMENT, RAIN, read_rows, study_text


def test_serve_prints_working_links_on_loopback_and_a_new_password(write_study):
    with serving_command(write_study(UNPAID), environment={"BELIEFKIT_PASSWORD": ""}) as server:
        assert server.url.startswith("http://127.0.0.1:")
        assert re.search(r"Password: +[0-9a-f]{20}", server.printed)
        for link in re.findall(r"http://\S+", server.printed):
            assert server.http.get(link, follow_redirects=True).status_code == 200


def test_two_workers_share_one_database(write_study, database_url, researcher, tmp_path):
    study = write_study(recruited('link = "panel"', ARMS, RAIN))
    with (
        serving_command(study, "--db", database_url, "--workers", 2) as server,
        ThreadPoolExecutor(8) as pool,
    ):
        assert "?PROLIFIC_PID={{%PROLIFIC_PID%}}" in server.printed and PASSWORD not in server.printed
        list(pool.map(lambda n: server.start(id=f"p{n % 12}").send(5, page="rain"), range(24)))
    researcher("data", "--out", tmp_path / "data")
    assert sorted(row["arm"] for row in read_rows(tmp_path / "data/respondents.csv")) == ["a"] * 6 + ["b"] * 6


def test_serve_refuses_an_untruthful_rule_unless_the_study_accepts_it(cli, write_study, tmp_path):
    untruthful = RAIN + 'rule = "field-guide-linear"'
    assert "accept_untruthful" in cli("serve", write_study(study_text(PAYMENT, untruthful)), code=2).err
    assert not (tmp_path / "study.sqlite").exists()
    with serving_command(write_study(study_text(PAYMENT + "accept_untruthful = true", untruthful))) as server:
        assert "say what you really believe" not in server.start().text


def test_serve_names_a_busy_port_a_short_password_and_simulated_respondents(cli, write_study, monkeypatch):
    study = write_study(UNPAID)
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        assert "Try another --port" in cli("serve", study, "--port", port, code=2).err
        cli("simulate", study, "-n", 2)
        assert "--clear" in cli("serve", study, "--port", port, code=2).err
        monkeypatch.setenv("BELIEFKIT_PASSWORD", "short")
        assert "at least 12" in cli("serve", study, "--port", port, code=2).err
