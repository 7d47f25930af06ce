"""Procedural terrain, cellular automata, dungeons and asteroid levels: the same bytes on every GPU and on the CPU.

>>> world = Recipe(size=513, seed=7).noise(kind="ridged").erode().run()
>>> world.field("height").shape
(513, 513)
"""

import os
import sys

from . import _native
from .errors import Error, InputError, MachineError, TerrakilnWarning
from .recipe import Recipe, examples
from .steps import ops
from .world import Picture, World

# Outside a desktop session, Mesa's device chooser prints errors about Wayland that mean nothing.
if sys.platform == "linux" and not {"XDG_RUNTIME_DIR", "MESA_VK_DEVICE_SELECT", "DRI_PRIME"} & os.environ.keys():
    os.environ.setdefault("NODEVICE_SELECT", "1")

__version__: str = _native.VERSION
__all__ = ["Error", "InputError", "MachineError", "Picture", "Recipe", "TerrakilnWarning", "World", "examples", "ops"]
