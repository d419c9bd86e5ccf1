"""Ask for beliefs, pay for them truthfully, and analyse them.

`__init__.pyi` lists the public names. Each is imported when it is first used, so that commands start quickly.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
