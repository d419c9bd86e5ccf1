"""The built-in strings that a study can override."""

from collections.abc import Iterator
from html import escape
from itertools import groupby

from beliefkit.study.wording import shipped
from scripts.reference.markdown import table

INTRODUCTION = """\
These strings ship in English, French, Spanish, Portuguese, Swahili, Hindi and Arabic. The translations are
model-made: have a speaker check them before fielding. A study can override any string, or supply a further
language. Keep the placeholders in braces.

```toml
[wording.sw]
pages.next = "Endelea"
```"""


def page() -> Iterator[str]:
    yield from ("# Respondents' wording", INTRODUCTION)
    for area, strings in groupby(shipped("en").items(), lambda item: item[0].partition(".")[0]):
        rows = ((f"`{key}`", escape(text, quote=False)) for key, text in strings)
        yield from (f"## {area}", table(["Key", "English"], rows))
