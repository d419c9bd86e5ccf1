"""Tokens, headers and limits."""

import pytest
from sqlalchemy import select

from beliefkit.server.limits import Limits, Rate
from beliefkit.store import schema
from tests.server.samples import UNPAID
from tests.studies import RAIN, study_text


@pytest.fixture
def database_url(tmp_path):
    """These checks come before the database."""
    return str(tmp_path / "study.sqlite")


def test_a_token_opens_one_respondents_records_and_nothing_else_does(serve):
    server = serve(UNPAID)
    one, other = server.start(), server.start()
    one.edit(3, id="e")
    other.edit(9, id="e")
    assert (one.look().data["draft"]["entered"], other.look().data["draft"]["entered"]) == (3, 9)
    edit = {"id": "x", "action": "set", "device": "mouse", "ms": 1, "entered": 1}
    bodies = {
        "page": {},
        "answer": {"page": "rain", "entered": 1},
        "edits": {"page": "rain", "edits": [edit]},
    }
    for token in (None, one.token.swapcase(), server.respondents()[0].label):
        for endpoint, body in bodies.items():
            server.post(endpoint, body, token, expect=401)
        assert server.http.get(f"/r/{token}").status_code == 404
        assert server.http.get(f"/r/{token}/receipt.json").status_code == 404
    with server.site.database.reading() as connection:
        stored = str([connection.execute(select(table)).all() for table in schema.metadata.tables.values()])
    assert one.token not in stored and "127.0.0.1" not in stored


def test_pages_carry_a_strict_policy_and_another_sites_form_is_refused(serve):
    server = serve(UNPAID)
    for path in ("/", server.start().link, "/nothing", "/static/gallery.html", "/static/verify.html"):
        headers = server.http.get(path).headers
        policy = headers["content-security-policy"]
        assert (
            "default-src 'none'" in policy and "frame-ancestors 'none'" in policy and "unsafe" not in policy
        )
        assert headers["referrer-policy"] == "same-origin"
    form = server.http.post(
        "/api/start", content='{"visit": "0123456789abcdef"}', headers={"Content-Type": "text/plain"}
    )
    assert form.status_code == 415 and "access-control-allow-origin" not in form.headers
    assert server.http.get("/api/start").status_code == 405
    assert server.http.get("/static/..%2Fversion.py").status_code == 404
    assert len(server.respondents()) == 1


def test_a_researchers_text_stays_text(serve):
    markup = "</script><img src=x onerror=alert(1)>{{ 7 * 7 }}"
    page = serve(study_text(RAIN.replace("Rain?", markup))).start()
    assert "<img" not in page.html and page.text.startswith(markup)


def test_a_malformed_or_oversized_request_is_refused_and_stores_nothing(serve):
    server = serve(UNPAID)
    person = server.start()
    headers = {"Authorization": f"Bearer {person.token}", "Content-Type": "application/json"}
    for body in (
        "",
        "[",
        "[" * 100_000,
        '{"page": "rain", "entered": NaN}',
        '{"page": "rain", "entered": "\\ud800"}',
    ):
        assert server.http.post("/api/answer", content=body, headers=headers).json()["error"] == "malformed"
    assert "256,000 bytes" in person.send("x" * 300_000, expect=413).json()["message"]
    assert "16,000 bytes" in person.edit(1, state={"a": "x" * 17_000}, expect=413).json()["message"]
    assert server.edits() == [] and server.respondents()[0].answers == {}


def test_limits_on_edits_and_rate_spare_the_answer_and_other_respondents(serve):
    server = serve(UNPAID, limits=Limits(edits_per_page=3, per_respondent=Rate(7, 0.001)))
    person, other = server.start(), server.start()
    for id in ("a", "a", "b", "c"):
        person.edit(1, id=id, ms=1)
    assert person.edit(1, expect=409).json()["error"] == "too_many_edits"
    person.answer(1)
    assert person.edit([1, 1, 1, 1], expect=429).headers["retry-after"] == "1"
    other.edit(1)


def test_a_lab_of_100_behind_one_address_meets_no_limit(serve):
    server = serve(study_text(RAIN))
    for _ in range(100):
        server.start().send(5)
    assert len(server.respondents()) == 100


def test_the_openapi_description_lists_every_route_of_respondents(serve):
    server = serve(UNPAID)
    paths = server.http.get("/openapi.json").json()["paths"]
    api = {f"/api/{name}" for name in ("start", "page", "edits", "answer")}
    assert set(paths) == api | {"/", "/r/{token}", "/r/{token}/receipt.json", "/health"}
