"""Automata beside Golly's bgolly and our first release."""

from collections.abc import Iterator
from pathlib import Path

from figures import Reading, Side, cost, speed
from peers import GOLLY, bgolly
from programs import PATHS, ROOT, Setting, Terrakiln, options

SOUP = "cells density=0.5"
# Ten cells that become a switch engine.
SWITCH_ENGINE = "x = 8, y = 6\n6bo$4bob2o$4bobo$4bo$2bo$obo!\n"
BUGS = "R5,C0,M1,S34..58,B34..45,NM"
# Two that the twin has compiled in, and three that it reads as it runs. Each stays busy.
RULES = ["B36/S23", "B3678/S34678", "B1368/S0245", "B1357/S1357", "B2468/S01358"]


def life(setting: Setting) -> Iterator[Reading]:
    ours = setting.ours
    soup = setting.file("soup.rle", *options("cpu", 4096, SOUP), "--crop")
    loading = bgolly("QuickLife", 0, soup)
    theirs = bgolly("QuickLife", 1000, soup).less(loading).doing(4096**2 * 1000)

    def rate(path: str, rule: str = "B3/S23", steps: int = 1000, **more: int) -> Side:
        return ours.last(path, 4096, SOUP, f"life steps={steps} rule={rule}", **more).doing(4096**2 * steps)

    yield speed("CPU: Life over `bgolly`", rate("cpu"), theirs, 50)
    yield speed("CPU: the same on one core", rate("cpu", threads=1), theirs)
    yield speed("WGSL: Life over `bgolly`", rate("gpu"), theirs, 6)
    yield cost("CPU: time to load the soup, over `bgolly`'s", ours.whole("--backend=cpu", soup), loading, 1)
    for path, name in PATHS.items():
        for rule in RULES:
            steps = 2000 if path == "cpu" else 320
            yield speed(f"{name}: {rule} over Life", rate(path, rule, steps), rate(path, steps=steps), 0.75)
    for path, name in PATHS.items() if setting.first_release else []:
        run = options(path, 4096, SOUP, "life steps=1000")
        now, then = (each.steps(*run)[-1].doing(4096**2 * 1000) for each in [ours, setting.first_release] if each)
        yield speed(f"{name}: Life over the first release's", now, then, 0.9)


def on_least_grid(ours: Terrakiln, file: Path, generations: int) -> list[str]:
    """For the first release: the least grid that holds the pattern as it starts and as it ends."""
    start, end = (ours.report("--backend=cpu", file, f"--step=life steps={steps} edges=none")["cells"]["plane"] for steps in [0, generations])
    x, y = (start[at] - min(start[at], end[at]) + 2 for at in "xy")
    width, height = (
        max(area[at] + area[side] for area in [start, end]) - min(start[at], end[at]) + 4
        for at, side in [("x", "w"), ("y", "h")]
    )
    steps = [f"--step=pattern file='{file}' x={x} y={y}", f"--step=life steps={generations} edges=dead"]
    return ["--backend=gpu", f"--size={width}x{height}", *steps]


def sparse(setting: Setting) -> Iterator[Reading]:
    ours, engine, gun = setting.ours, setting.folder / "engine.rle", ROOT / "assets/patterns/gun.rle"
    engine.write_text(SWITCH_ENGINE)
    for title, file, generations in [
        ("acorn", ROOT / "assets/patterns/acorn.rle", 5206),
        ("Gosper's gun", gun, 10_000),
        ("a switch engine", engine, 20_000),
        ("`LWSS-breeder.rle`", GOLLY / "Patterns/Life/Breeders/LWSS-breeder.rle", 4000),
    ]:
        cpu, wgsl = (ours.whole(f"--backend={path}", file, f"--step=life steps={generations} edges=none") for path in PATHS)
        theirs = bgolly("QuickLife", generations, file)
        yield speed(f"CPU: {title} to {generations:,}, over QuickLife", cpu, theirs, 1)
        yield speed(f"WGSL: {title}, over QuickLife", wgsl, theirs)
        if setting.first_release and file != engine:
            first = setting.first_release.whole(*on_least_grid(ours, file, generations))
            yield speed(f"WGSL: {title}, over the first release", wgsl, first, 10)
    long = ours.whole("--backend=cpu", gun, "--step=life steps=65536 edges=none")
    yield speed("CPU: Gosper's gun to 65,536, over HashLife", long, bgolly("HashLife", 65536, gun))


def families(setting: Setting) -> Iterator[Reading]:
    ours = setting.ours
    for title, algorithm, rule, cells, side, generations, targets in [
        ("Brian's Brain", "Generations", "/2/3", "density=0.3", 512, 1000, (100, 15)),
        ("Star Wars", "Generations", "345/2/4", "density=0.3", 1024, 250, (100, 15)),
        ("`B2-a/S12`", "QuickLife", "B2-a/S12", "density=0.5", 512, 2000, (20, 3)),
        ("Bugs", "Larger than Life", BUGS, "density=0.5", 512, 2000, (4, 0.5)),
        ("WireWorld", "RuleLoader", "WireWorld", "density=0.75 states=4", 512, 500, (50, 8)),
    ]:
        file = setting.file(f"{rule.replace('/', '_')}.rle", *options("cpu", side, f"cells {cells}", f"life steps=0 rule={rule}"))
        updates = side**2 * generations
        theirs = bgolly(algorithm, generations, file).doing(updates)
        for (path, name), target in zip(PATHS.items(), targets):
            own = ours.whole(f"--backend={path}", file, f"--step=life steps={generations}").doing(updates)
            yield speed(f"{name}: {title}, {side}² to {generations:,}, over `bgolly`", own, theirs, target)
    # Under these rules every cell goes round three states, so that nothing sleeps.
    for path, name in PATHS.items():
        rules = (f"R{reach},C3,M1,S0..0,B0..{(2 * reach + 1) ** 2},NM" for reach in [100, 5])
        far, near = (ours.whole(*options(path, 2048, "cells", f"life steps=100 rule={rule}")).doing(2048**2 * 100) for rule in rules)
        yield speed(f"{name}: Larger than Life at range 100 over range 5, 2048²", far, near, 0.7)
