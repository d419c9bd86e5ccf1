"""Use the dashboard over HTTP, as a researcher's browser would."""

import html
import re

import httpx

from tests.server.harness import PASSWORD


def form_key(page):
    return re.search(r'name="key" value="(.+?)"', page)[1]


def words(page):
    """What a person reads."""
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", page)).split())


def rows(page, name):
    """The cells of the table with this name, by the first cell of each row."""
    table = re.search(rf'aria-label="{re.escape(name)} ?">.*?<tbody>(.*?)</tbody>', page, re.DOTALL)[1]
    lines = (re.findall(r"<t[hd].*?</t[hd]>", line, re.DOTALL) for line in table.split("</tr>")[:-1])
    return {words(first): [words(cell) for cell in rest] for first, *rest in lines}


class Researcher:
    """One browser, on the sign-in page."""

    def __init__(self, server, headers=None):
        self.http = httpx.Client(
            base_url=f"{server.url}/dashboard", headers=headers, timeout=120, trust_env=False, verify=False
        )
        self.key = form_key(self.get("login").text)

    def sign_in(self, password=PASSWORD, expect=303):
        self.post("login", password=password, expect=expect)
        self.key = form_key(self.get("login").text)
        return self

    def get(self, path, expect=200, **query):
        return _checked(self.http.get(path, params=query, follow_redirects=path == ""), expect)

    def post(self, path, expect=303, files=None, **form):
        return _checked(self.http.post(path, data={"key": self.key} | form, files=files), expect)

    def reads(self, path, **query):
        return words(self.get(path, **query).text)


def _checked(response, expect):
    assert expect in (None, response.status_code), f"{response.status_code} {words(response.text)[:500]}"
    return response
