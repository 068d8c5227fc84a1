"""Self-contained HTML pages. Escaping is on, so users' text stays text."""

import base64
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from softsensor_cli.paths import write_text


def write_page(path: Path, template: str, **values: Any) -> None:
    """Templates extend `page.html`, and show PNG bytes with the `inline` filter."""
    environment = Environment(loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined)
    environment.filters["inline"] = lambda image: f"data:image/png;base64,{base64.b64encode(image).decode()}"
    write_text(path, environment.get_template(template).render(values))
