"""The source of the exported oTree app. It runs in oTree's environment, where beliefkit is not installed.

`project.py` copies these files, with the modules of `beliefkit.core` that they import. `pages.py` becomes the
app's `__init__.py` and `bots.py` its `tests.py`; those two need oTree, and cannot be imported here.
"""
