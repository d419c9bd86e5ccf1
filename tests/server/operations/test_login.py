"""Who gets into the dashboard, and what another site can make their browser do."""

import httpx
import pytest
from sqlalchemy import select

from beliefkit.server.dashboard import dashboard_routes
from beliefkit.server.dashboard.sessions import Sessions
from beliefkit.store import schema
from beliefkit.store.reading import common_outcomes
from tests.server.harness import PASSWORD, serving
from tests.server.operations.researcher import Researcher
from tests.studies import PAYMENT, RAIN, study_text


@pytest.fixture
def server(write_study, database_url):
    with serving(write_study(study_text(PAYMENT, RAIN)), database_url) as running:
        yield running


def closed_routes(server):
    """Every route but the sign-in page, so that a new one cannot be forgotten."""
    for route in dashboard_routes(server.site, PASSWORD):
        path = route.path_format.format(respondent=1, question="rain").removeprefix("/dashboard")
        if path != "/login":
            yield "POST" if "POST" in route.methods else "GET", path


def is_let_in(researcher):
    """Asks for a form with no key, which is refused only after the session is accepted, and starts no worker."""
    return researcher.post("logout", key="", expect=None).status_code == 403


def from_address(server, address):
    """Uvicorn believes this header from loopback, where a proxy would be."""
    return Researcher(server, {"X-Forwarded-For": address})


def test_nothing_opens_without_signing_in(server):
    stranger, person = Researcher(server), server.start()
    routes = list(closed_routes(server))
    assert len(routes) > 15
    for method, path in routes:
        for http in (stranger.http, server.http):
            headers = {"Authorization": f"Bearer {person.token}"}
            reply = http.request(
                method, f"{server.url}/dashboard{path}", data={"key": stranger.key}, headers=headers
            )
            assert (reply.status_code, reply.headers["location"]) == (303, "/dashboard/login"), path


def test_a_form_needs_the_key_of_its_own_session(server):
    researcher, other = Researcher(server).sign_in(), Researcher(server).sign_in()
    form = {"question": "rain", "outcome": "yes", "batch": "batch 1", "password": PASSWORD}
    for path in ["/login", *(path for method, path in closed_routes(server) if method == "POST")]:
        for key in ("", other.key, "é"):
            researcher.post(path, expect=403, key=key, **form)
    assert is_let_in(researcher)
    with server.site.database.reading() as connection:
        assert common_outcomes(connection) == {}


def test_signing_in_gives_a_new_cookie_that_scripts_and_other_sites_cannot_use(server):
    researcher = Researcher(server, {"X-Forwarded-Proto": "http"})
    [before] = researcher.http.cookies.values()
    reply = researcher.post("login", password=PASSWORD)
    assert before not in reply.headers["set-cookie"]
    assert {"HttpOnly", "SameSite=lax", "Path=/dashboard"} <= set(reply.headers["set-cookie"].split("; "))

    page = server.http.get("/dashboard/login", headers={"X-Forwarded-Proto": "https"})
    assert "Secure" in page.headers["set-cookie"]
    assert page.headers["cache-control"] == "no-store"
    assert "default-src 'none'" in page.headers["content-security-policy"]
    assert "unsafe" not in page.headers["content-security-policy"]


def test_a_session_ends_on_signing_out_with_time_and_with_a_new_password(server):
    first, second = Researcher(server).sign_in(), Researcher(server).sign_in()
    kept = httpx.Cookies(first.http.cookies)
    first.post("logout")
    first.http.cookies = kept
    assert (is_let_in(first), is_let_in(second)) == (False, True)

    [token] = second.http.cookies.values()
    assert Sessions(server.site, PASSWORD).is_signed_in(token)
    assert not Sessions(server.site, "another password").is_signed_in(token)

    server.clock.advance(12 * 3600 - 600)
    assert is_let_in(second)
    server.clock.advance(601)
    assert not is_let_in(second)


def test_ten_wrong_passwords_lock_an_address_for_a_while_and_no_address_is_stored(server):
    guesser, at_work = from_address(server, "192.0.2.1"), from_address(server, "192.0.2.1").sign_in()
    for guess in ["", "admin", "password", PASSWORD.upper(), PASSWORD + " ", *"abcdé"]:
        guesser.sign_in(guess, expect=403)
    guesser.sign_in(expect=429)
    assert (is_let_in(guesser), is_let_in(at_work)) == (False, True)
    # Addresses share 4,096 buckets, so one other address could be locked by chance.
    others = [from_address(server, f"198.51.100.{number}").sign_in(expect=None) for number in (1, 2, 3)]
    assert any(map(is_let_in, others))

    with server.site.database.reading() as connection:
        stored = str(connection.execute(select(schema.logins.c.key)).all())
    assert "192.0.2" not in stored
    assert next(iter(at_work.http.cookies.values())) not in stored

    server.clock.advance(15 * 60 + 1)
    assert is_let_in(guesser.sign_in())


def test_guesses_from_many_addresses_meet_a_limit_too(server, monkeypatch):
    monkeypatch.setattr("beliefkit.server.dashboard.sessions.FAILURES_IN_ALL", 5)
    for number in range(5):
        from_address(server, f"192.0.2.{number}").sign_in("guess", expect=403)
    from_address(server, "198.51.100.1").sign_in(expect=429)
