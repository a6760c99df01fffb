"""Ray-face intersection counts, view factors, light, heat and sun, on a GPU or the CPU.

scene = rayface.Scene("room.obj")
counts = rayface.count(scene, rays=10_000)

The names are those of the C++ library, and its options are keywords.
"""

from ._cast import Crossings as Crossings
from ._cast import Hits as Hits
from ._cast import RayCounts as RayCounts
from ._cast import cast as cast
from ._cast import cast_all as cast_all
from ._cast import cast_into as cast_into
from ._cast import cast_table as cast_table
from ._cast import count_rays as count_rays
from ._cast import occluded as occluded
from ._core import *  # noqa: F403
from ._core import _version

__version__ = _version
