import hashlib
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from socket import create_server

import pytest

from softsensor_cli.data import registry
from softsensor_cli.data.registry import DATASETS, fetch, locate, origins
from softsensor_cli.errors import UserError

FILE, CONTENT = "plant/rows.txt", b"1 2 3\n"


def put(folder, content=CONTENT):
    (folder / FILE).parent.mkdir(parents=True, exist_ok=True)
    (folder / FILE).write_bytes(content)
    return folder / FILE


@pytest.fixture
def publish(tmp_path, monkeypatch):
    """An empty clone, cache and working folder, with one data set whose address is a port on loopback."""
    for folder in ("clone/data", "work", "served"):
        (tmp_path / folder).mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.delenv("SOFTSENSOR_DATA", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(registry, "DATASETS", {"plant": (FILE,)})
    monkeypatch.setattr(registry, "shipped", lambda folder: tmp_path / "clone" / folder)
    monkeypatch.setattr("pooch.os_cache", lambda name: tmp_path / "cache")

    def at(port):
        address = f"http://127.0.0.1:{port}/{FILE}"
        line = f"{FILE}\t{hashlib.sha256(CONTENT).hexdigest()}\t{address}"
        (tmp_path / "clone/data/registry.tsv").write_text(f"file\tsha256\taddress\n{line}\n")
        return address

    return at


@pytest.fixture
def served(tmp_path, publish):
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "served")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        publish(server.server_port)
        yield tmp_path / "served"
        server.shutdown()


def test_every_file_has_an_origin_and_every_origin_a_data_set():
    assert set(origins()) == {file for files in DATASETS.values() for file in files}


def test_downloads_once_into_the_cache(tmp_path, served):
    original = put(served)
    assert locate("plant") == [tmp_path / "cache" / FILE]
    original.unlink()
    assert locate("plant")[0].read_bytes() == CONTENT


def test_search_order(tmp_path, served, monkeypatch):
    monkeypatch.setenv("SOFTSENSOR_DATA", str(tmp_path / "own"))
    for folder in ("cache", "clone/data/raw", "work/data/raw", "own"):
        nearest = put(tmp_path / folder)
        assert locate("plant") == [nearest]


def test_a_changed_local_file_is_refused_and_kept(tmp_path, served):
    put(served)
    changed = put(tmp_path / "work/data/raw", b"other")
    with pytest.raises(UserError, match="is not the published file"):
        locate("plant")
    assert changed.read_bytes() == b"other"


@pytest.mark.parametrize(("content", "reason"), [(b"other", "wrong checksum"), (None, "answered 404")])
def test_a_bad_download_leaves_nothing(tmp_path, served, content, reason):
    if content:
        put(served, content)
    with pytest.raises(UserError, match=reason):
        locate("plant")
    assert not list((tmp_path / "cache").glob("*/*"))


def test_a_silent_server_gives_the_file_its_address_its_place_and_the_way_out(tmp_path, publish, monkeypatch):
    monkeypatch.setattr(registry, "TIMEOUTS_S", (0.1, 0.1))
    with create_server(("127.0.0.1", 0)) as silent, pytest.raises(UserError) as error:
        address = publish(silent.getsockname()[1])
        locate("plant")
    for part in (address, str(tmp_path / "cache" / FILE), "data=debutanizer_sim"):
        assert part in str(error.value)


@pytest.mark.parametrize(("run_in", "home"), [("clone", "clone/data/raw"), ("work", "cache")])
def test_fetch_fills_or_repairs_the_clone_or_else_the_cache(tmp_path, served, monkeypatch, run_in, home):
    monkeypatch.chdir(tmp_path / run_in)
    put(served)
    damaged = put(tmp_path / home, b"damaged")
    assert fetch([]) == [damaged]
    assert damaged.read_bytes() == CONTENT


def test_fetch_from_a_folder_verifies_and_never_downloads(tmp_path, served):
    put(served)
    source = tmp_path / "stick"
    with pytest.raises(UserError, match="not a folder"):
        fetch(["plant"], source)
    source.mkdir()
    with pytest.raises(UserError, match=f"has no {FILE}"):
        fetch(["plant"], source)
    put(source, b"other")
    with pytest.raises(UserError, match="is not the published file"):
        fetch(["plant"], source)
    put(source)
    assert fetch(["plant"], source)[0].read_bytes() == CONTENT


def test_an_unknown_name_gets_a_hint(served):
    with pytest.raises(UserError, match='Did you mean "plant"'):
        fetch(["plnt"])
