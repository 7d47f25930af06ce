"""Prints, as JSON, what PyTMX and pytiled_parser each find in a map: its tiles, objects and images."""

import json
import sys
from pathlib import Path

import pytiled_parser
import pytmx


def by_pytmx(path):
    found = pytmx.TiledMap(str(path))
    layers = [layer for layer in found.layers if isinstance(layer, pytmx.TiledTileLayer)]
    return {
        "tiles": [found.tiledgidmap.get(gid, 0) for layer in layers for row in layer.data for gid in row],
        "objects": {group.name: [each.name or "" for each in group] for group in found.objectgroups},
        "has_images": all(Path(image[0]).is_file() for image in found.images if image),
        "properties": found.properties,
    }


def by_pytiled_parser(path):
    found = pytiled_parser.parse_map(path)
    layers = [layer for layer in found.layers if isinstance(layer, pytiled_parser.TileLayer)]
    groups = [layer for layer in found.layers if isinstance(layer, pytiled_parser.ObjectLayer)]
    parts = [part for tileset in found.tilesets.values() for part in [tileset, *(tileset.tiles or {}).values()]]
    return {
        "tiles": [gid for layer in layers for row in layer.data for gid in row],
        "objects": {group.name: [each.name for each in group.tiled_objects] for group in groups},
        "has_images": all((path.parent / part.image).is_file() for part in parts if part.image),
        "properties": found.properties,
    }


xml, other = (Path(f"{sys.argv[1]}.{extension}") for extension in ["tmx", "tmj"])
json.dump([by_pytmx(xml), by_pytiled_parser(xml), by_pytiled_parser(other)], sys.stdout)
