"""The study: study.json says what is asked and paid, and text.LANGUAGE.json what respondents read."""

import json
from functools import cache
from pathlib import Path
from typing import Any

Json = dict[str, Any]


@cache
def _read(name: str) -> Json:
    content: Json = json.loads(Path(__file__).with_name(name).read_text(encoding="utf-8"))
    return content


def design() -> Json:
    return _read("study.json")


def texts(language: str) -> Json:
    return _read(f"text.{language}.json")


def page(id: str, arm: str) -> Json:
    """A page's type, limits and fields, as this arm has it."""
    return {"id": id} | _for_arm(design(), id, arm)


def page_text(id: str, arm: str, language: str) -> Json:
    """A page's words, as this arm reads them."""
    return _for_arm(texts(language), id, arm)


def _for_arm(content: Json, id: str, arm: str) -> Json:
    return {**content["pages"][id], **content["arms"][arm]["changes"].get(id, {})}


def most_screens() -> int:
    """How many screens the longest way through the study has. Each try at a check takes one."""
    return max(
        sum(1 + page(id, name).get("attempts", 0) for id in arm["pages"])
        for name, arm in design()["arms"].items()
    )


def fill(text: str, **values: object) -> str:
    """A built-in sentence with its placeholders, such as {count}, filled in."""
    for name, value in values.items():
        text = text.replace("{" + name + "}", str(value))
    return text
