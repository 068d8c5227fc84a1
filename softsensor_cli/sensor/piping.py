"""From bytes coming in to lines going out, with no wait between a line and its answer."""

import codecs
import csv
import json
from collections.abc import Callable, Iterator
from io import BufferedIOBase
from pathlib import Path
from typing import IO

from softsensor_cli.data.export.lines import LineReader
from softsensor_cli.data.windows import batch_rows
from softsensor_cli.errors import UserError, many
from softsensor_cli.sensor.live import Live
from softsensor_cli.sensor.soft_sensor import SoftSensor
from softsensor_cli.sensor.state import read_state, write_state
from softsensor_cli.sensor.tables import USERS_TEXT, as_text

LONGEST_LINE = 1_000_000
UNUSED = {"rejected": "implausible", "too late": "sampled too long ago, or in a gap"}


def arriving_lines(source: BufferedIOBase, encoding: str, most: int) -> Iterator[list[str]]:
    """The whole lines that have come so far. One past the length limit is cut, and so becomes a bad line."""
    try:
        decoder, rest = codecs.getincrementaldecoder(encoding)(errors="replace"), ""
    except LookupError:
        raise UserError(f"data.encoding={encoding} is no known encoding. Try utf-8, cp1252 or gbk.") from None
    while chunk := source.read1(2**16):
        *lines, rest = (rest + decoder.decode(chunk)).split("\n")
        rest = rest[:LONGEST_LINE]
        for first in range(0, len(lines), most):
            yield lines[first : first + most]
    yield [rest + decoder.decode(b"", final=True)]


def run_stream(
    sensor: SoftSensor,
    source: BufferedIOBase,
    sink: IO[str],
    state_file: Path | None = None,
    tell: Callable[[str], None] = lambda text: None,
) -> Live:
    """Answer each line in the stream's own form. The state is saved before an answer goes out.

    `tell` hears of results that are not used.
    """
    state = read_state(state_file, sensor) if state_file else None
    live = Live(sensor, state)
    reader = LineReader(sensor.tags, sensor.target, live.options, resumed=state is not None)
    writer, started = csv.writer(sink, lineterminator="\n"), False
    texts = [name for name in USERS_TEXT if name in live.blank]
    encoding, most = live.options.encoding or "utf-8-sig", batch_rows(sensor.window, len(sensor.tags))
    for lines in arriving_lines(source, encoding, most):
        before = dict(live.stream.counts)
        outputs = live.feed(reader.read(lines))
        for kind, why in UNUSED.items():
            if count := live.stream.counts[kind] - before[kind]:
                tell(f"{many(count, 'result')} not used by {live.state['last']['time']}: {why}")
        if state_file and outputs:
            write_state(state_file, sensor, live.state)
        if reader.is_json:
            sink.write("".join(f"{json.dumps(output)}\n" for output in outputs))
        elif reader.header:
            if not started:
                started = bool(writer.writerow(live.blank))
            writer.writerows(
                (output | {name: as_text(output[name] or "") for name in texts}).values() for output in outputs
            )
        sink.flush()
    reader.finish()
    return live
