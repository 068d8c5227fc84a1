"""Every speed figure beside its peer: `python -m benchmarks [PART ...]`. A ratio above 1 means that ours is faster."""

import importlib
import subprocess
import sys

PARTS = ("training", "mic", "cotrain", "streaming", "reading", "commands", "sweeping")


def seconds(time: float) -> str:
    size, unit = next(pair for pair in ((1, "s"), (1e-3, "ms"), (1e-6, "µs")) if time >= pair[0])
    return f"{time / size:.3g} {unit}"


def main(parts: list[str]) -> None:
    print("| work | peer | peer takes | ours takes | ratio | target | |\n| --- | --- | --: | --: | --: | --: | --- |")
    for part in parts or PARTS:
        for work, peer, peer_s, our_s, target in importlib.import_module(f"benchmarks.{part}").measure():
            ratio = peer_s / our_s
            figures = [seconds(peer_s), seconds(our_s), f"{ratio:.3g}", f"{target:.3g}"]
            print(f"| {' | '.join([work, peer, *figures, 'met' if ratio >= target else 'missed'])} |", flush=True)
    if not parts:
        subprocess.run([sys.executable, "-m", "benchmarks.scaling", "year", "ssddfnn"], check=True)


if __name__ == "__main__":
    main(sys.argv[1:])
