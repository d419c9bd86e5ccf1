"""Schemathesis sends what our own OpenAPI description allows, and what it forbids. Nothing gives a 500."""

from collections import Counter

import httpx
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
EXAMPLES = 30


def test_no_request_gives_a_server_error_or_an_undescribed_reply(write_study, database_url):
    seen = Counter()
    with serving(write_study(study_text(PAYMENT, RAIN, HARVEST, STORY)), database_url) as server:
        people = {}

        def someone_on(page):
            """A real token on a real page, so that a request gets past the first checks."""
            if page not in people or people[page].look().page != page:
                people[page] = server.start()
                while people[page].page != page:
                    people[page].answer(VALID.get(people[page].page))
            return people[page]

        description = schemathesis.openapi.from_dict(
            httpx.get(f"{server.url}/openapi.json", trust_env=False).json()
        )
        operations = [result.ok() for result in description.get_all_operations()]
        for operation in operations:
            modes = [GenerationMode.POSITIVE] + [GenerationMode.NEGATIVE] * (operation.method == "post")
            cases = st.one_of(*(operation.as_strategy(generation_mode=mode) for mode in modes))

            @settings(max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
            @given(cases, st.sampled_from([*VALID, None]))
            def attempt(case, page):
                if page:
                    person = someone_on(page)
                    case.headers["Authorization"] = f"Bearer {person.token}"
                    if "token" in case.path_parameters:
                        case.path_parameters["token"] = person.token
                    if isinstance(case.body, dict) and "page" in case.body:
                        case.body["page"] = page
                    if isinstance(case.body, dict) and case.path == "/api/start":
                        case.body |= {"visit": f"visit-number-{seen.total():04}", "preview": ""}
                response = case.call(base_url=server.url, allow_redirects=False, timeout=60)
                seen[case.path, response.status_code] += 1
                case.validate_response(response, checks=CHECKS)

            attempt()

    assert {path for path, _ in seen} == {operation.path for operation in operations}
    for path in ("/api/start", "/api/page", "/api/edits", "/api/answer"):
        assert seen[path, 400], f"{path} was sent nothing malformed"
        assert seen[path, 200] + seen[path, 422], f"nothing got past the first checks of {path}"
