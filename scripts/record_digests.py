"""Adds a run to `assets/digests.json` for each op and each example that has none. It changes no recorded run.

The file maps the arguments of a `terrakiln run` to the digests of its layers and fields. The tests and
`terrakiln check` repeat each run, so a recorded result cannot change unnoticed. `scripts/regenerate` calls this
with the path of the command.
"""

import json
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parent.parent
DIGESTS = ROOT / "assets/digests.json"
# A new op is run with its defaults on noise. The size is odd, so that rows end part of the way through a word.
START = "--size 131x70 --seed 1 --step noise"


def output_of(command: str, arguments: str) -> Any:
    """The JSON that the command prints. If it fails, its message is shown and this program ends."""
    done = subprocess.run([command, *shlex.split(arguments), "--json"], cwd=ROOT, capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(f"{done.stderr}`terrakiln {arguments}` failed: add a run that works to {DIGESTS.name}, with {{}} as its digests")
    return json.loads(done.stdout)


def digests_in(summary: dict[str, Any]) -> dict[str, Any]:
    """The digest of each layer in a run's summary, and those of its named fields."""
    digests = {name: part["digest"] for name, part in summary.items() if isinstance(part, dict) and "digest" in part}
    if summary.get("fields"):
        digests["fields"] = digests_in(summary["fields"])
    return digests


def ops_in(arguments: str) -> set[str]:
    """The names of the ops in a run's `--step` arguments."""
    words = shlex.split(arguments)
    return {step.split()[0] for flag, step in zip(words, words[1:]) if flag == "--step"}


def main(command: str) -> None:
    recorded: dict[str, dict[str, Any]] = json.loads(DIGESTS.read_text())
    covered = {op for arguments in recorded for op in ops_in(arguments)}
    for op in output_of(command, "ops")["ops"]:
        if op["name"] not in covered:
            recorded[f"{START} --step {op['name']}"] = {}
    for example in sorted((ROOT / "assets/recipes").glob("*.toml")):
        recorded.setdefault(example.stem, {})

    missing = [arguments for arguments, digests in recorded.items() if not digests]
    # The command embeds the file, so rewriting it needlessly would cause a build.
    if not missing:
        return
    for arguments in missing:
        recorded[arguments] = digests_in(output_of(command, f"run {arguments} --backend cpu"))
        print(f"recorded {arguments}")
    lines = [f"  {json.dumps(arguments)}: {json.dumps(digests)}" for arguments, digests in recorded.items()]
    DIGESTS.write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main(sys.argv[1])
