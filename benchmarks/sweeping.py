"""A sweep of a few minutes on two cores, in parallel against one job after another."""

import tempfile

from benchmarks import COMMAND
from benchmarks.harness import Row, in_turns, program

SWEEP = (
    "-m",
    "model=ssddfnn,hnn,gscopls",
    "data=debutanizer_sim",
    "labels.fraction=0.1,0.4",
    "seed=range(6)",
    "rerun=true",
)


def measure() -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        works = (
            program(COMMAND, "train", *SWEEP, *more, cwd=folder) for more in ([], ["sweep=parallel", "sweep.workers=2"])
        )
        return [Row("`sweep=parallel`, 36 jobs", "the same sweep, serial", *in_turns(*works, turns=1), 1.6)]
