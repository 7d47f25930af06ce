# This file is the output of `python -m terrakiln._stubs`.

import os
from collections.abc import Mapping, Sequence
from typing import Any, Literal, SupportsFloat, SupportsIndex, TypeVar

from numpy.typing import ArrayLike

_Recipe = TypeVar("_Recipe", bound=Steps)

def ops() -> list[dict[str, Any]]:
    """Every op, with its parameters, their defaults and their ranges."""

def python_name(name: str) -> str: ...
def docstring(op: dict[str, Any]) -> str: ...

class Steps:
    def noise(
        self: _Recipe,
        /,
        *,
        kind: Literal['plain', 'ridged', 'warped', 'billow', 'cellular', 'dunes'] | None = ...,
        height: SupportsFloat | str | None = ...,
        scale: SupportsIndex | str | None = ...,
        octaves: SupportsIndex | str | None = ...,
        gain: SupportsFloat | str | None = ...,
        warp: SupportsFloat | str | None = ...,
        tile: bool | str | None = ...,
        field: str | None = ...,
        mask: str | None = ...,
        mask_low: SupportsFloat | str | None = ...,
        mask_high: SupportsFloat | str | None = ...,
        mask_soft: SupportsFloat | str | None = ...,
        mask_invert: bool | str | None = ...,
        enabled: bool | str | None = ...,
        variant: SupportsIndex | str | None = ...,
        label: str | None = ...,
    ) -> _Recipe:
        """Adds fractal gradient noise: the same landscape at any grid size.

        Args:
            kind: hills, sharp crests, folded shapes, round lumps, walled basins, or dunes in a west wind (one
                of plain, ridged, warped, billow, cellular, dunes; default 'plain')
            height: the largest height that the noise adds (a number from 0 to 32767; default 96)
            scale: the number of the largest features across the longer side (a whole number from 1 to 128;
                default 3)
            octaves: the number of layers, each half the size of the last (a whole number from 1 to 14; default
                8)
            gain: each layer's height, as a fraction of the last's (a number from 0 to 1; default 0.47)
            warp: how far shapes are bent; if left out, 0.8 for warped, and otherwise 0.25 (a number from 0 to
                1)
            tile: makes the last row and column equal the first, so that the noise repeats (true or false;
                default False)
            field: the field that it changes; a new name starts at 0 everywhere (a field's name; default
                'height')
            mask: limits the step by a field or a formula, by the slope before the step, or to the live cells;
                with no bound, the value from 0 to 1 is the weight (none, slope, cells, a field's name or a
                formula; default 'none')
            mask_low: the lowest value of the mask's field, or slope in degrees, at which the step works (a
                number from -32768 to 32767.99999)
            mask_high: the highest value of the mask's field, or slope in degrees, at which the step works (a
                number from -32768 to 32767.99999)
            mask_soft: the width of the mask's edge: in the field's unit, degrees or cells (128 at most); if
                left out, no more than a tenth of a named field's range (a number from 0 to 32767; default 4)
            mask_invert: makes the step work outside the mask, and not inside it (true or false; default False)
            enabled: false skips the step (true or false; default True)
            variant: re-rolls this step alone; if left out, it counts the earlier steps with its op and field,
                from 0 on the heights and from a number of its own on each named field (a whole number from 0 to
                4294967295; default 0)
            label: what the viewer calls the step; it changes nothing else (text)
        """

    def fault(
        self: _Recipe,
        /,
        *,
        count: SupportsIndex | str | None = ...,
        initial: SupportsFloat | str | None = ...,
        final: SupportsFloat | str | None = ...,
        field: str | None = ...,
        mask: str | None = ...,
        mask_low: SupportsFloat | str | None = ...,
        mask_high: SupportsFloat | str | None = ...,
        mask_soft: SupportsFloat | str | None = ...,
        mask_invert: bool | str | None = ...,
        enabled: bool | str | None = ...,
        variant: SupportsIndex | str | None = ...,
        label: str | None = ...,
    ) -> _Recipe:
        """Draws random lines, raising the ground on one side of each and lowering it on the other.

        Args:
            count: the number of lines (a whole number from 0 to 1000000; default 10)
            initial: the height by which the first line moves the ground (a number from -32768 to 32767.99999;
                default 1)
            final: the height by which the lines move the ground changes linearly from initial towards this (a
                number from -32768 to 32767.99999; default 0.5)
            field: the field that it changes; a new name starts at 0 everywhere (a field's name; default
                'height')
            mask: limits the step by a field or a formula, by the slope before the step, or to the live cells;
                with no bound, the value from 0 to 1 is the weight (none, slope, cells, a field's name or a
                formula; default 'none')
            mask_low: the lowest value of the mask's field, or slope in degrees, at which the step works (a
                number from -32768 to 32767.99999)
            mask_high: the highest value of the mask's field, or slope in degrees, at which the step works (a
                number from -32768 to 32767.99999)
            mask_soft: the width of the mask's edge: in the field's unit, degrees or cells (128 at most); if
                left out, no more than a tenth of a named field's range (a number from 0 to 32767; default 4)
            mask_invert: makes the step work outside the mask, and not inside it (true or false; default False)
            enabled: false skips the step (true or false; default True)
            variant: re-rolls this step alone; if left out, it counts the earlier steps with its op and field,
                from 0 on the heights and from a number of its own on each named field (a whole number from 0 to
                4294967295; default 0)
            label: what the viewer calls the step; it changes nothing else (text)
        """

    def random(
        self: _Recipe,
        /,
        *,
        min: SupportsFloat | str | None = ...,
        max: SupportsFloat | str | None = ...,
        field: str | None = ...,
        mask: str | None = ...,
        mask_low: SupportsFloat | str | None = ...,
        mask_high: SupportsFloat | str | None = ...,
        mask_soft: SupportsFloat | str | None = ...,
        mask_invert: bool | str | None = ...,
        enabled: bool | str | None = ...,
        variant: SupportsIndex | str | None = ...,
        label: str | None = ...,
    ) -> _Recipe:
        """Gives each point a random height, uniform in a range.

        Args:
            min: the lowest height (a number from -32768 to 32767.99999; default 0)
            max: the highest height (a number from -32768 to 32767.99999; default 9)
            field: the field that it changes; a new name starts at 0 everywhere (a field's name; default
                'height')
            mask: limits the step by a field or a formula, by the slope before the step, or to the live cells;
                with no bound, the value from 0 to 1 is the weight (none, slope, cells, a field's name or a
                formula; default 'none')
            mask_low: the lowest value of the mask's field, or slope in degrees, at which the step works (a
                number from -32768 to 32767.99999)
            mask_high: the highest value of the mask's field, or slope in degrees, at which the step works (a
                number from -32768 to 32767.99999)
            mask_soft: the width of the mask's edge: in the field's unit, degrees or cells (128 at most); if
                left out, no more than a tenth of a named field's range (a number from 0 to 32767; default 4)
            mask_invert: makes the step work outside the mask, and not inside it (true or false; default False)
            enabled: false skips the step (true or false; default True)
            variant: re-rolls this step alone; if left out, it counts the earlier steps with its op and field,
                from 0 on the heights and from a number of its own on each named field (a whole number from 0 to
                4294967295; default 0)
            label: what the viewer calls the step; it changes nothing else (text)
        """

    def import_(
        self: _Recipe,
        /,
        *,
        file: Sequence[str | os.PathLike[str]] | str | os.PathLike[str] | None = ...,
        low: SupportsFloat | str | None = ...,
        high: SupportsFloat | str | None = ...,
        resample: Literal['bilinear', 'bicubic'] | None = ...,
        voids: Literal['inward', 'smooth'] | None = ...,
        numbers: Literal['auto', 'codes', 'heights'] | None = ...,
        encoding: Literal['grey', 'mapbox', 'terrarium'] | None = ...,
        unit: Literal['metres', 'feet'] | None = ...,
        channel: str | None = ...,
        width: SupportsIndex | str | None = ...,
        height: SupportsIndex | str | None = ...,
        bits: Literal[8, 16, 32] | None = ...,
        byte_order: Literal['little', 'big'] | None = ...,
        field: str | None = ...,
        mask: str | None = ...,
        mask_low: SupportsFloat | str | None = ...,
        mask_high: SupportsFloat | str | None = ...,
        mask_soft: SupportsFloat | str | None = ...,
        mask_invert: bool | str | None = ...,
        enabled: bool | str | None = ...,
        variant: SupportsIndex | str | None = ...,
        label: str | None = ...,
    ) -> _Recipe:
        """Loads a heightmap, or adjacent tiles as one ground. It sets the grid's size and cell size if none is
        given, and is otherwise resampled.

        Args:
            file: GeoTIFF, TIFF, PNG, EXR, Esri ASCII, XYZ, SRTM, BIL, FLT, ENVI, Terragen, PGM, RAW, JPEG, BMP,
                TGA or WebP, zipped, gzipped or plain; several are tiles, placed by their georeference (a path,
                or a list of paths)
            low: the height of a picture's code 0 or, if given, of the lowest of a file's true heights (a number
                from -32768 to 32767.99999; default 0)
            high: the height of a picture's top code or, if given, of the highest of a file's true heights; 1 on
                a named field, which makes a picture a mask (a number from -32768 to 32767.99999; default 64)
            resample: how the file is read between its pixels; bicubic shows no facets where the grid is finer
                than the file (one of bilinear, bicubic; default 'bilinear')
            voids: how holes in the data are filled; smooth spans each, and inward grows its rim, which leaves a
                cliff where the sides meet (one of inward, smooth; default 'smooth')
            numbers: what the numbers of a picture or a RAW file mean; codes run from low to high, and auto
                takes the range that terrakiln recorded, or heights from a 16-bit TIFF that stays under 9000
                (one of auto, codes, heights; default 'auto')
            encoding: how a picture's colours stand for heights; mapbox and terrarium are Terrain-RGB (one of
                grey, mapbox, terrarium; default 'grey')
            unit: the unit of the file's true heights, which are then turned into metres (one of metres, feet)
            channel: the channel to read from an EXR, as in ViewLayer.Depth.Z (text)
            width: the number of columns in a RAW file that is not square (a whole number from 2 to 16385)
            height: the number of rows in a RAW file that is not square (a whole number from 2 to 16385)
            bits: the bits in each number of a RAW file, 16 unless its extension or header says; 32 is floats
                (one of 8, 16, 32)
            byte_order: the byte order of a RAW file; little if left out (one of little, big)
            field: the field that it changes; a new name starts at 0 everywhere (a field's name; default
                'height')
            mask: limits the step by a field or a formula, by the slope before the step, or to the live cells;
                with no bound, the value from 0 to 1 is the weight (none, slope, cells, a field's name or a
                formula; default 'none')
            mask_low: the lowest value of the mask's field, or slope in degrees, at which the step works (a
                number from -32768 to 32767.99999)
            mask_high: the highest value of the mask's field, or slope in degrees, at which the step works (a
                number from -32768 to 32767.99999)
            mask_soft: the width of the mask's edge: in the field's unit, degrees or cells (128 at most); if
                left out, no more than a tenth of a named field's range (a number from 0 to 32767; default 4)
            mask_invert: makes the step work outside the mask, and not inside it (true or false; default False)
            enabled: false skips the step (true or false; default True)
            variant: re-rolls this step alone; if left out, it counts the earlier steps with its op and field,
                from 0 on the heights and from a number of its own on each named field (a whole number from 0 to
                4294967295; default 0)
            label: what the viewer calls the step; it changes nothing else (text)
        """

    def reset(
        self: _Recipe,
        /,
        *,
        field: str | None = ...,
        enabled: bool | str | None = ...,
        variant: SupportsIndex | str | None = ...,
        label: str | None = ...,
    ) -> _Recipe:
        """Levels the heights to 0 and kills every cell, with any water, roads, materials and objects. Other named
        fields, a dungeon and a level stay.

        Args:
            field: a named field to set to 0, in place of the heights and the cells (a field's name; default
                'height')
            enabled: false skips the step (true or false; default True)
            variant: re-rolls this step alone; if left out, it counts the earlier steps with its op and field,
                from 0 on the heights and from a number of its own on each named field (a whole number from 0 to
                4294967295; default 0)
            label: what the viewer calls the step; it changes nothing else (text)
        """

    def area(
        self: _Recipe,
        /,
        *,
        points: ArrayLike | Sequence[Sequence[float | str]] | None = ...,
        radius: SupportsFloat | str | None = ...,
        soft: SupportsFloat | str | None = ...,
        value: SupportsFloat | str | None = ...,
        blank_value: SupportsFloat | str | None = ...,
        mode: Literal['add', 'subtract', 'multiply', 'min', 'max', 'replace'] | None = ...,
        field: str | None = ...,
        mask: str | None = ...,
        mask_low: SupportsFloat | str | None = ...,
        mask_high: SupportsFloat | str | None = ...,
        mask_soft: SupportsFloat | str | None = ...,
        mask_invert: bool | str | None = ...,
        enabled: bool | str | None = ...,
        variant: SupportsIndex | str | None = ...,
        label: str | None = ...,
    ) -> _Recipe:
        """Sets a disc, a band or a polygon to a value, with a soft edge. With no value it flattens a pad.

        Args:
            points: the shape: one place is a disc, two are a band, and more are a polygon, which is filled
                wherever it winds (1 to 1000 places, as in [[0.2, 0.5], [0.8, 0.5]]; default [[0.5, 0.5]])
            radius: the length from the shape within which the effect is full; if left out, 0 for a polygon, and
                otherwise 5% of the longer side (a number from 0 to 1000000000)
            soft: the length over which the effect fades beyond the radius; 3% of the longer side if left out (a
                number from 0 to 1000000000)
            value: the value to set; if left out, the field's mean where the effect is full (a number from
                -32768 to 32767.99999)
            blank_value: used when value is left out and a named field is still 0 in the area, so that the step
                draws a mask (a number from -32768 to 32767.99999; default 1)
            mode: how the value is combined with the field (one of add, subtract, multiply, min, max, replace;
                default 'replace')
            field: the field that it changes; a new name starts at 0 everywhere (a field's name; default
                'height')
            mask: limits the step by a field or a formula, by the slope before the step, or to the live cells;
                with no bound, the value from 0 to 1 is the weight (none, slope, cells, a field's name or a
                formula; default 'none')
            mask_low: the lowest value of the mask's field, or slope in degrees, at which the step works (a
                number from -32768 to 32767.99999)
            mask_high: the highest value of the mask's field, or slope in degrees, at which the step works (a
                number from -32768 to 32767.99999)
            mask_soft: the width of the mask's edge: in the field's unit, degrees or cells (128 at most); if
                left out, no more than a tenth of a named field's range (a number from 0 to 32767; default 4)
            mask_invert: makes the step work outside the mask, and not inside it (true or false; default False)
            enabled: false skips the step (true or false; default True)
            variant: re-rolls this step alone; if left out, it counts the earlier steps with its op and field,
                from 0 on the heights and from a number of its own on each named field (a whole number from 0 to
                4294967295; default 0)
            label: what the viewer calls the step; it changes nothing else (text)
        """

    def gradient(
        self: _Recipe,
        /,
        *,
        from_: ArrayLike | Sequence[float | str] | None = ...,
        to: ArrayLike | Sequence[float | str] | None = ...,
        low: SupportsFloat | str | None = ...,
        high: SupportsFloat | str | None = ...,
        mode: Literal['add', 'subtract', 'multiply', 'min', 'max', 'replace'] | None = ...,
        field: str | None = ...,
        mask: str | None = ...,
        mask_low: SupportsFloat | str | None = ...,
        mask_high: SupportsFloat | str | None = ...,
        mask_soft: SupportsFloat | str | None = ...,
        mask_invert: bool | str | None = ...,
        enabled: bool | str | None = ...,
        variant: SupportsIndex | str | None = ...,
        label: str | None = ...,
    ) -> _Recipe:
        """A linear ramp from one place to another, level beyond both ends.

        Args:
            from_: the place where the ramp starts (a place, as in [0.5, 0.25]; default [0.5, 1])
            to: the place where the ramp ends (a place, as in [0.5, 0.25]; default [0.5, 0])
            low: the ramp's value at its start (a number from -32768 to 32767.99999; default 0)
            high: the ramp's value at its end (a number from -32768 to 32767.99999; default 1)
            mode: how the ramp is combined with the field (one of add, subtract, multiply, min, max, replace;
                default 'replace')
            field: the field that it changes; a new name starts at 0 everywhere (a field's name; default
                'height')
            mask: limits the step by a field or a formula, by the slope before the step, or to the live cells;
                with no bound, the value from 0 to 1 is the weight (none, slope, cells, a field's name or a
                formula; default 'none')
            mask_low: the lowest value of the mask's field, or slope in degrees, at which the step works (a
                number from -32768 to 32767.99999)
            mask_high: the highest value of the mask's field, or slope in degrees, at which the step works (a
                number from -32768 to 32767.99999)
            mask_soft: the width of the mask's edge: in the field's unit, degrees or cells (128 at most); if
                left out, no more than a tenth of a named field's range (a number from 0 to 32767; default 4)
            mask_invert: makes the step work outside the mask, and not inside it (true or false; default False)
            enabled: false skips the step (true or false; default True)
            variant: re-rolls this step alone; if left out, it counts the earlier steps with its op and field,
                from 0 on the heights and from a number of its own on each named field (a whole number from 0 to
                4294967295; default 0)
            label: what the viewer calls the step; it changes nothing else (text)
        """

    def brush(
        self: _Recipe,
        /,
        *,
        strokes: Sequence[Mapping[str, object]] | None = ...,
        field: str | None = ...,
        mask: str | None = ...,
        mask_low: SupportsFloat | str | None = ...,
        mask_high: SupportsFloat | str | None = ...,
        mask_soft: SupportsFloat | str | None = ...,
        mask_invert: bool | str | None = ...,
        enabled: bool | str | None = ...,
        variant: SupportsIndex | str | None = ...,
        label: str | None = ...,
    ) -> _Recipe:
        """Sculpts and paints along strokes, in their order.

        Args:
            strokes: the list of strokes, with at most 1,000,000 points in all (a list of { tool, points,
                radius, strength, hardness, value }; default [])
                tool: what the stroke does; paint moves the field towards value, and erase towards 0 (one of
                    raise, lower, smooth, flatten, paint, erase; default 'raise')
                points: the path of the brush's middle; a stroke that crosses itself works there once, unless it
                    is a long one that smooths (1 to 10000 places, as in [[0.2, 0.5], [0.8, 0.5]]; default
                    [[0.5, 0.5]])
                radius: the length from the path beyond which nothing changes; 5% of the longer side if left out
                    (a number from 0 to 1000000000)
                strength: the height that raise adds and lower takes away; for other tools, the fraction of the
                    way that they go, up to 1 (a number from 0 to 32767; default 1)
                hardness: the fraction of the radius that has the full effect; if left out, 0 for raise and
                    lower, and otherwise 0.5 (a number from 0 to 1)
                value: the value that paint and flatten lead to; if left out, 1 for paint, and the ground at the
                    first point for flatten (a number from -32768 to 32767.99999)
            field: the field that it changes; a new name starts at 0 everywhere (a field's name; default
                'height')
            mask: limits the step by a field or a formula, by the slope before the step, or to the live cells;
                with no bound, the value from 0 to 1 is the weight (none, slope, cells, a field's name or a
                formula; default 'none')
            mask_low: the lowest value of the mask's field, or slope in degrees, at which the step works (a
                number from -32768 to 32767.99999)
            mask_high: the highest value of the mask's field, or slope in degrees, at which the step works (a
                number from -32768 to 32767.99999)
            mask_soft: the width of the mask's edge: in the field's unit, degrees or cells (128 at most); if
                left out, no more than a tenth of a named field's range (a number from 0 to 32767; default 4)
            mask_invert: makes the step work outside the mask, and not inside it (true or false; default False)
            enabled: false skips the step (true or false; default True)
            variant: re-rolls this step alone; if left out, it counts the earlier steps with its op and field,
                from 0 on the heights and from a number of its own on each named field (a whole number from 0 to
                4294967295; default 0)
            label: what the viewer calls the step; it changes nothing else (text)
        """

    def stamp(
        self: _Recipe,
        /,
        *,
        file: str | os.PathLike[str] | None = ...,
        at: ArrayLike | Sequence[float | str] | None = ...,
        width: SupportsFloat | str | None = ...,
        rotation: SupportsFloat | str | None = ...,
        height: SupportsFloat | str | None = ...,
        fade: SupportsFloat | str | None = ...,
        mode: Literal['add', 'subtract', 'multiply', 'min', 'max', 'replace'] | None = ...,
        numbers: Literal['auto', 'codes', 'heights'] | None = ...,
        field: str | None = ...,
        mask: str | None = ...,
        mask_low: SupportsFloat | str | None = ...,
        mask_high: SupportsFloat | str | None = ...,
        mask_soft: SupportsFloat | str | None = ...,
        mask_invert: bool | str | None = ...,
        enabled: bool | str | None = ...,
        variant: SupportsIndex | str | None = ...,
        label: str | None = ...,
    ) -> _Recipe:
        """Puts a heightmap at a place.

        Args:
            file: any heightmap that import reads with no options; a clear pixel is 0 (a path)
            at: the place where the stamp's middle goes (a place, as in [0.5, 0.25]; default [0.5, 0.5])
            width: the length from the stamp's west edge to its east edge; half the longer side if left out (a
                number from 0.0001 to 1000000000)
            rotation: how far the stamp is turned, in degrees clockwise (a number from -360 to 360; default 0)
            height: the height of a picture's top code or, if given, of the highest of a file's true heights; 1
                on a named field (a number from 0 to 32767; default 64)
            fade: the fraction of the way from the stamp's edge to its middle over which it fades in (a number
                from 0 to 1; default 0)
            mode: how the stamp is combined with the field (one of add, subtract, multiply, min, max, replace;
                default 'add')
            numbers: what the numbers of a picture or a RAW file mean, as for import; codes run from 0 to height
                (one of auto, codes, heights; default 'auto')
            field: the field that it changes; a new name starts at 0 everywhere (a field's name; default
                'height')
            mask: limits the step by a field or a formula, by the slope before the step, or to the live cells;
                with no bound, the value from 0 to 1 is the weight (none, slope, cells, a field's name or a
                formula; default 'none')
            mask_low: the lowest value of the mask's field, or slope in degrees, at which the step works (a
                number from -32768 to 32767.99999)
            mask_high: the highest value of the mask's field, or slope in degrees, at which the step works (a
                number from -32768 to 32767.99999)
            mask_soft: the width of the mask's edge: in the field's unit, degrees or cells (128 at most); if
                left out, no more than a tenth of a named field's range (a number from 0 to 32767; default 4)
            mask_invert: makes the step work outside the mask, and not inside it (true or false; default False)
            enabled: false skips the step (true or false; default True)
            variant: re-rolls this step alone; if left out, it counts the earlier steps with its op and field,
                from 0 on the heights and from a number of its own on each named field (a whole number from 0 to
                4294967295; default 0)
            label: what the viewer calls the step; it changes nothing else (text)
        """

    def road(
        self: _Recipe,
        /,
        *,
        points: ArrayLike | Sequence[Sequence[float | str]] | None = ...,
        width: SupportsFloat | str | None = ...,
        grade: SupportsFloat | str | None = ...,
        bank: SupportsFloat | str | None = ...,
        base: SupportsFloat | str | None = ...,
        field: str | None = ...,
        mask: str | None = ...,
        mask_low: SupportsFloat | str | None = ...,
        mask_high: SupportsFloat | str | None = ...,
        mask_soft: SupportsFloat | str | None = ...,
        mask_invert: bool | str | None = ...,
        enabled: bool | str | None = ...,
        variant: SupportsIndex | str | None = ...,
        label: str | None = ...,
    ) -> _Recipe:
        """Finds a way through the places that keeps a grade, and cuts and fills a bed for it. It goes round lakes,
        rivers and the sea, or bridges them. Its weight is left in the field `road`.

        Args:
            points: the places that the road goes through; it meets the ground at each, and all must be on the
                grid (1 to 100 places, as in [[0.2, 0.5], [0.8, 0.5]]; default [[0.2, 0.5], [0.8, 0.5]])
            width: the width of the road's bed, as a length (a number from 0.001 to 32767; default 8)
            grade: the steepest that the road climbs, in degrees (a number from 0.1 to 60; default 10)
            bank: the slope of the road's cuts and fills, in degrees (a number from 10 to 85; default 40)
            base: the lowest height for the road: it goes round ground that is lower, or crosses on a causeway
                (a number from -32768 to 32767.99999)
            field: the field that it changes; a new name starts at 0 everywhere (a field's name; default
                'height')
            mask: limits the step by a field or a formula, by the slope before the step, or to the live cells;
                with no bound, the value from 0 to 1 is the weight (none, slope, cells, a field's name or a
                formula; default 'none')
            mask_low: the lowest value of the mask's field, or slope in degrees, at which the step works (a
                number from -32768 to 32767.99999)
            mask_high: the highest value of the mask's field, or slope in degrees, at which the step works (a
                number from -32768 to 32767.99999)
            mask_soft: the width of the mask's edge: in the field's unit, degrees or cells (128 at most); if
                left out, no more than a tenth of a named field's range (a number from 0 to 32767; default 4)
            mask_invert: makes the step work outside the mask, and not inside it (true or false; default False)
            enabled: false skips the step (true or false; default True)
            variant: re-rolls this step alone; if left out, it counts the earlier steps with its op and field,
                from 0 on the heights and from a number of its own on each named field (a whole number from 0 to
                4294967295; default 0)
            label: what the viewer calls the step; it changes nothing else (text)
        """

    def erode(
        self: _Recipe,
        /,
        *,
        strength: SupportsFloat | str | None = ...,
        talus: SupportsFloat | str | None = ...,
        grade: SupportsFloat | str | None = ...,
        wander: SupportsFloat | str | None = ...,
        softness: SupportsFloat | str | None = ...,
        base: SupportsFloat | str | None = ...,
        field: str | None = ...,
        mask: str | None = ...,
        mask_low: SupportsFloat | str | None = ...,
        mask_high: SupportsFloat | str | None = ...,
        mask_soft: SupportsFloat | str | None = ...,
        mask_invert: bool | str | None = ...,
        enabled: bool | str | None = ...,
        variant: SupportsIndex | str | None = ...,
        label: str | None = ...,
    ) -> _Recipe:
        """Fills the pits and lets streams cut branching valleys that drain to the border.

        Args:
            strength: how deep streams cut (a number from 0 to 8; default 1)
            talus: the slope beyond which valley sides give way, in degrees (a number from 1 to 89; default 33)
            grade: the slope that small streams keep, in degrees; at 0 valley floors wear flat (a number from 0
                to 60; default 4)
            wander: how far streams stray from the steepest way down (a number from 0 to 1; default 0.95)
            softness: how much ridges are rounded (a number from 0 to 1; default 0.3)
            base: a sea level: streams end there, the sea floor stays as it is, and land stays land; on the
                heights, the recipe's if left out (a number from -32768 to 32767.99999)
            field: the field that it changes; a new name starts at 0 everywhere (a field's name; default
                'height')
            mask: limits the step by a field or a formula, by the slope before the step, or to the live cells;
                with no bound, the value from 0 to 1 is the weight (none, slope, cells, a field's name or a
                formula; default 'none')
            mask_low: the lowest value of the mask's field, or slope in degrees, at which the step works (a
                number from -32768 to 32767.99999)
            mask_high: the highest value of the mask's field, or slope in degrees, at which the step works (a
                number from -32768 to 32767.99999)
            mask_soft: the width of the mask's edge: in the field's unit, degrees or cells (128 at most); if
                left out, no more than a tenth of a named field's range (a number from 0 to 32767; default 4)
            mask_invert: makes the step work outside the mask, and not inside it (true or false; default False)
            enabled: false skips the step (true or false; default True)
            variant: re-rolls this step alone; if left out, it counts the earlier steps with its op and field,
                from 0 on the heights and from a number of its own on each named field (a whole number from 0 to
                4294967295; default 0)
            label: what the viewer calls the step; it changes nothing else (text)
        """

    def thermal(
        self: _Recipe,
        /,
        *,
        talus: SupportsFloat | str | None = ...,
        passes: SupportsIndex | str | None = ...,
        field: str | None = ...,
        mask: str | None = ...,
        mask_low: SupportsFloat | str | None = ...,
        mask_high: SupportsFloat | str | None = ...,
        mask_soft: SupportsFloat | str | None = ...,
        mask_invert: bool | str | None = ...,
        enabled: bool | str | None = ...,
        variant: SupportsIndex | str | None = ...,
        label: str | None = ...,
    ) -> _Recipe:
        """Slides material down slopes that are too steep. With no mask, the sum of the heights is exactly kept.

        Args:
            talus: the steepest slope that stands, in degrees (a number from 0 to 89; default 35)
            passes: the number of times that material slides (a whole number from 0 to 1000000; default 16)
            field: the field that it changes; a new name starts at 0 everywhere (a field's name; default
                'height')
            mask: limits the step by a field or a formula, by the slope before the step, or to the live cells;
                with no bound, the value from 0 to 1 is the weight (none, slope, cells, a field's name or a
                formula; default 'none')
            mask_low: the lowest value of the mask's field, or slope in degrees, at which the step works (a
                number from -32768 to 32767.99999)
            mask_high: the highest value of the mask's field, or slope in degrees, at which the step works (a
                number from -32768 to 32767.99999)
            mask_soft: the width of the mask's edge: in the field's unit, degrees or cells (128 at most); if
                left out, no more than a tenth of a named field's range (a number from 0 to 32767; default 4)
            mask_invert: makes the step work outside the mask, and not inside it (true or false; default False)
            enabled: false skips the step (true or false; default True)
            variant: re-rolls this step alone; if left out, it counts the earlier steps with its op and field,
                from 0 on the heights and from a number of its own on each named field (a whole number from 0 to
                4294967295; default 0)
            label: what the viewer calls the step; it changes nothing else (text)
        """

    def smooth(
        self: _Recipe,
        /,
        *,
        passes: SupportsIndex | str | None = ...,
        radius: SupportsFloat | str | None = ...,
        field: str | None = ...,
        mask: str | None = ...,
        mask_low: SupportsFloat | str | None = ...,
        mask_high: SupportsFloat | str | None = ...,
        mask_soft: SupportsFloat | str | None = ...,
        mask_invert: bool | str | None = ...,
        enabled: bool | str | None = ...,
        variant: SupportsIndex | str | None = ...,
        label: str | None = ...,
    ) -> _Recipe:
        """Replaces each height by the mean of itself and its side neighbours.

        Args:
            passes: the number of times that each height is replaced by the mean (a whole number from 0 to
                1000000; default 1)
            radius: blurs over this length in place of passes, which gives the same result at any grid size (a
                number from 0 to 1000000000)
            field: the field that it changes; a new name starts at 0 everywhere (a field's name; default
                'height')
            mask: limits the step by a field or a formula, by the slope before the step, or to the live cells;
                with no bound, the value from 0 to 1 is the weight (none, slope, cells, a field's name or a
                formula; default 'none')
            mask_low: the lowest value of the mask's field, or slope in degrees, at which the step works (a
                number from -32768 to 32767.99999)
            mask_high: the highest value of the mask's field, or slope in degrees, at which the step works (a
                number from -32768 to 32767.99999)
            mask_soft: the width of the mask's edge: in the field's unit, degrees or cells (128 at most); if
                left out, no more than a tenth of a named field's range (a number from 0 to 32767; default 4)
            mask_invert: makes the step work outside the mask, and not inside it (true or false; default False)
            enabled: false skips the step (true or false; default True)
            variant: re-rolls this step alone; if left out, it counts the earlier steps with its op and field,
                from 0 on the heights and from a number of its own on each named field (a whole number from 0 to
                4294967295; default 0)
            label: what the viewer calls the step; it changes nothing else (text)
        """

    def remap(
        self: _Recipe,
        /,
        *,
        low: SupportsFloat | str | None = ...,
        high: SupportsFloat | str | None = ...,
        field: str | None = ...,
        mask: str | None = ...,
        mask_low: SupportsFloat | str | None = ...,
        mask_high: SupportsFloat | str | None = ...,
        mask_soft: SupportsFloat | str | None = ...,
        mask_invert: bool | str | None = ...,
        enabled: bool | str | None = ...,
        variant: SupportsIndex | str | None = ...,
        label: str | None = ...,
    ) -> _Recipe:
        """Stretches the heights to a range. A flat field goes to its low end.

        Args:
            low: the new lowest height (a number from -32768 to 32767.99999; default 0)
            high: the new highest height (a number from -32768 to 32767.99999; default 64)
            field: the field that it changes; a new name starts at 0 everywhere (a field's name; default
                'height')
            mask: limits the step by a field or a formula, by the slope before the step, or to the live cells;
                with no bound, the value from 0 to 1 is the weight (none, slope, cells, a field's name or a
                formula; default 'none')
            mask_low: the lowest value of the mask's field, or slope in degrees, at which the step works (a
                number from -32768 to 32767.99999)
            mask_high: the highest value of the mask's field, or slope in degrees, at which the step works (a
                number from -32768 to 32767.99999)
            mask_soft: the width of the mask's edge: in the field's unit, degrees or cells (128 at most); if
                left out, no more than a tenth of a named field's range (a number from 0 to 32767; default 4)
            mask_invert: makes the step work outside the mask, and not inside it (true or false; default False)
            enabled: false skips the step (true or false; default True)
            variant: re-rolls this step alone; if left out, it counts the earlier steps with its op and field,
                from 0 on the heights and from a number of its own on each named field (a whole number from 0 to
                4294967295; default 0)
            label: what the viewer calls the step; it changes nothing else (text)
        """

    def curve(
        self: _Recipe,
        /,
        *,
        points: ArrayLike | None = ...,
        low: SupportsFloat | str | None = ...,
        high: SupportsFloat | str | None = ...,
        smooth: bool | str | None = ...,
        field: str | None = ...,
        mask: str | None = ...,
        mask_low: SupportsFloat | str | None = ...,
        mask_high: SupportsFloat | str | None = ...,
        mask_soft: SupportsFloat | str | None = ...,
        mask_invert: bool | str | None = ...,
        enabled: bool | str | None = ...,
        variant: SupportsIndex | str | None = ...,
        label: str | None = ...,
    ) -> _Recipe:
        """Maps the values through a curve. The usual one widens the lowlands and steepens the peaks.

        Args:
            points: pairs of an old value and its new one, as fractions of the way from low to high; the curve
                is level beyond them (up to 64 pairs from 0 to 1, as in [[0, 0], [0.5, 0.2], [1, 1]]; default
                [[0, 0], [0.5, 0.25], [1, 1]])
            low: the value that 0 stands for in points; the field's lowest if left out (a number from -32768 to
                32767.99999)
            high: the value that 1 stands for in points; the field's highest if left out (a number from -32768
                to 32767.99999)
            smooth: false joins the points by straight lines; true by a curve that never overshoots them (true
                or false; default True)
            field: the field that it changes; a new name starts at 0 everywhere (a field's name; default
                'height')
            mask: limits the step by a field or a formula, by the slope before the step, or to the live cells;
                with no bound, the value from 0 to 1 is the weight (none, slope, cells, a field's name or a
                formula; default 'none')
            mask_low: the lowest value of the mask's field, or slope in degrees, at which the step works (a
                number from -32768 to 32767.99999)
            mask_high: the highest value of the mask's field, or slope in degrees, at which the step works (a
                number from -32768 to 32767.99999)
            mask_soft: the width of the mask's edge: in the field's unit, degrees or cells (128 at most); if
                left out, no more than a tenth of a named field's range (a number from 0 to 32767; default 4)
            mask_invert: makes the step work outside the mask, and not inside it (true or false; default False)
            enabled: false skips the step (true or false; default True)
            variant: re-rolls this step alone; if left out, it counts the earlier steps with its op and field,
                from 0 on the heights and from a number of its own on each named field (a whole number from 0 to
                4294967295; default 0)
            label: what the viewer calls the step; it changes nothing else (text)
        """

    def clamp(
        self: _Recipe,
        /,
        *,
        low: SupportsFloat | str | None = ...,
        high: SupportsFloat | str | None = ...,
        field: str | None = ...,
        mask: str | None = ...,
        mask_low: SupportsFloat | str | None = ...,
        mask_high: SupportsFloat | str | None = ...,
        mask_soft: SupportsFloat | str | None = ...,
        mask_invert: bool | str | None = ...,
        enabled: bool | str | None = ...,
        variant: SupportsIndex | str | None = ...,
        label: str | None = ...,
    ) -> _Recipe:
        """Cuts the heights off below, above or both. With neither given, it cuts below 0.

        Args:
            low: lower ground is raised to this height (a number from -32768 to 32767.99999)
            high: higher ground is cut down to this height (a number from -32768 to 32767.99999)
            field: the field that it changes; a new name starts at 0 everywhere (a field's name; default
                'height')
            mask: limits the step by a field or a formula, by the slope before the step, or to the live cells;
                with no bound, the value from 0 to 1 is the weight (none, slope, cells, a field's name or a
                formula; default 'none')
            mask_low: the lowest value of the mask's field, or slope in degrees, at which the step works (a
                number from -32768 to 32767.99999)
            mask_high: the highest value of the mask's field, or slope in degrees, at which the step works (a
                number from -32768 to 32767.99999)
            mask_soft: the width of the mask's edge: in the field's unit, degrees or cells (128 at most); if
                left out, no more than a tenth of a named field's range (a number from 0 to 32767; default 4)
            mask_invert: makes the step work outside the mask, and not inside it (true or false; default False)
            enabled: false skips the step (true or false; default True)
            variant: re-rolls this step alone; if left out, it counts the earlier steps with its op and field,
                from 0 on the heights and from a number of its own on each named field (a whole number from 0 to
                4294967295; default 0)
            label: what the viewer calls the step; it changes nothing else (text)
        """

    def terrace(
        self: _Recipe,
        /,
        *,
        step: SupportsFloat | str | None = ...,
        flatness: SupportsFloat | str | None = ...,
        field: str | None = ...,
        mask: str | None = ...,
        mask_low: SupportsFloat | str | None = ...,
        mask_high: SupportsFloat | str | None = ...,
        mask_soft: SupportsFloat | str | None = ...,
        mask_invert: bool | str | None = ...,
        enabled: bool | str | None = ...,
        variant: SupportsIndex | str | None = ...,
        label: str | None = ...,
    ) -> _Recipe:
        """Turns slopes into steps, whose treads lie at the multiples of a height.

        Args:
            step: the height from one tread to the next (a number from 0.001 to 16384; default 8)
            flatness: the fraction of each step that is level (a number from 0 to 1; default 0.5)
            field: the field that it changes; a new name starts at 0 everywhere (a field's name; default
                'height')
            mask: limits the step by a field or a formula, by the slope before the step, or to the live cells;
                with no bound, the value from 0 to 1 is the weight (none, slope, cells, a field's name or a
                formula; default 'none')
            mask_low: the lowest value of the mask's field, or slope in degrees, at which the step works (a
                number from -32768 to 32767.99999)
            mask_high: the highest value of the mask's field, or slope in degrees, at which the step works (a
                number from -32768 to 32767.99999)
            mask_soft: the width of the mask's edge: in the field's unit, degrees or cells (128 at most); if
                left out, no more than a tenth of a named field's range (a number from 0 to 32767; default 4)
            mask_invert: makes the step work outside the mask, and not inside it (true or false; default False)
            enabled: false skips the step (true or false; default True)
            variant: re-rolls this step alone; if left out, it counts the earlier steps with its op and field,
                from 0 on the heights and from a number of its own on each named field (a whole number from 0 to
                4294967295; default 0)
            label: what the viewer calls the step; it changes nothing else (text)
        """

    def falloff(
        self: _Recipe,
        /,
        *,
        start: SupportsFloat | str | None = ...,
        end: SupportsFloat | str | None = ...,
        level: SupportsFloat | str | None = ...,
        shape: Literal['round', 'square'] | None = ...,
        field: str | None = ...,
        mask: str | None = ...,
        mask_low: SupportsFloat | str | None = ...,
        mask_high: SupportsFloat | str | None = ...,
        mask_soft: SupportsFloat | str | None = ...,
        mask_invert: bool | str | None = ...,
        enabled: bool | str | None = ...,
        variant: SupportsIndex | str | None = ...,
        label: str | None = ...,
    ) -> _Recipe:
        """Brings the ground to one level towards the border, which makes an island.

        Args:
            start: where the fall begins, from 0 at the middle to 1 at the border (a number from 0 to 1.5;
                default 0.4)
            end: where the fall is complete, from 0 at the middle to 1 at the border (a number from 0 to 1.5;
                default 1)
            level: the height of the ground around the island (a number from -32768 to 32767.99999; default 0)
            shape: the island's outline (one of round, square; default 'round')
            field: the field that it changes; a new name starts at 0 everywhere (a field's name; default
                'height')
            mask: limits the step by a field or a formula, by the slope before the step, or to the live cells;
                with no bound, the value from 0 to 1 is the weight (none, slope, cells, a field's name or a
                formula; default 'none')
            mask_low: the lowest value of the mask's field, or slope in degrees, at which the step works (a
                number from -32768 to 32767.99999)
            mask_high: the highest value of the mask's field, or slope in degrees, at which the step works (a
                number from -32768 to 32767.99999)
            mask_soft: the width of the mask's edge: in the field's unit, degrees or cells (128 at most); if
                left out, no more than a tenth of a named field's range (a number from 0 to 32767; default 4)
            mask_invert: makes the step work outside the mask, and not inside it (true or false; default False)
            enabled: false skips the step (true or false; default True)
            variant: re-rolls this step alone; if left out, it counts the earlier steps with its op and field,
                from 0 on the heights and from a number of its own on each named field (a whole number from 0 to
                4294967295; default 0)
            label: what the viewer calls the step; it changes nothing else (text)
        """

    def warp(
        self: _Recipe,
        /,
        *,
        distance: SupportsFloat | str | None = ...,
        by: str | None = ...,
        direction: SupportsFloat | str | None = ...,
        scale: SupportsIndex | str | None = ...,
        octaves: SupportsIndex | str | None = ...,
        field: str | None = ...,
        mask: str | None = ...,
        mask_low: SupportsFloat | str | None = ...,
        mask_high: SupportsFloat | str | None = ...,
        mask_soft: SupportsFloat | str | None = ...,
        mask_invert: bool | str | None = ...,
        enabled: bool | str | None = ...,
        variant: SupportsIndex | str | None = ...,
        label: str | None = ...,
    ) -> _Recipe:
        """Pushes the field sideways, by noise or by another field. It roughens drawn shapes and bends straight
        ones.

        Args:
            distance: the longest move by noise, or the move that a field's value of 1 gives, as a length; 5% of
                the longer side if left out (a number from 0 to 1000000000)
            by: a field whose values give the size of the move, in place of noise (a field's name)
            direction: the direction of a move by a field, in degrees clockwise from north (a number from -360
                to 360; default 90)
            scale: the number of the noise's largest features across the longer side (a whole number from 1 to
                128; default 4)
            octaves: the number of layers of noise, each half the size of the last (a whole number from 1 to 14;
                default 5)
            field: the field that it changes; a new name starts at 0 everywhere (a field's name; default
                'height')
            mask: limits the step by a field or a formula, by the slope before the step, or to the live cells;
                with no bound, the value from 0 to 1 is the weight (none, slope, cells, a field's name or a
                formula; default 'none')
            mask_low: the lowest value of the mask's field, or slope in degrees, at which the step works (a
                number from -32768 to 32767.99999)
            mask_high: the highest value of the mask's field, or slope in degrees, at which the step works (a
                number from -32768 to 32767.99999)
            mask_soft: the width of the mask's edge: in the field's unit, degrees or cells (128 at most); if
                left out, no more than a tenth of a named field's range (a number from 0 to 32767; default 4)
            mask_invert: makes the step work outside the mask, and not inside it (true or false; default False)
            enabled: false skips the step (true or false; default True)
            variant: re-rolls this step alone; if left out, it counts the earlier steps with its op and field,
                from 0 on the heights and from a number of its own on each named field (a whole number from 0 to
                4294967295; default 0)
            label: what the viewer calls the step; it changes nothing else (text)
        """

    def seamless(
        self: _Recipe,
        /,
        *,
        margin: SupportsFloat | str | None = ...,
        field: str | None = ...,
        mask: str | None = ...,
        mask_low: SupportsFloat | str | None = ...,
        mask_high: SupportsFloat | str | None = ...,
        mask_soft: SupportsFloat | str | None = ...,
        mask_invert: bool | str | None = ...,
        enabled: bool | str | None = ...,
        variant: SupportsIndex | str | None = ...,
        label: str | None = ...,
    ) -> _Recipe:
        """Makes the last row and column equal the first, with no crease, so that it repeats.

        Args:
            margin: the fraction of the grid that changes along each border (a number from 0.001 to 0.5; default
                0.2)
            field: the field that it changes; a new name starts at 0 everywhere (a field's name; default
                'height')
            mask: limits the step by a field or a formula, by the slope before the step, or to the live cells;
                with no bound, the value from 0 to 1 is the weight (none, slope, cells, a field's name or a
                formula; default 'none')
            mask_low: the lowest value of the mask's field, or slope in degrees, at which the step works (a
                number from -32768 to 32767.99999)
            mask_high: the highest value of the mask's field, or slope in degrees, at which the step works (a
                number from -32768 to 32767.99999)
            mask_soft: the width of the mask's edge: in the field's unit, degrees or cells (128 at most); if
                left out, no more than a tenth of a named field's range (a number from 0 to 32767; default 4)
            mask_invert: makes the step work outside the mask, and not inside it (true or false; default False)
            enabled: false skips the step (true or false; default True)
            variant: re-rolls this step alone; if left out, it counts the earlier steps with its op and field,
                from 0 on the heights and from a number of its own on each named field (a whole number from 0 to
                4294967295; default 0)
            label: what the viewer calls the step; it changes nothing else (text)
        """

    def formula(
        self: _Recipe,
        /,
        *,
        value: str | None = ...,
        mode: Literal['add', 'subtract', 'multiply', 'min', 'max', 'replace'] | None = ...,
        field: str | None = ...,
        mask: str | None = ...,
        mask_low: SupportsFloat | str | None = ...,
        mask_high: SupportsFloat | str | None = ...,
        mask_soft: SupportsFloat | str | None = ...,
        mask_invert: bool | str | None = ...,
        enabled: bool | str | None = ...,
        variant: SupportsIndex | str | None = ...,
        label: str | None = ...,
    ) -> _Recipe:
        """Sets each point to the value of a formula there.

        Args:
            value: a formula of numbers, variables, fields, slope (in degrees), and u and v (the point's place,
                from 0 to 1) (a formula for each point, as in "height * (slope < 30)"; default 'height')
            mode: how the formula's value is combined with the field (one of add, subtract, multiply, min, max,
                replace; default 'replace')
            field: the field that it changes; a new name starts at 0 everywhere (a field's name; default
                'height')
            mask: limits the step by a field or a formula, by the slope before the step, or to the live cells;
                with no bound, the value from 0 to 1 is the weight (none, slope, cells, a field's name or a
                formula; default 'none')
            mask_low: the lowest value of the mask's field, or slope in degrees, at which the step works (a
                number from -32768 to 32767.99999)
            mask_high: the highest value of the mask's field, or slope in degrees, at which the step works (a
                number from -32768 to 32767.99999)
            mask_soft: the width of the mask's edge: in the field's unit, degrees or cells (128 at most); if
                left out, no more than a tenth of a named field's range (a number from 0 to 32767; default 4)
            mask_invert: makes the step work outside the mask, and not inside it (true or false; default False)
            enabled: false skips the step (true or false; default True)
            variant: re-rolls this step alone; if left out, it counts the earlier steps with its op and field,
                from 0 on the heights and from a number of its own on each named field (a whole number from 0 to
                4294967295; default 0)
            label: what the viewer calls the step; it changes nothing else (text)
        """

    def combine(
        self: _Recipe,
        /,
        *,
        with_: str | None = ...,
        value: SupportsFloat | str | None = ...,
        mode: Literal['add', 'subtract', 'multiply', 'min', 'max', 'replace'] | None = ...,
        field: str | None = ...,
        mask: str | None = ...,
        mask_low: SupportsFloat | str | None = ...,
        mask_high: SupportsFloat | str | None = ...,
        mask_soft: SupportsFloat | str | None = ...,
        mask_invert: bool | str | None = ...,
        enabled: bool | str | None = ...,
        variant: SupportsIndex | str | None = ...,
        label: str | None = ...,
    ) -> _Recipe:
        """Combines the field with another or with a number. Under a mask, replace blends two terrains.

        Args:
            with_: the other field to combine with (a field's name)
            value: a number to combine with, in place of a field (a number from -32768 to 32767.99999)
            mode: how the other field or the number is combined with this field (one of add, subtract, multiply,
                min, max, replace; default 'add')
            field: the field that it changes; a new name starts at 0 everywhere (a field's name; default
                'height')
            mask: limits the step by a field or a formula, by the slope before the step, or to the live cells;
                with no bound, the value from 0 to 1 is the weight (none, slope, cells, a field's name or a
                formula; default 'none')
            mask_low: the lowest value of the mask's field, or slope in degrees, at which the step works (a
                number from -32768 to 32767.99999)
            mask_high: the highest value of the mask's field, or slope in degrees, at which the step works (a
                number from -32768 to 32767.99999)
            mask_soft: the width of the mask's edge: in the field's unit, degrees or cells (128 at most); if
                left out, no more than a tenth of a named field's range (a number from 0 to 32767; default 4)
            mask_invert: makes the step work outside the mask, and not inside it (true or false; default False)
            enabled: false skips the step (true or false; default True)
            variant: re-rolls this step alone; if left out, it counts the earlier steps with its op and field,
                from 0 on the heights and from a number of its own on each named field (a whole number from 0 to
                4294967295; default 0)
            label: what the viewer calls the step; it changes nothing else (text)
        """

    def derive(
        self: _Recipe,
        /,
        *,
        kind: Literal['slope', 'aspect', 'curvature', 'flow', 'distance'] | None = ...,
        from_: str | None = ...,
        level: SupportsFloat | str | None = ...,
        under: bool | str | None = ...,
        field: str | None = ...,
        mask: str | None = ...,
        mask_low: SupportsFloat | str | None = ...,
        mask_high: SupportsFloat | str | None = ...,
        mask_soft: SupportsFloat | str | None = ...,
        mask_invert: bool | str | None = ...,
        enabled: bool | str | None = ...,
        variant: SupportsIndex | str | None = ...,
        label: str | None = ...,
    ) -> _Recipe:
        """Replaces the field by a measure of another, to be a mask or a map.

        Args:
            kind: slope is in degrees; aspect is the way downhill, in degrees clockwise from north; curvature is
                positive on ridges; flow runs from 0 to 1 on a log scale; distance is a length (one of slope,
                aspect, curvature, flow, distance; default 'slope')
            from_: the field that is measured (a field's name; default 'height')
            level: for distance: it is measured to the nearest point above this value (a number from -32768 to
                32767.99999; default 0)
            under: for distance: measures to the nearest point at or under level instead, as from the coast
                inland (true or false; default False)
            field: the field that it changes; a new name starts at 0 everywhere (a field's name; default
                'height')
            mask: limits the step by a field or a formula, by the slope before the step, or to the live cells;
                with no bound, the value from 0 to 1 is the weight (none, slope, cells, a field's name or a
                formula; default 'none')
            mask_low: the lowest value of the mask's field, or slope in degrees, at which the step works (a
                number from -32768 to 32767.99999)
            mask_high: the highest value of the mask's field, or slope in degrees, at which the step works (a
                number from -32768 to 32767.99999)
            mask_soft: the width of the mask's edge: in the field's unit, degrees or cells (128 at most); if
                left out, no more than a tenth of a named field's range (a number from 0 to 32767; default 4)
            mask_invert: makes the step work outside the mask, and not inside it (true or false; default False)
            enabled: false skips the step (true or false; default True)
            variant: re-rolls this step alone; if left out, it counts the earlier steps with its op and field,
                from 0 on the heights and from a number of its own on each named field (a whole number from 0 to
                4294967295; default 0)
            label: what the viewer calls the step; it changes nothing else (text)
        """

    def hydraulic(
        self: _Recipe,
        /,
        *,
        strength: SupportsFloat | str | None = ...,
        sediment: SupportsFloat | str | None = ...,
        detail: SupportsFloat | str | None = ...,
        talus: SupportsFloat | str | None = ...,
        base: SupportsFloat | str | None = ...,
        hardness: str | None = ...,
        rain: str | None = ...,
        strata: SupportsFloat | str | None = ...,
        keep_shape: bool | str | None = ...,
        field: str | None = ...,
        mask: str | None = ...,
        mask_low: SupportsFloat | str | None = ...,
        mask_high: SupportsFloat | str | None = ...,
        mask_soft: SupportsFloat | str | None = ...,
        mask_invert: bool | str | None = ...,
        enabled: bool | str | None = ...,
        variant: SupportsIndex | str | None = ...,
        label: str | None = ...,
    ) -> _Recipe:
        """Cuts branching valleys at every scale, and lays their sediment down as floors, fans and deltas. Closed
        basins stay. It leaves the fields `wear`, `deposit` and `flow`.

        Args:
            strength: how deep streams cut (a number from 0 to 8; default 1)
            sediment: how much of what streams cut is laid down again (a number from 0 to 4; default 1)
            detail: how strongly small gullies are cut, compared with large valleys (a number from 0 to 2;
                default 1)
            talus: the angle in degrees beyond which slopes slide (a number from 1 to 89; default 48)
            base: the height of the sea, the recipe's if left out; streams end there, and nothing at or under it
                is lowered (a number from -32768 to 32767.99999)
            hardness: a field of the rock's hardness, from 0 (soft) to 1 (never worn) (a field's name)
            rain: a field of rainfall, where 1 is the usual rain and 4 is the most (a field's name)
            strata: the thickness, in units of height, of level beds of hard and soft rock, which wear into
                cliffs and ledges (a number from 0.01 to 32767)
            keep_shape: only adds detail, which suits real elevation data: no point moves by more than 2% of the
                relief (true or false; default False)
            field: the field that it changes; a new name starts at 0 everywhere (a field's name; default
                'height')
            mask: limits the step by a field or a formula, by the slope before the step, or to the live cells;
                with no bound, the value from 0 to 1 is the weight (none, slope, cells, a field's name or a
                formula; default 'none')
            mask_low: the lowest value of the mask's field, or slope in degrees, at which the step works (a
                number from -32768 to 32767.99999)
            mask_high: the highest value of the mask's field, or slope in degrees, at which the step works (a
                number from -32768 to 32767.99999)
            mask_soft: the width of the mask's edge: in the field's unit, degrees or cells (128 at most); if
                left out, no more than a tenth of a named field's range (a number from 0 to 32767; default 4)
            mask_invert: makes the step work outside the mask, and not inside it (true or false; default False)
            enabled: false skips the step (true or false; default True)
            variant: re-rolls this step alone; if left out, it counts the earlier steps with its op and field,
                from 0 on the heights and from a number of its own on each named field (a whole number from 0 to
                4294967295; default 0)
            label: what the viewer calls the step; it changes nothing else (text)
        """

    def lakes(
        self: _Recipe,
        /,
        *,
        min_area: SupportsFloat | str | None = ...,
        base: SupportsFloat | str | None = ...,
        enabled: bool | str | None = ...,
        variant: SupportsIndex | str | None = ...,
        label: str | None = ...,
    ) -> _Recipe:
        """Fills every closed basin to the level at which it spills, and sets the field `water` to the depth. The
        heights stay as they are.

        Args:
            min_area: lakes with a smaller area than this, in square units of length, are left dry (a number
                from 0 to 1000000000000000000; default 0)
            base: the height of the sea, the recipe's if left out; water drains away at any point at or under
                it, as it does at the border (a number from -32768 to 32767.99999)
            enabled: false skips the step (true or false; default True)
            variant: re-rolls this step alone; if left out, it counts the earlier steps with its op and field,
                from 0 on the heights and from a number of its own on each named field (a whole number from 0 to
                4294967295; default 0)
            label: what the viewer calls the step; it changes nothing else (text)
        """

    def rivers(
        self: _Recipe,
        /,
        *,
        catchment: SupportsFloat | str | None = ...,
        width: SupportsFloat | str | None = ...,
        depth: SupportsFloat | str | None = ...,
        meander: SupportsFloat | str | None = ...,
        mouths: SupportsIndex | str | None = ...,
        base: SupportsFloat | str | None = ...,
        enabled: bool | str | None = ...,
        variant: SupportsIndex | str | None = ...,
        label: str | None = ...,
    ) -> _Recipe:
        """Traces rivers from their sources, through the lakes, to the sea or the border. It cuts their beds, adds
        their depth to the field `water`, and keeps their lines. A deep basin on the way becomes a lake.

        Args:
            catchment: the fraction of the ground that must drain to a place for a river to start there; less
                gives more rivers (a number from 0.0002 to 1; default 0.01)
            width: the largest river's width, as a length: 0.5% of the longer side if left out, and at most 3%;
                other rivers' widths go by the square root of the area that they drain (a number from 0.001 to
                32767)
            depth: a river's depth, as a fraction of its width (a number from 0.01 to 1; default 0.12)
            meander: how much rivers wind, where their valleys have room (a number from 0 to 1; default 0.6)
            mouths: the most mouths that a large river may have, where the ground is low enough for a delta (a
                whole number from 1 to 32; default 1)
            base: the height of the sea, the recipe's if left out; rivers end there, and cut nothing at or under
                it (a number from -32768 to 32767.99999)
            enabled: false skips the step (true or false; default True)
            variant: re-rolls this step alone; if left out, it counts the earlier steps with its op and field,
                from 0 on the heights and from a number of its own on each named field (a whole number from 0 to
                4294967295; default 0)
            label: what the viewer calls the step; it changes nothing else (text)
        """

    def material(
        self: _Recipe,
        /,
        *,
        name: str | None = ...,
        colour: Sequence[float] | str | None = ...,
        mottle: SupportsFloat | str | None = ...,
        bands: SupportsFloat | str | None = ...,
        stacking: Literal['auto', 'under', 'over', 'replace'] | None = ...,
        mask: str | None = ...,
        mask_low: SupportsFloat | str | None = ...,
        mask_high: SupportsFloat | str | None = ...,
        mask_soft: SupportsFloat | str | None = ...,
        mask_invert: bool | str | None = ...,
        enabled: bool | str | None = ...,
        variant: SupportsIndex | str | None = ...,
        label: str | None = ...,
    ) -> _Recipe:
        """Paints a material over the earlier ones, as strongly as its mask. With no mask it leaves the climate's
        rock and beaches.

        Args:
            name: the material's name; steps with the same name share one weight map (text; default 'grass')
            colour: the material's colour; if left out, that of grass, earth, sand, snow or road if the name
                holds that word, and otherwise the grey of rock ([r, g, b] from 0 to 255, or all from 0 to 1, or
                "#rrggbb")
            mottle: how much the colour varies from place to place (a number from 0 to 1; default 0)
            bands: how much the colour varies with the height, as beds of rock do (a number from 0 to 1; default
                0)
            stacking: whether the material goes under or over the climate's rock, beaches and snow; auto is over
                with a mask and under without; replace is over, but the first material then ignores its mask and
                removes the climate's (one of auto, under, over, replace; default 'auto')
            mask: limits the step by a field or a formula, by the slope before the step, or to the live cells;
                with no bound, the value from 0 to 1 is the weight (none, slope, cells, a field's name or a
                formula; default 'none')
            mask_low: the lowest value of the mask's field, or slope in degrees, at which the step works (a
                number from -32768 to 32767.99999)
            mask_high: the highest value of the mask's field, or slope in degrees, at which the step works (a
                number from -32768 to 32767.99999)
            mask_soft: the width of the mask's edge: in the field's unit, degrees or cells (128 at most); if
                left out, no more than a tenth of a named field's range (a number from 0 to 32767; default 4)
            mask_invert: makes the step work outside the mask, and not inside it (true or false; default False)
            enabled: false skips the step (true or false; default True)
            variant: re-rolls this step alone; if left out, it counts the earlier steps with its op and field,
                from 0 on the heights and from a number of its own on each named field (a whole number from 0 to
                4294967295; default 0)
            label: what the viewer calls the step; it changes nothing else (text)
        """

    def scatter(
        self: _Recipe,
        /,
        *,
        name: str | None = ...,
        spacing: SupportsFloat | str | None = ...,
        scale: Sequence[SupportsFloat | str] | SupportsFloat | str | None = ...,
        model: Literal['pine', 'tree', 'palm', 'bush', 'cactus', 'rock', 'house'] | None = ...,
        size: SupportsFloat | str | None = ...,
        life_size: bool | str | None = ...,
        colour: Sequence[float] | str | None = ...,
        mask: str | None = ...,
        mask_low: SupportsFloat | str | None = ...,
        mask_high: SupportsFloat | str | None = ...,
        mask_soft: SupportsFloat | str | None = ...,
        mask_invert: bool | str | None = ...,
        enabled: bool | str | None = ...,
        variant: SupportsIndex | str | None = ...,
        label: str | None = ...,
    ) -> _Recipe:
        """Spreads objects evenly and at random, as densely as its mask. They stand on the finished ground, and
        never in water, under the sea level or on a road.

        Args:
            name: what the objects are called in output files (text; default 'tree')
            spacing: the least distance between two objects, as a length; 1% of the longer side if left out (a
                number from 0.0001 to 1000000000)
            scale: the range of the objects' random scale factors, as [least, greatest], or one factor for all;
                [0.8, 1.2] if left out (a list, each a number from 0.001 to 1000)
            model: the 3D model that shows the objects in pictures and meshes; chosen by the name if left out
                (one of pine, tree, palm, bush, cactus, rock, house)
            size: the model's height, as a length, at a scale of 1; in proportion to the spacing if left out (a
                number from 0.0001 to 32767)
            life_size: if size is left out, keeps the model no taller than the real thing, taking lengths as
                metres (true or false; default True)
            colour: the model's colour; its own if left out ([r, g, b] from 0 to 255, or all from 0 to 1, or
                "#rrggbb")
            mask: limits the step by a field or a formula, by the slope before the step, or to the live cells;
                with no bound, the value from 0 to 1 is the weight (none, slope, cells, a field's name or a
                formula; default 'none')
            mask_low: the lowest value of the mask's field, or slope in degrees, at which the step works (a
                number from -32768 to 32767.99999)
            mask_high: the highest value of the mask's field, or slope in degrees, at which the step works (a
                number from -32768 to 32767.99999)
            mask_soft: the width of the mask's edge: in the field's unit, degrees or cells (128 at most); if
                left out, no more than a tenth of a named field's range (a number from 0 to 32767; default 4)
            mask_invert: makes the step work outside the mask, and not inside it (true or false; default False)
            enabled: false skips the step (true or false; default True)
            variant: re-rolls this step alone; if left out, it counts the earlier steps with its op and field,
                from 0 on the heights and from a number of its own on each named field (a whole number from 0 to
                4294967295; default 0)
            label: what the viewer calls the step; it changes nothing else (text)
        """

    def cells(
        self: _Recipe,
        /,
        *,
        density: SupportsFloat | str | None = ...,
        states: SupportsIndex | str | None = ...,
        heights: Literal['mirror', 'keep'] | None = ...,
        enabled: bool | str | None = ...,
        variant: SupportsIndex | str | None = ...,
        label: str | None = ...,
    ) -> _Recipe:
        """Fills the grid with random cells, at generation 0.

        Args:
            density: the chance that a cell is alive (a number from 0 to 1; default 0.45)
            states: the number of states, counting dead as 0; each live cell gets one of the others at random (a
                whole number from 2 to 256; default 2)
            heights: what happens to the heights: mirror sets them to 1 on live cells and 0 elsewhere, and keep
                leaves them (one of mirror, keep; default 'mirror')
            enabled: false skips the step (true or false; default True)
            variant: re-rolls this step alone; if left out, it counts the earlier steps with its op and field,
                from 0 on the heights and from a number of its own on each named field (a whole number from 0 to
                4294967295; default 0)
            label: what the viewer calls the step; it changes nothing else (text)
        """

    def islands(
        self: _Recipe,
        /,
        *,
        steps: SupportsIndex | str | None = ...,
        death_limit: SupportsIndex | str | None = ...,
        birth_limit: SupportsIndex | str | None = ...,
        settle: bool | str | None = ...,
        edges: Literal['dead', 'alive', 'wrap', 'none'] | None = ...,
        heights: Literal['mirror', 'keep'] | None = ...,
        enabled: bool | str | None = ...,
        variant: SupportsIndex | str | None = ...,
        label: str | None = ...,
    ) -> _Recipe:
        """Clumps the cells into islands, by counting the live ones among each cell's eight neighbours.

        Args:
            steps: the number of generations to run (a whole number from 0 to 1000000000; default 1)
            death_limit: a live cell with fewer live neighbours than this dies (a whole number from 0 to 9;
                default 4)
            birth_limit: a dead cell with more live neighbours than this is born (a whole number from 0 to 8;
                default 4)
            settle: stops once the cells no longer change, or alternate between two patterns; steps is then a
                limit, 1000 if left out (true or false; default False)
            edges: what lies beyond the grid (one of dead, alive, wrap, none; default 'dead')
            heights: what happens to the heights: mirror sets them to 1 on live cells and 0 elsewhere, and keep
                leaves them (one of mirror, keep; default 'mirror')
            enabled: false skips the step (true or false; default True)
            variant: re-rolls this step alone; if left out, it counts the earlier steps with its op and field,
                from 0 on the heights and from a number of its own on each named field (a whole number from 0 to
                4294967295; default 0)
            label: what the viewer calls the step; it changes nothing else (text)
        """

    def life(
        self: _Recipe,
        /,
        *,
        steps: SupportsIndex | str | None = ...,
        rule: str | None = ...,
        edges: Literal['dead', 'alive', 'wrap', 'none'] | None = ...,
        inherit: bool | str | None = ...,
        rules: str | os.PathLike[str] | None = ...,
        heights: Literal['mirror', 'keep'] | None = ...,
        enabled: bool | str | None = ...,
        variant: SupportsIndex | str | None = ...,
        label: str | None = ...,
    ) -> _Recipe:
        """Runs Conway's Life, or any other of Golly's automata. Its rule and edges default to those of the `life`
        or `pattern` step before it.

        Args:
            steps: the number of generations to run (a whole number from 0 to 1000000000; default 1)
            rule: a rule such as B36/S23, B2-a/S12, B2/S34H, 345/2/4 or R5,C0,M1,S34..58,B34..45,NM; a name such
                as HighLife or WireWorld; or the name of a .rule file. A suffix such as :K40*,20 gives the
                grid's size and edges (a rule in Golly's notation, or its name; default 'B3/S23')
            edges: what lies beyond the grid; with none, the grid is a window on an unbounded plane (one of
                dead, alive, wrap, none; default 'wrap')
            inherit: false ignores earlier life steps, so that rule and edges default to the pattern's, or else
                to Life on a torus (true or false; default True)
            rules: a folder in which to look for .rule files (a path)
            heights: what happens to the heights: mirror sets them to 1 on live cells and 0 elsewhere, and keep
                leaves them (one of mirror, keep; default 'mirror')
            enabled: false skips the step (true or false; default True)
            variant: re-rolls this step alone; if left out, it counts the earlier steps with its op and field,
                from 0 on the heights and from a number of its own on each named field (a whole number from 0 to
                4294967295; default 0)
            label: what the viewer calls the step; it changes nothing else (text)
        """

    def pattern(
        self: _Recipe,
        /,
        *,
        file: str | os.PathLike[str] | None = ...,
        rle: str | None = ...,
        mode: Literal['replace', 'add', 'erase'] | None = ...,
        x: SupportsIndex | str | None = ...,
        y: SupportsIndex | str | None = ...,
        edges: Literal['dead', 'alive', 'wrap', 'none'] | None = ...,
        default_edges: Literal['dead', 'alive', 'wrap', 'none'] | None = ...,
        rules: str | os.PathLike[str] | None = ...,
        heights: Literal['mirror', 'keep'] | None = ...,
        enabled: bool | str | None = ...,
        variant: SupportsIndex | str | None = ...,
        label: str | None = ...,
    ) -> _Recipe:
        """Puts a pattern on the cells. If the recipe gives no size, the pattern sets the grid's.

        Args:
            file: a pattern file: RLE, plaintext, Life 1.05 or 1.06, MCell or macrocell, gzipped or not (a path)
            rle: the pattern's own text, in place of a file (text)
            mode: replace clears the cells first, add keeps them, and erase kills those under the pattern's live
                cells (one of replace, add, erase; default 'replace')
            x: the column of the pattern's top-left cell; centred if left out (a whole number from -2000000000
                to 2000000000)
            y: the row of the pattern's top-left cell; centred if left out (a whole number from -2000000000 to
                2000000000)
            edges: what lies beyond the grid, in place of what the pattern says; none is an unbounded plane (one
                of dead, alive, wrap, none)
            default_edges: what lies beyond the grid, if mode is replace and neither the pattern nor edges says
                (one of dead, alive, wrap, none; default 'none')
            rules: a folder in which to look for a .rule file that is not beside the pattern (a path)
            heights: what happens to the heights: mirror sets them to 1 on live cells and 0 elsewhere, and keep
                leaves them (one of mirror, keep; default 'mirror')
            enabled: false skips the step (true or false; default True)
            variant: re-rolls this step alone; if left out, it counts the earlier steps with its op and field,
                from 0 on the heights and from a number of its own on each named field (a whole number from 0 to
                4294967295; default 0)
            label: what the viewer calls the step; it changes nothing else (text)
        """

    def dungeon(
        self: _Recipe,
        /,
        *,
        width: SupportsIndex | str | None = ...,
        height: SupportsIndex | str | None = ...,
        flow: str | None = ...,
        extra_rooms: SupportsIndex | str | None = ...,
        min_leaf: SupportsIndex | str | None = ...,
        max_leaf: SupportsIndex | str | None = ...,
        min_room: SupportsIndex | str | None = ...,
        split_chance: SupportsFloat | str | None = ...,
        hall_width: SupportsIndex | str | None = ...,
        loops: SupportsIndex | str | None = ...,
        locks: SupportsIndex | str | None = ...,
        keys: Literal['any', 'far', 'auto'] | None = ...,
        shapes: Sequence[Literal['rectangle', 'round', 'octagon', 'cross', 'ell', 'pillars']] | Literal['rectangle', 'round', 'octagon', 'cross', 'ell', 'pillars'] | None = ...,
        floors: SupportsIndex | str | None = ...,
        prefabs: Sequence[Mapping[str, object]] | None = ...,
        things: Sequence[Mapping[str, object]] | None = ...,
        file: str | os.PathLike[str] | None = ...,
        enabled: bool | str | None = ...,
        variant: SupportsIndex | str | None = ...,
        label: str | None = ...,
    ) -> _Recipe:
        """Builds a BSP dungeon: splits a map into rectangles called leaves, puts a room in each and joins them
        with halls.

        Args:
            width: the map's width in tiles, from west to east (a whole number from 3 to 4096; default 80)
            height: the map's height in tiles, from north to south (a whole number from 3 to 4096; default 50)
            flow: the named rooms and the ways between them, such as "start - hall[key=red] -[lock=red]- exit",
                or the name of a ready flow: cycle, fork, gauntlet, hub or wings (text)
            extra_rooms: the exact number of rooms besides the flow's and the prefabs; as many as fill the map
                if left out (a whole number from 0 to 2000)
            min_leaf: the least length of a leaf's side, in tiles (a whole number from 3 to 4096; default 6)
            max_leaf: a leaf with a side of more tiles than this always splits; with a flow, this is about the
                size of a leaf (a whole number from 5 to 8192; default 20)
            min_room: the least length of a room's side, in tiles (a whole number from 1 to 4094; default 3)
            split_chance: the chance that a leaf splits although it is within max_leaf (a number from 0 to 1;
                default 0.75)
            hall_width: the width of halls in tiles; they narrow to one tile at doors, and where space is short
                (a whole number from 1 to 16; default 1)
            loops: the number of extra halls, each of which is a short cut; with a flow, the number of second
                ways along its links (a whole number from 0 to 100000; default 0)
            locks: the number of locked doors that cannot be walked around (a whole number from 0 to 100000;
                default 0)
            keys: where keys go: far puts each at least two rooms from its door, or fails; auto does so where
                the map has room; any may leave it beside its door (one of any, far, auto; default 'auto')
            shapes: the shapes from which each room picks one at random; a room too small for its shape stays a
                rectangle (a list, each one of rectangle, round, octagon, cross, ell, pillars; default
                ['rectangle'])
            floors: the number of floors; each starts where the one above has its exit (a whole number from 1 to
                1000; default 1)
            prefabs: hand-made rooms to put on the floors (a list of { name, count, map, file, where, turn,
                mirror, objects, floors, every, per_floor }; default [])
                name: what the prefab is called in output files (text)
                count: the exact number on each floor (a whole number from 0 to 10000; default 1)
                map: the room as rows of text: # wall, . floor, + door, < start, > exit, and _ or space for what
                    is outside it (text)
                file: a Tiled map of the room, in place of map (a path)
                where: where the room goes; at a dead end it has exactly one hall (one of any, start, exit,
                    dead_end; default 'any')
                turn: whether the room may be turned (true or false; default True)
                mirror: whether the room may be mirrored; the same as turn if left out (true or false)
                objects: what the other characters of map stand for (a list of { mark, name, properties };
                    default [])
                    mark: the character in map that stands for floor with this object on it (text)
                    name: the name of the thing that the object becomes (text)
                    properties: your own values, which the thing has in output files (a table of any names and
                        values, as in { hp = 50 })
                floors: the floors that have this entry, as [first, last] or one floor, where 1 is the top and
                    -1 the lowest; all if left out (a list, each a whole number from -1000 to 1000)
                every: the interval between the floors that have this entry: 3 is every third, from its first (a
                    whole number from 1 to 1000; default 1)
                per_floor: added to the count for each floor after this entry's first; the sum is rounded down
                    (a number from -10000 to 10000; default 0)
            things: monsters, loot and the like to put on the floors (a list of { name, count, depth, where,
                room, floors, every, per_floor, properties }; default [])
                name: what the thing is called in output files (text)
                count: the exact number on each floor (a whole number from 0 to 1000000; default 1)
                depth: how far from the start the thing may be, as [least, greatest] fractions of the longest
                    walk; anywhere if left out (a list, each a number from 0 to 1)
                where: where the thing goes; any is the floor of any room, and wall and corner are beside a
                    room's walls and in its corners (one of any, start, exit, dead_end, hall, wall, corner;
                    default 'any')
                room: the name of the room of the dungeon's flow that the thing must be in; any room if left out
                    (text)
                floors: the floors that have this entry, as [first, last] or one floor, where 1 is the top and
                    -1 the lowest; all if left out (a list, each a whole number from -1000 to 1000)
                every: the interval between the floors that have this entry: 3 is every third, from its first (a
                    whole number from 1 to 1000; default 1)
                per_floor: added to the count for each floor after this entry's first; the sum is rounded down
                    (a number from -1000000 to 1000000; default 0)
                properties: your own values, which each of the things has in output files (a table of any names
                    and values, as in { hp = 50 })
            file: a floor's JSON file, to load in place of building one (a path)
            enabled: false skips the step (true or false; default True)
            variant: re-rolls this step alone; if left out, it counts the earlier steps with its op and field,
                from 0 on the heights and from a number of its own on each named field (a whole number from 0 to
                4294967295; default 0)
            label: what the viewer calls the step; it changes nothing else (text)
        """

    def cave(
        self: _Recipe,
        /,
        *,
        width: SupportsIndex | str | None = ...,
        height: SupportsIndex | str | None = ...,
        density: SupportsFloat | str | None = ...,
        steps: SupportsIndex | str | None = ...,
        death_limit: SupportsIndex | str | None = ...,
        birth_limit: SupportsIndex | str | None = ...,
        pockets: Literal['join', 'remove'] | None = ...,
        min_pocket: SupportsIndex | str | None = ...,
        hall_width: SupportsIndex | str | None = ...,
        floors: SupportsIndex | str | None = ...,
        prefabs: Sequence[Mapping[str, object]] | None = ...,
        things: Sequence[Mapping[str, object]] | None = ...,
        enabled: bool | str | None = ...,
        variant: SupportsIndex | str | None = ...,
        label: str | None = ...,
    ) -> _Recipe:
        """Grows a cave with the cellular automaton of `islands`, and makes its hollows into one. It leaves the
        cells and heights alone.

        Args:
            width: the map's width in tiles, from west to east (a whole number from 12 to 4096; default 80)
            height: the map's height in tiles, from north to south (a whole number from 12 to 4096; default 50)
            density: the chance that a tile starts as rock (a number from 0 to 1; default 0.45)
            steps: the number of generations to run, in which rock counts as alive (a whole number from 0 to
                1000; default 4)
            death_limit: rock with fewer rock neighbours than this becomes floor (a whole number from 0 to 9;
                default 3)
            birth_limit: floor with more rock neighbours than this becomes rock (a whole number from 0 to 8;
                default 4)
            pockets: what becomes of all hollows but the largest: join digs tunnels to them, and remove fills
                them (one of join, remove; default 'join')
            min_pocket: a hollow of fewer tiles than this is filled, unless it is the largest (a whole number
                from 1 to 100000; default 8)
            hall_width: the width in tiles of the tunnels that join hollows (a whole number from 1 to 16;
                default 2)
            floors: the number of floors; each starts where the one above has its exit (a whole number from 1 to
                1000; default 1)
            prefabs: hand-made rooms to put on the floors (a list of { name, count, map, file, where, turn,
                mirror, objects, floors, every, per_floor }; default [])
                name: what the prefab is called in output files (text)
                count: the exact number on each floor (a whole number from 0 to 10000; default 1)
                map: the room as rows of text: # wall, . floor, + door, < start, > exit, and _ or space for what
                    is outside it (text)
                file: a Tiled map of the room, in place of map (a path)
                where: where the room goes; at a dead end it has exactly one hall (one of any, start, exit,
                    dead_end; default 'any')
                turn: whether the room may be turned (true or false; default True)
                mirror: whether the room may be mirrored; the same as turn if left out (true or false)
                objects: what the other characters of map stand for (a list of { mark, name, properties };
                    default [])
                    mark: the character in map that stands for floor with this object on it (text)
                    name: the name of the thing that the object becomes (text)
                    properties: your own values, which the thing has in output files (a table of any names and
                        values, as in { hp = 50 })
                floors: the floors that have this entry, as [first, last] or one floor, where 1 is the top and
                    -1 the lowest; all if left out (a list, each a whole number from -1000 to 1000)
                every: the interval between the floors that have this entry: 3 is every third, from its first (a
                    whole number from 1 to 1000; default 1)
                per_floor: added to the count for each floor after this entry's first; the sum is rounded down
                    (a number from -10000 to 10000; default 0)
            things: monsters, loot and the like to put on the floors (a list of { name, count, depth, where,
                room, floors, every, per_floor, properties }; default [])
                name: what the thing is called in output files (text)
                count: the exact number on each floor (a whole number from 0 to 1000000; default 1)
                depth: how far from the start the thing may be, as [least, greatest] fractions of the longest
                    walk; anywhere if left out (a list, each a number from 0 to 1)
                where: where the thing goes; any is the floor of any room, and wall and corner are beside a
                    room's walls and in its corners (one of any, start, exit, dead_end, hall, wall, corner;
                    default 'any')
                room: the name of the room of the dungeon's flow that the thing must be in; any room if left out
                    (text)
                floors: the floors that have this entry, as [first, last] or one floor, where 1 is the top and
                    -1 the lowest; all if left out (a list, each a whole number from -1000 to 1000)
                every: the interval between the floors that have this entry: 3 is every third, from its first (a
                    whole number from 1 to 1000; default 1)
                per_floor: added to the count for each floor after this entry's first; the sum is rounded down
                    (a number from -1000000 to 1000000; default 0)
                properties: your own values, which each of the things has in output files (a table of any names
                    and values, as in { hp = 50 })
            enabled: false skips the step (true or false; default True)
            variant: re-rolls this step alone; if left out, it counts the earlier steps with its op and field,
                from 0 on the heights and from a number of its own on each named field (a whole number from 0 to
                4294967295; default 0)
            label: what the viewer calls the step; it changes nothing else (text)
        """

    def level(
        self: _Recipe,
        /,
        *,
        width: SupportsIndex | str | None = ...,
        height: SupportsIndex | str | None = ...,
        spread: SupportsFloat | str | None = ...,
        layout: Literal['clusters', 'belt', 'ring', 'channel'] | None = ...,
        chokes: SupportsIndex | str | None = ...,
        collider_vertices: SupportsIndex | str | None = ...,
        ship_radius: SupportsFloat | str | None = ...,
        layer_thickness: SupportsFloat | str | None = ...,
        spawn: Sequence[SupportsFloat | str] | SupportsFloat | str | None = ...,
        asteroids: Sequence[Mapping[str, object]] | None = ...,
        destruction: Sequence[Mapping[str, object]] | None = ...,
        entities: Sequence[Mapping[str, object]] | None = ...,
        resources: Sequence[Mapping[str, object]] | None = ...,
        loot: bool | str | None = ...,
        pinned: str | None = ...,
        catalogue: str | os.PathLike[str] | None = ...,
        file: str | os.PathLike[str] | None = ...,
        enabled: bool | str | None = ...,
        variant: SupportsIndex | str | None = ...,
        label: str | None = ...,
    ) -> _Recipe:
        """Builds an asteroid level that holds exactly what its lists ask for. With no lists and no file, it takes
        those of the scrap-job recipe.

        Args:
            width: the level's width from west to east, in level units (a whole number from 100 to 100000;
                default 2400)
            height: the level's height from north to south, in level units (a whole number from 100 to 100000;
                default 1600)
            spread: how far apart the asteroids lie, from 0 (packed together) to 1 (scattered) (a number from 0
                to 1; default 0.5)
            layout: the formation in which the asteroids lie (one of clusters, belt, ring, channel; default
                'clusters')
            chokes: the number of narrow gaps for the ship through a belt, a ring or a channel; fewer by default
                if there are few asteroids (a whole number from 0 to 100; default 2)
            collider_vertices: the most vertices in a collider, from 3, with no slivers; 0 gives exact pieces
                with any number (a whole number from 0 to 4096; default 8)
            ship_radius: the radius of the ship, in level units, which must be able to reach everything (a
                number from 1 to 200; default 14)
            layer_thickness: the thickness of each layer of depth inside an asteroid, in level units (a number
                from 2 to 500; default 12)
            spawn: where the ship starts, as [x, y] in level units; near the border if left out (a list, each a
                number from 0 to 100000)
            asteroids: the asteroids to place; once this or file is given, the other lists default to empty (a
                list of { size, type, count, at, shape, rotation, properties })
                size: the asteroids' size: large, medium, small, tiny or one from the catalogue (text)
                type: the asteroids' type: purple, red, white or one from the catalogue (text)
                count: the exact number to place (a whole number from 0 to 10000; default 1)
                at: where the asteroid's centre is and stays, as [x, y] in level units; count is then 0 or 1 (a
                    list, each a number from 0 to 100000)
                shape: the asteroids' shape: boulder, anvil, bean or another from the catalogue; any of their
                    size's if left out (text)
                rotation: how far the asteroids are turned as they are placed, in degrees clockwise (a number
                    from -360 to 360)
                properties: your own values, which each of the asteroids has in output files (a table of any
                    names and values, as in { hp = 50 })
            destruction: craters from mining that was done before the level starts (a list of { kind, count,
                chance, debris_chance })
                kind: charge makes one large crater, and bullets a fan of small ones (one of charge, bullets)
                count: the number of charges or fans (a whole number from 0 to 1000; default 1)
                chance: the chance that each charge or fan happens (a number from 0 to 1; default 1)
                debris_chance: the chance that a crater leaves debris (a number from 0 to 1; default 0.5)
            entities: things to place in open space (a list of { rule, count, at, contents, properties })
                rule: what to place: SCRAP_PROCESSOR, SCRAP, CONTAINER_EMPTY, CONTAINER_LOOT_1 to _3 or a rule
                    from the catalogue (text)
                count: the exact number to place (a whole number from 0 to 10000; default 1)
                at: where the entity's centre is, as [x, y] in level units; count is then 0 or 1 (a list, each a
                    number from 0 to 100000)
                contents: the items that each of the entities may hold, in place of its rule's (a list of {
                    item, count, chance })
                    item: what the item is called in output files (text)
                    count: how many of the item, as one number or as [least, most] (a list, each a whole number
                        from 0 to 1000000000; default [1])
                    chance: the chance that the entity holds the item at all (a number from 0 to 1; default 1)
                properties: your own values, which each of the entities has in output files (a table of any
                    names and values, as in { hp = 50 })
            resources: things to place inside asteroids (a list of { type, count, depth, weights, cluster,
                hosts, properties })
                type: the resource's type: blue, green, red or one from the catalogue (text)
                count: the exact number to place (a whole number from 0 to 10000; default 1)
                depth: the layers that may hold the resource, as [shallowest, deepest], from 1 at the surface;
                    any if left out (a list, each a whole number from 1 to 500)
                weights: the relative chance of each layer in depth, from the shallowest (a list, each a number
                    from 0 to 1000000000)
                cluster: the number that lie together in a vein (a whole number from 1 to 100; default 1)
                hosts: the asteroid types that may hold the resource, in place of the catalogue's (a list, each
                    text)
                properties: your own values, which each of the resources has in output files (a table of any
                    names and values, as in { hp = 50 })
            loot: whether the built-in loot containers hold the catalogue's standard items, where they are given
                no contents (true or false; default False)
            pinned: things of an earlier level that stay as they are and count towards the lists, as the JSON
                that the viewer's pins write (text)
            catalogue: a TOML file of more sizes, types, shapes, presets and rules (a path)
            file: a level's JSON file, to load as it is; with any list, that list is added around what the file
                holds (a path)
            enabled: false skips the step (true or false; default True)
            variant: re-rolls this step alone; if left out, it counts the earlier steps with its op and field,
                from 0 on the heights and from a number of its own on each named field (a whole number from 0 to
                4294967295; default 0)
            label: what the viewer calls the step; it changes nothing else (text)
        """

    def use(
        self: _Recipe,
        /,
        *,
        name: Literal['range', 'hills', 'badlands', 'volcano', 'coast', 'alpine', 'forest', 'grassland', 'desert'] | None = ...,
        file: str | os.PathLike[str] | None = ...,
        recipe: str | None = ...,
        with_: Mapping[str, object] | None = ...,
        own_seed: bool | str | None = ...,
        mask: str | None = ...,
        mask_low: SupportsFloat | str | None = ...,
        mask_high: SupportsFloat | str | None = ...,
        mask_soft: SupportsFloat | str | None = ...,
        mask_invert: bool | str | None = ...,
        enabled: bool | str | None = ...,
        variant: SupportsIndex | str | None = ...,
        label: str | None = ...,
    ) -> _Recipe:
        """Runs another recipe's steps as one part. Its fields are its own, but for height, water, road and those
        that it exports.

        Args:
            name: a built-in part (one of range, hills, badlands, volcano, coast, alpine, forest, grassland,
                desert)
            file: a recipe's file, in place of a built-in part (a path)
            recipe: a recipe's text, in place of a file (text)
            with_: values for the part's variables, which may be formulas of this recipe's (a table of values,
                as in { peak = 900 })
            own_seed: false gives the part's steps the random numbers that they would have outside it (true or
                false; default True)
            mask: limits the step by a field or a formula, by the slope before the step, or to the live cells;
                with no bound, the value from 0 to 1 is the weight (none, slope, cells, a field's name or a
                formula; default 'none')
            mask_low: the lowest value of the mask's field, or slope in degrees, at which the step works (a
                number from -32768 to 32767.99999)
            mask_high: the highest value of the mask's field, or slope in degrees, at which the step works (a
                number from -32768 to 32767.99999)
            mask_soft: the width of the mask's edge: in the field's unit, degrees or cells (128 at most); if
                left out, no more than a tenth of a named field's range (a number from 0 to 32767; default 4)
            mask_invert: makes the step work outside the mask, and not inside it (true or false; default False)
            enabled: false skips the step (true or false; default True)
            variant: re-rolls this step alone; if left out, it counts the earlier steps with its op and field,
                from 0 on the heights and from a number of its own on each named field (a whole number from 0 to
                4294967295; default 0)
            label: what the viewer calls the step; it changes nothing else (text)
        """
