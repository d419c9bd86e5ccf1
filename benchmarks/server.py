"""The server under load, beside oTree 6 in the same run: python benchmarks/server.py [--json]

Run it with the Python that has beliefkit. It installs oTree and its own load generator's libraries under
.tools/, once. All traffic stays on loopback. It needs Linux or macOS, and a machine that is otherwise quiet.
"""

import importlib.util
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
TOOLS = HERE.parent / ".tools" / "server-benchmark"
PYTHON = TOOLS / "bin" / "python"
REQUIREMENTS = ["otree==6.0.15", "psutil==7.*"]


def install() -> None:
    """oTree pins old releases of libraries that beliefkit uses too, so the two cannot share an environment."""
    stamp, wanted = TOOLS / "installed", " ".join(REQUIREMENTS)
    if stamp.is_file() and stamp.read_text(encoding="ascii") == wanted:
        return
    print(f"Installing {wanted} into {TOOLS}", file=sys.stderr)
    subprocess.run([sys.executable, "-m", "venv", "--clear", TOOLS], check=True, stdout=sys.stderr)
    subprocess.run([PYTHON, "-m", "pip", "install", "--quiet", *REQUIREMENTS], check=True, stdout=sys.stderr)
    stamp.write_text(wanted, encoding="ascii")


if __name__ == "__main__":
    if importlib.util.find_spec("beliefkit") is None:
        sys.exit("Run this with the Python that has beliefkit, such as .venv/bin/python.")
    install()
    sys.exit(subprocess.call([PYTHON, "-m", "serving", sys.executable, *sys.argv[1:]], cwd=HERE))
