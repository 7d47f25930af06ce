"""Prints what each kernel would cost on a graphics card, and checks the targets that need no card.

`scripts/kernel-costs` gives this a line of JSON for each case of the benchmark, as `benches/amd_compiler` describes. The
exit status is 1 if a kernel spills or Life misses a target. The columns are:

    dispatches    the number of times that the kernel runs in the case
    invocations   the threads of its largest dispatch
    instructions  the length of its machine code
    vector        those of the instructions that every thread runs for itself: arithmetic, and reads and writes
    registers     the vector registers of each thread
    spills        the registers that did not fit, and the bytes of arrays that were put in memory
    shared        the bytes of workgroup memory
    MB            the megabytes that it reads and writes in all, counting each bound byte once a dispatch
"""

import json
import re
import sys
from typing import Any

Json = dict[str, Any]

# The card for which bounds are estimated. It has the chip, Navi 21, for which the kernels are compiled.
CARD = "Radeon RX 6900 XT"
# 80 compute units of 64 lanes, at the boost clock of 2.25 GHz, each take one instruction in a cycle.
INSTRUCTIONS_PER_SECOND = 80 * 64 * 2.25e9
BYTES_PER_SECOND = 512e9
# These two are assumed, as typical of desktop drivers: a dispatch with its barrier, and a wait for the host.
DISPATCH_SECONDS = 3e-6
WAIT_SECONDS = 50e-6

# The most vector instructions that Life and islands may take for a word of 32 cells and a generation.
MAX_LIFE_INSTRUCTIONS = 30
# The cases and the side of the grid for which that holds.
LIFE_TARGET_CASES = ("life", "islands")
LIFE_TARGET_SIDE = 4096

VECTOR_INSTRUCTION = re.compile(r"\s*(v|ds|buffer|global|scratch)_")
COLUMNS = ("dispatches", "invocations", "instructions", "vector", "registers", "spills", "shared", "MB")


def count_vector(lines: list[str]) -> int:
    return sum(1 for line in lines if VECTOR_INSTRUCTION.match(line))


def only_loop(lines: list[str]) -> list[str]:
    """The lines of machine code that has exactly one loop, from the loop's label to the jump back."""
    labels = {line.removesuffix(":"): index for index, line in enumerate(lines) if line.startswith("BB")}
    jumps = [(re.search(r"branch\w* (BB\d+)", line), index) for index, line in enumerate(lines)]
    (loop,) = [lines[labels[jump[1]] : index] for jump, index in jumps if jump and labels[jump[1]] < index]
    return loop


def spills(kernel: Json) -> int:
    return sum(kernel["statistics"][name] for name in ("Spilled VGPRs", "Spilled SGPRs", "Scratch size"))


def bytes_moved(kernel: Json) -> int:
    return sum(kernel["bytes"][binding] for binding in kernel["reads"] + kernel["writes"])


def life_instructions(case: Json, kernel: Json) -> float:
    """The vector instructions that Life's kernel runs for each word that it keeps and each generation.

    Every thread counts, those of the halo too. The kernel's one loop turns once for each generation.
    """
    lines = kernel["assembly"].splitlines()
    in_loop = count_vector(only_loop(lines))
    width, height = case["size"]
    generations_per_dispatch = case["amount"] / (width * height) / kernel["dispatches"]
    per_invocation = count_vector(lines) - in_loop + in_loop * generations_per_dispatch
    return float(per_invocation * kernel["invocations"] / (case["amount"] / 32))


def print_kernel(kernel: Json) -> None:
    statistics = kernel["statistics"]
    figures = (
        kernel["dispatches"],
        kernel["widest"] or "indirect",
        statistics["Instructions"],
        count_vector(kernel["assembly"].splitlines()),
        statistics["VGPRs"],
        spills(kernel),
        statistics["LDS size"],
        f"{bytes_moved(kernel) / 1e6:.1f}",
    )
    name = f"{kernel['shader']}: {kernel['entry']}"
    print(f"  {name:38}" + "".join(f"{figure:>13}" for figure in figures))


def print_case(case: Json) -> list[str]:
    """Prints a case's table and its bounds, and returns the targets that it misses."""
    kernels = case["kernels"]
    width, height = case["size"]
    dispatches = sum(kernel["dispatches"] for kernel in kernels)
    print(f"{case['case']} at {width}x{height}: {dispatches} dispatches, {case['waits']} waits for the host")
    print(" " * 40 + "".join(f"{column:>13}" for column in COLUMNS))
    misses = []
    for kernel in kernels:
        print_kernel(kernel)
        if spills(kernel):
            misses.append(f"{kernel['shader']}: {kernel['entry']} spills")

    memory = sum(map(bytes_moved, kernels)) / BYTES_PER_SECOND
    overhead = dispatches * DISPATCH_SECONDS + case["waits"] * WAIT_SECONDS
    print(f"  estimate for a {CARD}: {memory * 1e3:.3g} ms of memory traffic, {overhead * 1e3:.3g} ms of dispatches and waits")
    # A case that also runs in tiles does not say how many of its updates were Life's kernel's.
    life = [kernel for kernel in kernels if kernel["entry"] == "patches"]
    if len(life) == 1 and not any(kernel["shader"] == "automata/circuit" for kernel in kernels):
        count = life_instructions(case, life[0])
        rate = 32 * INSTRUCTIONS_PER_SECOND / count
        print(f"  {count:.1f} vector instructions for a word and generation, which allow {rate / 1e12:.1f}e12 updates a second")
        if case["case"] in LIFE_TARGET_CASES and width == height == LIFE_TARGET_SIDE and count > MAX_LIFE_INSTRUCTIONS:
            misses.append(f"{case['case']} takes more than {MAX_LIFE_INSTRUCTIONS} instructions")
    print()
    return misses


def main() -> None:
    misses = {miss for line in sys.stdin for miss in print_case(json.loads(line))}
    if misses:
        sys.exit("missed: " + "; ".join(sorted(misses)))


if __name__ == "__main__":
    main()
