"""Write the example files from the debutanizer simulator: `python data/example/make.py`."""

from pathlib import Path

import numpy as np
import pandas as pd

from softsensor_cli.data.simulators.debutanizer import debutanizer_sim

ROWS_A_DAY = 240
HISTORY, NEW = 12 * ROWS_A_DAY, 2 * ROWS_A_DAY
STAMP = "%Y-%m-%d %H:%M"


def write(folder: Path) -> None:
    data = debutanizer_sim(rows=HISTORY + NEW, seed=1)
    times = pd.DatetimeIndex(data.times, name="Timestamp")
    rng = np.random.default_rng(1)

    names = [f"{tag.split()[0]}.PV" for tag in data.tags]
    tags = pd.DataFrame(data.values, times, names).map("{:.2f}".format)
    tags.iloc[410:416, 2] = "Bad Input"
    tags.iloc[1290:1293] = "I/O Timeout"
    tags.iloc[[2210, 2211, HISTORY + 150], 5] = "Comm Fail"
    history = tags[:HISTORY].drop(times[1722:1727])  # the historian was down
    history.to_csv(folder / "tags.csv", date_format=STAMP, lineterminator="\n")
    tags[HISTORY:].to_csv(folder / "new_tags.csv", date_format=STAMP, lineterminator="\n")

    hourly = np.arange(0, len(data), 10)
    rows = hourly[rng.random(len(hourly)) > 0.04]  # some rounds are missed
    sampled = times[rows] + pd.to_timedelta(rng.integers(0, 3, len(rows)), "min")
    lab = pd.DataFrame(
        {
            "Sample": [f"S-{4000 + number}" for number in range(len(rows))],
            "Sampled": sampled,
            "Reported": sampled + pd.to_timedelta(rng.integers(35, 80, len(rows)), "min"),
            data.target: data.results.value[rows].round(2),
        }
    )
    for name, part in (("lab.csv", lab[rows < HISTORY]), ("new_lab.csv", lab[rows >= HISTORY])):
        part.to_csv(folder / name, index=False, date_format=STAMP, lineterminator="\n")


if __name__ == "__main__":
    write(Path(__file__).parent)
