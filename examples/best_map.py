"""Searches thousands of seeds for the dungeon with the longest way out, on Dask.

    pip install distributed
    python examples/best_map.py --seeds 5000 best.tmx

It starts a cluster on this machine, unless --scheduler names one whose workers have terrakiln.
"""

import argparse
from collections import deque

import terrakiln
from distributed import Client

RECIPE = terrakiln.Recipe().dungeon(width=64, height=40, loops=3, locks=1)
# One dungeon is too little work to be worth a Dask task, so each task tries this many seeds.
SEEDS_PER_TASK = 100


def steps_to_exit(recipe: terrakiln.Recipe) -> int:
    """Builds the recipe's dungeon, and finds the length of its shortest walk by breadth-first search."""
    dungeon = recipe.run("cpu").dungeon
    assert dungeon is not None
    start = tuple(dungeon["start"])
    end = tuple(dungeon["exit"])
    steps = {start: 0}
    waiting = deque([start])
    while end not in steps:
        x, y = waiting.popleft()
        for next_x, next_y in [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)]:
            is_solid = dungeon["tiles"][next_y][next_x] == "#"
            if not is_solid and (next_x, next_y) not in steps:
                steps[next_x, next_y] = steps[x, y] + 1
                waiting.append((next_x, next_y))
    return steps[end]


def best_of(seeds: range, recipe: terrakiln.Recipe) -> tuple[int, int]:
    """Runs on a worker, and sends back just two numbers: the longest walk among these seeds, and its seed."""
    return max((steps_to_exit(recipe.replace(seed=seed)), seed) for seed in seeds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("output", help="where the best map is written")
    parser.add_argument("--seeds", type=int, default=5000)
    parser.add_argument("--scheduler", help="the address of a Dask scheduler")
    arguments = parser.parse_args()

    seeds = range(arguments.seeds)
    batches = [seeds[first : first + SEEDS_PER_TASK] for first in seeds[::SEEDS_PER_TASK]]
    with Client(arguments.scheduler) as client:  # type: ignore[no-untyped-call]
        score, seed = max(client.gather(client.map(best_of, batches, recipe=RECIPE)))
    print(f"seed {seed} is the best of {len(seeds)}: {score} steps from the start to the exit")
    # The seed gives the same map here as it did on the worker.
    RECIPE.replace(seed=seed).run("cpu").save(arguments.output)


if __name__ == "__main__":
    main()
