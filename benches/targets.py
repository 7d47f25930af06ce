#!/usr/bin/env python3
"""Checks the speed and memory targets, each as the median of five runs in turn with what it is compared with."""

import argparse
import json
import shlex
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import automata
import peers
import window
from figures import HEADING, RUNS, Reading, Side, cost, row, speed
from programs import CORES, PATHS, ROOT, Setting, Terrakiln, options

MOUNTAINS = "noise kind=ridged height=500"


def terrain(setting: Setting) -> Iterator[Reading]:
    ours, opencv = setting.ours, peers.opencv_smooth(4096, 64)
    for path, threads, name, target in [("cpu", CORES, "CPU: smoothing", 3.5), ("cpu", 1, "CPU: the same on one core,", 0)]:
        own = ours.last(path, 4096, "random", "smooth passes=64", threads=threads)
        yield speed(f"{name} over OpenCV", own.doing(4096**2 * 64), opencv, target)
    yield speed("CPU: a single pass over OpenCV", ours.last("cpu", 4096, "random", "smooth").doing(4096**2), opencv)
    yield speed("WGSL: smoothing over OpenCV", ours.last("gpu", 4096, "random", "smooth passes=16").doing(4096**2 * 16), opencv)
    if setting.fastnoise2:
        perlin = peers.fastnoise2_perlin(setting.fastnoise2, 4097, 8, CORES)
        yield speed("CPU: `noise warp=0` over FastNoise2", ours.last("cpu", 4097, "noise warp=0"), perlin, 1)
        yield speed("CPU: the default, warped, over the same", ours.last("cpu", 4097, "noise"), perlin)
    for path, name in PATHS.items():
        many, few = (ours.last(path, 2048, "random", f"fault count={count}") for count in [1000, 10])
        yield cost(f"{name}: time for 1,000 faults over 10, 2048²", many, few, 3)


def baselines(setting: Setting) -> Iterator[Reading]:
    bench = setting.ours.bench("life", "smooth")
    for case, target in [("life", 120), ("smooth", 2.5)]:
        yield speed(f"WGSL: `{case}` over its plain kernel", bench(case, "gpu"), bench(case, "plain_gpu"), target)


def erosion(setting: Setting) -> Iterator[Reading]:
    ours = setting.ours
    theirs = peers.fastscapelib_erosion(setting.file("noise.r16", *options("cpu", 513, "noise")), 513)
    for (path, name), target in zip(PATHS.items(), [5, 1]):
        yield speed(f"{name}: `erode` over fastscapelib, 513²", ours.last(path, 513, "noise", "erode"), theirs, target)
    cpu, wgsl = (ours.steps("alpine", f"--backend={path}")[-1] for path in PATHS)
    yield cost("`alpine`'s `erode`: WGSL's time over the CPU's", wgsl, cpu, 7)


def files(setting: Setting) -> Iterator[Reading]:
    ours, folder = setting.ours, setting.folder
    run = options("cpu", 4097, "noise")
    making = ours.whole(*run, "-o", folder / "recipe.toml")
    png, exr, fast, normal = (
        ours.whole(*run, "-o", output, *more).less(making)
        for output, *more in [[f"{folder}/a.png"], [f"{folder}/a.exr"], [f"{folder}/a.exr", "--fast-exr"], [f"normal={folder}/a.png"]]
    )
    yield cost("time to write 4097² as EXR, over PNG's", exr, png, 1.5)
    yield cost("the same with `--fast-exr`", fast, png, 1.5)
    yield cost("time to write its normal map, over PNG's", normal, png, 1.5)
    if setting.first_release:
        now, then = (each.whole("scrap-job", "--backend=cpu", "-o", folder / "a.gif") for each in [ours, setting.first_release])
        yield cost("time for the scrap job's GIF, over the first release's", now, then, 0.2)


def directing(setting: Setting) -> Iterator[Reading]:
    ours = setting.ours
    bench = ours.bench("copy", "combine", "brush-1000", "brush-10000")
    for path, name in PATHS.items():
        stroke = "brush strokes=[{points=[[0.45,0.5],[0.5,0.52],[0.55,0.5]],radius=32}]"
        noise, brush = ours.steps(*options(path, 2049, "noise", stroke))
        yield cost(f"{name}: a stroke's time over a `noise` step's, 2049²", brush, noise, 0.02)
        many, few = (bench(case, path).doing(0) for case in ["brush-10000", "brush-1000"])
        yield cost(f"{name}: time for 10,000 strokes over 1,000", many, few, 12)
        # A copy reads a word and writes one, and combine reads two.
        combine, copy = bench("combine", path).doing(3 * 4096**2), bench("copy", path).doing(2 * 4096**2)
        yield speed(f"{name}: words moved by `combine` over a copy's", combine, copy, 0.7)
        road, erode = (ours.last(path, 2049, MOUNTAINS, step) for step in ["road points=[[0.02,0.02],[0.98,0.98]]", "erode"])
        yield cost(f"{name}: a road's time over `erode`'s, 2049²", road, erode, 1)
        chain = ["random field=f0", *(f"combine field=f{number + 1} with=f{number}" for number in range(19)), "combine with=f19"]
        twenty, two = (ours.peak(*options(path, 4097, *steps), "--json") for steps in [chain, [*chain[:2], "combine with=f1"]])
        yield cost(f"{name}: peak memory for a chain of 20 fields over 2, 4097²", twenty, two, 1.25)


def landscapes(setting: Setting) -> Iterator[Reading]:
    ours = setting.ours
    theirs = peers.pyflwdir_fill(setting.file("noise.r16", *options("cpu", 2049, "noise")), 2049)
    for (path, name), target in zip(PATHS.items(), [5, 1]):
        yield speed(f"{name}: `lakes` over pyflwdir, 2049²", ours.last(path, 2049, "noise", "lakes"), theirs, target)
        for side in [513, 2049]:
            hydraulic, erode = (ours.last(path, side, MOUNTAINS, op) for op in ["hydraulic", "erode"])
            yield cost(f"{name}: `hydraulic`'s time over `erode`'s, {side}²", hydraulic, erode, 3)


def maps(setting: Setting) -> Iterator[Reading]:
    bench = setting.ours.bench("dungeon", "dungeon-furnished", "level", "level-10x", "scale-dungeon")
    dungeon, level = bench("dungeon", "cpu"), bench("level", "cpu")
    yield Reading("ms for a dungeon", 1e3 * dungeon.cost, at_most=0.25)
    yield cost("time with three prefabs and fifty things, over that", bench("dungeon-furnished", "cpu"), dungeon, 3)
    yield cost("time for ten times a dungeon's area", bench("scale-dungeon-10x", "cpu"), bench("scale-dungeon-1x", "cpu"), 12)
    yield Reading("ms for the scrap job", 1e3 * level.cost, at_most=25)
    yield cost("time for ten times a level's contents", bench("level-10x", "cpu"), level, 15)
    if setting.first_release:
        now, then = (each.bench("level") for each in [setting.ours, setting.first_release])
        for path, name in PATHS.items():
            yield cost(f"{name}: the scrap job's time over the first release's", now("level", path), then("level", path), 0.6)


def viewer(setting: Setting) -> Iterator[Reading]:
    if setting.first_release:
        now, then = (window.frame(each, "alpine", setting.folder) for each in [setting.ours, setting.first_release])
        yield speed("the window's frames a second on `alpine`, over the first release's", now, then, 2)


def frames(setting: Setting) -> Iterator[Reading]:
    pairs = [
        ("a frame with G held over an idle one", "frame-life", "frame-idle", 1.15),
        ("the same in the flat view", "frame-flat-life", "frame-flat-idle", 1.15),
        ("Brian's Brain with G held, over Life", "frame-states-life", "frame-flat-life", 1.15),
        ("a frame of 4096² heights over one of 256²", "frame-4096", "frame-256", 2),
    ]
    bench = setting.ours.bench(*{case for _, *cases, _ in pairs for case in cases})
    for name, case, other, target in pairs:
        yield cost(name, bench(case, "gpu"), bench(other, "gpu"), target)


def growth(ours: Terrakiln, steps: list[str], timed: list[int], sides: list[int], at_most: float) -> Iterator[Reading]:
    for path, name in PATHS.items():
        large, small = (ours.steps(*options(path, side, *steps)) for side in sides)
        for at in timed:
            yield cost(f"{name}: time for `{steps[at].split()[0]}` at {sides[0]:,}² over {sides[1]:,}²", large[at], small[at], at_most)


def scale(setting: Setting) -> Iterator[Reading]:
    """The first smoothing or generation gets its second buffer from the system, which on a virtual machine is slow."""
    yield from growth(setting.ours, ["random", "smooth", "smooth passes=8", "fault count=100"], [2, 3], [12_953, 4096], 12)
    # Eight times, since this is the largest grid.
    yield from growth(setting.ours, ["cells", "life", "life steps=16"], [2], [65_536, 23_168], 9.6)


def landscape_scale(setting: Setting) -> Iterator[Reading]:
    yield from growth(setting.ours, ["noise", "lakes", "rivers", "scatter spacing=2.4"], [1, 2, 3], [3241, 1025], 13)
    yield from growth(setting.ours, ["noise", "hydraulic"], [1], [3241, 1025], 13)


def peak(name: str, side: Side, at_most: float) -> Reading:
    return Reading(f"{name}, peak MiB", side.cost, at_most=at_most)


def memory(setting: Setting) -> Iterator[Reading]:
    for path, name in PATHS.items():
        for side, bits, steps in [(8129, 32, ["fault", "smooth passes=8"]), (65_536, 1, ["cells", "life steps=16"])]:
            allowed = round(2.5 * side**2 * bits / 8 / 2**20 + 300)
            yield peak(f"{name}: `{steps[1].split()[0]}` at {side:,}²", setting.ours.peak(*options(path, side, *steps)), allowed)
        folder = setting.ours.peak(*options(path, 8129, "noise", "erode"), "-o", f"unreal={setting.folder}")
        yield peak(f"{name}: an eroded 8129² Unreal folder", folder, 2560)


def landscape_memory(setting: Setting) -> Iterator[Reading]:
    for path, name in PATHS.items():
        folder = setting.ours.peak("valley", *options(path, 8129), "-o", f"unreal={setting.folder}")
        yield peak(f"{name}: `valley` as an 8129² Unreal folder", folder, 4096)


def card(setting: Setting) -> Iterator[Reading]:
    """The targets for an H100."""
    bench = setting.ours.bench("card")
    life = bench("card-life", "gpu")
    yield Reading("Life at 65,536², 10¹² cell updates a second", life.updates / life.cost / 1e12, at_least=7)
    yield speed("a smoothing pass over a copy", bench("card-smooth", "gpu"), bench("card-copy", "gpu"), 0.8)
    yield Reading("ms for a 1080p frame of 16,384² Life", 1e3 * bench("card-frame", "gpu").cost, at_most=4)


def digests_agree(ours: Terrakiln) -> bool:
    """Each in a process of its own, as the tests run them."""
    recorded = json.loads((ROOT / "assets/digests.json").read_text())
    equal = 0
    for arguments, digests in recorded.items():
        report = ours.report(*shlex.split(arguments), "--backend=gpu")
        fields = digests.pop("fields", {})
        found = report.get("fields", {}) | report
        equal += all(found[name]["digest"] == digest for name, digest in (digests | fields).items())
    print(f"{equal} of {len(recorded)} examples and ops give their recorded digests.", flush=True)
    return equal == len(recorded)


GROUPS = {
    group.__name__: group
    for group in [automata.life, automata.sparse, automata.families, terrain, baselines, erosion, files, directing, landscapes]
    + [maps, viewer, frames, scale, landscape_scale, memory, landscape_memory]
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=GROUPS, help="check one group of targets; may be repeated")
    parser.add_argument("--card", action="store_true", help="check a hardware GPU's digests and targets, which need no peers")
    parser.add_argument("--terrakiln", type=Path, default=ROOT / "target/release/terrakiln")
    parser.add_argument("--first-release", type=Path, help="a build of commit 082ff31, to compare with")
    parser.add_argument("--fastnoise2", type=Path, help="its shared library, to compare with")
    arguments = parser.parse_args()
    ours = Terrakiln(arguments.terrakiln.resolve())
    first_release = arguments.first_release and Terrakiln(arguments.first_release.resolve())
    adapters = [ours.report(*options(path, 2, "reset"))["adapter"] for path in PATHS]
    caveat = " (a software driver, not a GPU)" if "llvmpipe" in adapters[1] else ""
    print(f"CPU: {adapters[0]}. WGSL: {adapters[1]}{caveat}. A side's last number is its cores.")
    are_met = [digests_agree(ours)] if arguments.card else []
    for group in [card] if arguments.card else [GROUPS[name] for name in arguments.only or GROUPS]:
        with tempfile.TemporaryDirectory() as folder:
            setting = Setting(ours, first_release, arguments.fastnoise2, Path(folder))
            rows = [row(runs) for runs in zip(*(list(group(setting)) for _ in range(RUNS)))]
        print(f"\n{group.__name__}\n\n{HEADING}", *(text for text, _ in rows), sep="\n", flush=True)
        are_met += [is_met for _, is_met in rows]
    return 0 if all(are_met) else 1


if __name__ == "__main__":
    sys.exit(main())
