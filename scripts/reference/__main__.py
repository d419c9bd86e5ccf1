from pathlib import Path

from scripts.reference import generated

for path, text in generated().items():
    (Path(__file__).parents[2] / path).write_text(text, encoding="utf-8", newline="\n")
