"""The figures for cellular automata, most of which compare terrakiln with Golly's `bgolly`."""

from collections.abc import Iterator
from dataclasses import dataclass

from figures import Reading, Timing, cost_ratio, speed_up
from peers import GOLLY, bgolly
from programs import BACKENDS, ROOT, Context, run_options

SOUP = "cells density=0.5"
SOUP_SIDE = 4096
# Ten cells that become a switch engine, which grows for ever.
SWITCH_ENGINE = "x = 8, y = 6\n6bo$4bob2o$4bobo$4bo$2bo$obo!\n"
# Life-like rules under which a soup stays busy. The CPU has the first two compiled in, and looks up the others.
OTHER_RULES = ["B36/S23", "B3678/S34678", "B1368/S0245", "B1357/S1357", "B2468/S01358"]


@dataclass(frozen=True)
class Family:
    """A soup under a rule that is not Life-like."""

    title: str
    golly_algorithm: str
    rule: str
    # The parameters of the `cells` step that makes the soup.
    soup: str
    side: int
    generations: int
    # The least speed-up over bgolly, by backend.
    targets: dict[str, float]


FAMILIES = [
    Family("Brian's Brain", "Generations", "/2/3", "density=0.3", 512, 1000, {"cpu": 100, "gpu": 15}),
    Family("Star Wars", "Generations", "345/2/4", "density=0.3", 1024, 250, {"cpu": 100, "gpu": 15}),
    Family("`B2-a/S12`", "QuickLife", "B2-a/S12", "density=0.5", 512, 2000, {"cpu": 20, "gpu": 3}),
    Family("Bugs", "Larger than Life", "R5,C0,M1,S34..58,B34..45,NM", "density=0.5", 512, 2000, {"cpu": 4, "gpu": 0.5}),
    Family("WireWorld", "RuleLoader", "WireWorld", "density=0.75 states=4", 512, 500, {"cpu": 50, "gpu": 8}),
]


def life(context: Context) -> Iterator[Reading]:
    """Life and other Life-like rules, on a large soup."""
    terrakiln = context.terrakiln
    soup = context.input_file("soup.rle", *run_options("cpu", SOUP_SIDE, SOUP), "--crop")
    golly_loading = bgolly("QuickLife", 0, soup)
    golly = bgolly("QuickLife", 1000, soup).minus(golly_loading).with_updates(SOUP_SIDE**2 * 1000)

    def time_soup(backend: str, rule: str = "B3/S23", generations: int = 1000, **options: int) -> Timing:
        timing = terrakiln.time_last_step(backend, SOUP_SIDE, SOUP, f"life steps={generations} rule={rule}", **options)
        return timing.with_updates(SOUP_SIDE**2 * generations)

    yield speed_up("CPU: Life's speed-up over QuickLife", time_soup("cpu"), golly, at_least=50)
    yield speed_up("CPU, one thread: Life's speed-up over QuickLife", time_soup("cpu", threads=1), golly)
    yield speed_up("WGSL: Life's speed-up over QuickLife", time_soup("gpu"), golly, at_least=6)
    loading = terrakiln.time_run("--backend=cpu", soup)
    yield cost_ratio("CPU: time to load the soup ÷ `bgolly`'s", loading, golly_loading, at_most=1)
    for backend, label in BACKENDS.items():
        generations = 2000 if backend == "cpu" else 320
        for rule in OTHER_RULES:
            other = time_soup(backend, rule, generations)
            conway = time_soup(backend, generations=generations)
            yield speed_up(f"{label}: rate of {rule} ÷ Life's", other, conway, at_least=0.75)


def sparse(context: Context) -> Iterator[Reading]:
    """Small patterns on the unbounded plane, timed as whole processes."""
    terrakiln = context.terrakiln
    gun = ROOT / "assets/patterns/gun.rle"
    switch_engine = context.folder / "engine.rle"
    switch_engine.write_text(SWITCH_ENGINE)
    for title, file, generations in [
        ("acorn", ROOT / "assets/patterns/acorn.rle", 5206),
        ("Gosper's gun", gun, 10_000),
        ("a switch engine", switch_engine, 20_000),
        ("`LWSS-breeder.rle`", GOLLY / "Patterns/Life/Breeders/LWSS-breeder.rle", 4000),
    ]:
        step = f"--step=life steps={generations} edges=none"
        cpu = terrakiln.time_run("--backend=cpu", file, step)
        wgsl = terrakiln.time_run("--backend=gpu", file, step)
        golly = bgolly("QuickLife", generations, file)
        name = f"speed-up over QuickLife on {title}, {generations:,} generations"
        yield speed_up(f"CPU: {name}", cpu, golly, at_least=1)
        yield speed_up(f"WGSL: {name}", wgsl, golly)
    long_run = terrakiln.time_run("--backend=cpu", gun, "--step=life steps=65536 edges=none")
    hashlife = bgolly("HashLife", 65536, gun)
    yield speed_up("CPU: speed-up over HashLife on Gosper's gun, 65,536 generations", long_run, hashlife)


def families(context: Context) -> Iterator[Reading]:
    """Rules that are not Life-like, timed as whole processes."""
    terrakiln = context.terrakiln
    for family in FAMILIES:
        making = run_options("cpu", family.side, f"cells {family.soup}", f"life steps=0 rule={family.rule}")
        file = context.input_file(f"{family.rule.replace('/', '_')}.rle", *making)
        updates = family.side**2 * family.generations
        golly = bgolly(family.golly_algorithm, family.generations, file).with_updates(updates)
        for backend, label in BACKENDS.items():
            ours = terrakiln.time_run(f"--backend={backend}", file, f"--step=life steps={family.generations}")
            name = f"{label}: speed-up over `bgolly` on {family.title}, {family.side}², {family.generations:,} generations"
            yield speed_up(name, ours.with_updates(updates), golly, at_least=family.targets[backend])

    def time_larger_than_life(backend: str, radius: int) -> Timing:
        # Under this rule every cell cycles through three states, so no region can be skipped as settled.
        rule = f"R{radius},C3,M1,S0..0,B0..{(2 * radius + 1) ** 2},NM"
        timing = terrakiln.time_run(*run_options(backend, 2048, "cells", f"life steps=100 rule={rule}"))
        return timing.with_updates(2048**2 * 100)

    for backend, label in BACKENDS.items():
        wide = time_larger_than_life(backend, 100)
        narrow = time_larger_than_life(backend, 5)
        yield speed_up(f"{label}: rate of Larger than Life at range 100 ÷ at range 5, 2048²", wide, narrow, at_least=0.7)
