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
# One map is too little work for a task.
SEEDS_A_TASK = 100


def steps_to_exit(recipe: terrakiln.Recipe) -> int:
    dungeon = recipe.run("cpu").dungeon
    assert dungeon is not None
    start, end = tuple(dungeon["start"]), tuple(dungeon["exit"])
    steps = {start: 0}
    waiting = deque([start])
    while end not in steps:
        x, y = here = waiting.popleft()
        for there in (x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1):
            if there not in steps and dungeon["tiles"][there[1]][there[0]] != "#":
                steps[there] = steps[here] + 1
                waiting.append(there)
    return steps[end]


def best_of(seeds: range, recipe: terrakiln.Recipe) -> tuple[int, int]:
    """The best score and its seed. Only those two numbers travel back."""
    return max((steps_to_exit(recipe.replace(seed=seed)), seed) for seed in seeds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("output", help="where the best map is written")
    parser.add_argument("--seeds", type=int, default=5000)
    parser.add_argument("--scheduler", help="the address of a Dask scheduler")
    arguments = parser.parse_args()

    seeds = range(arguments.seeds)
    batches = [seeds[first : first + SEEDS_A_TASK] for first in seeds[::SEEDS_A_TASK]]
    with Client(arguments.scheduler) as client:  # type: ignore[no-untyped-call]
        score, seed = max(client.gather(client.map(best_of, batches, recipe=RECIPE)))
    print(f"seed {seed} is the best of {len(seeds)}: {score} steps from the start to the exit")
    # The seed gives the same map here as it did on the worker.
    RECIPE.replace(seed=seed).run("cpu").save(arguments.output)


if __name__ == "__main__":
    main()
