"""The options of outputs and views. This file is the output of `python -m terrakiln._stubs options`."""

import os
from collections.abc import Mapping, Sequence
from typing import Literal, TypedDict


class Options(TypedDict, total=False):
    """The keywords of `World.save`, `World.encode` and `World.picture`. Each is a flag of the command too."""

    range: Sequence[float] | None
    """The heights of codes 0 and 65535 in 16-bit files [default: the lowest and highest]."""

    crop: bool
    """Writes just the rectangle that holds the live cells; a flat view of the plane frames them."""

    tiles: int | Sequence[int]
    """Cuts heightmaps, maps, meshes and engines' files into tiles, named NAME_x0_y0 [default: 1]."""

    shared_edges: bool
    """When off: Gives each row and column to one tile, where neighbours would share their edge."""

    fast_exr: bool
    """Writes an .exr or godot's heights with no compression, which is sooner; the heights are the same."""

    mesh: int | None
    """Limits a .glb's ground to as many vertices as a grid with this longer side [default: 513, or 4097 with the
    option `mesh_error`]."""

    mesh_error: float | None
    """How far above or below the heights a .glb's ground may be; 0 keeps every point [default: up to a fiftieth of
    a cell]."""

    mesh_objects: Literal['auto', 'nodes', 'merged', 'instanced', 'none']
    """How a .glb holds scattered objects."""

    engine_size: int | None
    """The longer side of an engine's heightmap, or of each tile [default: one near the grid's that suits the
    engine]."""

    frames: int
    """The most frames in a GIF of cells, after the first."""

    tileset: str | os.PathLike[str] | None
    """Your own tiles for a dungeon's map, in place of generated ones: a sheet, or a tileset of Tiled's."""

    tile_size: int
    """A tile's side in pixels."""

    tile_margin: int
    """Pixels around a sheet's tiles."""

    tile_spacing: int
    """Pixels between a sheet's tiles."""

    tile_ids: Mapping[str, int]
    """The tileset's ids, from 0, for solid, wall, floor, hall, door and side_door."""

    floor: int | None
    """The one floor of a dungeon that is shown or written, from 1."""

    resolution: Sequence[int] | None
    """The size in pixels of the view or the window [default: 1280x720], and the most of a GIF or a level's
    picture."""

    flat: bool
    """Looks straight down on the layer that changed last."""

    edges: bool
    """Draws only edges."""

    partition: bool
    """Draws a dungeon's partition over it."""

    contours: bool
    """Draws contours on the ground."""

    contour_interval: float | None
    """The height between contours [default: a round number that gives the land at most 20]."""

    hillshade: bool
    """Draws the ground in grey, shaded by its slope alone."""

    exaggeration: float
    """How many times as tall the ground is drawn."""

    yaw: float
    """Degrees clockwise from looking north [default: 30, or 10 for a dungeon]."""

    pitch: float
    """Degrees below the horizon [default: 31, 54 for a dungeon, or 0 with the option `stand`]."""

    zoom: float
    """1 shows everything, and 2 is twice as near."""

    offset: Sequence[float]
    """Moves the point looked at, in radii of the scene."""

    stand: Sequence[float] | None
    """Looks from a place on the ground, with the eye this high; yaw, pitch and zoom still aim it."""

    sun: Sequence[float]
    """Where the sun is, in degrees clockwise from north and above the horizon."""
