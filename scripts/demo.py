"""Install beliefkit beside this checkout, and start its demo. Options go to `beliefkit demo`."""

import contextlib
import sys

from environment import PYTHON, install, run

install()
with contextlib.suppress(KeyboardInterrupt):
    run(PYTHON, "-m", "beliefkit", "demo", *sys.argv[1:])
