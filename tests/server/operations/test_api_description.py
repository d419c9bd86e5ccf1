"""Schemathesis sends what our own OpenAPI description allows, and what it forbids. Nothing gives a 500."""

from collections import Counter

import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from tests.server.harness import serving
from tests.studies import HARVEST, PAYMENT, RAIN, study_text

CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]
STORY = '[[question]]\nid = "story"\ntype = "text"\ntext = "Anything else?"\n'
VALID = {"rain": 7, "harvest": [1, 2, 3, 4], "story": "no"}
EXAMPLES = {"post": 30, "get": 10}


class Target:
    """One server, with a real respondent on each page, so that requests get past the first checks."""

    def __init__(self, server):
        self.server, self.people, self.seen = server, {}, Counter()

    def token_on(self, page):
        if page not in self.people or self.people[page].look().page != page:
            person = self.people[page] = self.server.start()
            while person.page != page:
                person.answer(VALID.get(person.page))
        return self.people[page].token

    def send(self, case, page):
        if page:
            token = self.token_on(page)
            case.headers["Authorization"] = f"Bearer {token}"
            if "token" in case.path_parameters:
                case.path_parameters["token"] = token
            if isinstance(case.body, dict) and "page" in case.body:
                case.body["page"] = page
            if isinstance(case.body, dict) and case.path == "/api/start":
                case.body |= {"visit": f"visit-number-{self.seen.total():04}", "preview": ""}
        response = case.call(base_url=self.server.url, allow_redirects=False, timeout=60)
        self.seen[case.path, response.status_code] += 1
        case.validate_response(response, checks=CHECKS)


def exercise(operation, targets):
    modes = [GenerationMode.POSITIVE] + [GenerationMode.NEGATIVE] * (operation.method == "post")
    for mode in modes:
        # Making a case takes longer than sending it, so each goes to both databases.
        @settings(
            max_examples=EXAMPLES[operation.method] // len(modes),
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        @given(operation.as_strategy(generation_mode=mode), st.sampled_from([*VALID, None]))
        def attempt(case, page):
            for target in targets:
                target.send(case, page)

        attempt()


def test_no_request_gives_a_server_error_or_an_undescribed_reply(write_study, postgres_url):
    study = write_study(study_text(PAYMENT, RAIN, HARVEST, STORY))
    with serving(study) as on_sqlite, serving(study, postgres_url) as on_postgresql:
        targets = [Target(on_sqlite), Target(on_postgresql)]
        description = schemathesis.openapi.from_dict(on_sqlite.http.get("/openapi.json").json())
        operations = [result.ok() for result in description.get_all_operations()]
        for operation in operations:
            exercise(operation, targets)

    for seen in (target.seen for target in targets):
        assert {path for path, _ in seen} == {operation.path for operation in operations}
        for path in ("/api/start", "/api/page", "/api/edits", "/api/answer"):
            assert seen[path, 400], f"{path} was sent nothing malformed"
            assert seen[path, 200] + seen[path, 422], f"nothing got past the first checks of {path}"
