"""`hunch model import hf:...` against a stand-in for the hub on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

import pytest

TOKEN = "hf_S3cret"


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def answer(self, status, headers=(), body=b"", cut=False):
        self.send_response(status)
        for name, value in [("Content-Length", len(body)), *headers]:
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body[: len(body) // 2] if cut else body)

    def do_GET(self):
        hub, path = self.server.hub, unquote(self.path)
        hub.requests.append((self.server, self.command, path, self.headers["Authorization"]))
        name = path.partition("/resolve/main/")[2]
        if self.server is hub.store:
            self.answer(200, body=hub.files[path[1:]], cut=hub.cuts and hub.cuts.pop())
        elif hub.status:
            self.answer(hub.status)
        elif hub.private and self.headers["Authorization"] != f"Bearer {TOKEN}":
            self.answer(401)
        elif path.startswith("/old/name/"):
            self.answer(307, [("Location", self.path.replace("/old/name/", "/lab/nets/"))])
        elif path == "/api/models/lab/nets":
            siblings = [{"rfilename": file} for file in hub.files]
            self.answer(200, body=json.dumps({"sha": hub.commit, "siblings": siblings}).encode())
        elif path.startswith("/lab/nets/") and name in hub.files:
            place = f"{hub.url_of(hub.store)}/{self.path.partition('/resolve/main/')[2]}"
            self.answer(302, [("X-Repo-Commit", hub.commit), ("Location", place)])
        else:
            self.answer(404)

    do_HEAD = do_GET


class Hub:
    """As the real one does, it sends the client to another server for a file's bytes."""

    def __init__(self, home, weights):
        self.files = {"README.md": b"# Nets", "small net.pt": weights}
        self.commit, self.private, self.status = "a" * 40, False, None
        self.requests, self.cuts = [], []
        self.front, self.store = (ThreadingHTTPServer(("127.0.0.1", 0), Handler) for _ in "ab")
        for server in [self.front, self.store]:
            server.hub = self
            threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        self.env = {"HF_ENDPOINT": self.url_of(self.front), "HOME": str(home)}
        self.cache = home / ".cache/huggingface/hub/models--lab--nets"

    def url_of(self, server):
        return f"http://127.0.0.1:{server.server_port}"

    def downloads(self):
        return sum(server is self.store for server, *_ in self.requests)


@pytest.fixture
def weights(real_data):
    return real_data / "peers/maia3-shaped/mean.pt"


@pytest.fixture
def hub(tmp_path, weights):
    made = Hub(tmp_path, weights.read_bytes())
    yield made
    for server in [made.front, made.store]:
        server.shutdown()
        server.server_close()


@pytest.fixture
def fetch(hunch, hub, tmp_path):
    def run(address, status=0, **variables):
        flags = ["-o", tmp_path / "model.safetensors", "--overwrite"]
        done = hunch.run("model", "import", address, *flags, env=hub.env | variables, status=status)
        return done.stderr

    return run


@pytest.mark.parametrize(
    "address",
    ["hf:lab/nets", "hf:lab/nets/small net.pt", "hf://lab/nets/", "hf:old/name/small net.pt"],
)
def test_gives_the_model_of_the_file(hunch, fetch, weights, tmp_path, address):
    fetch(address)
    hunch.run("model", "import", weights, "-o", tmp_path / "local.safetensors")
    fetched, local = (
        hunch.json("model", "info", "--model", tmp_path / f"{name}.safetensors")["identity"]
        for name in ["model", "local"]
    )
    assert fetched == local


def test_downloads_once_for_each_version(hub, fetch, weights):
    hub.cuts = [True]
    fetch("hf:lab/nets")
    fetch("hf:lab/nets")
    assert hub.downloads() == 2, "the first broke off"
    assert (hub.cache / "refs/main").read_text() == hub.commit
    assert (hub.cache / f"snapshots/{hub.commit}/small net.pt").read_bytes() == weights.read_bytes()
    hub.commit = "b" * 40
    fetch("hf:lab/nets")
    assert hub.downloads() == 3
    assert (hub.cache / "refs/main").read_text() == hub.commit


def test_uses_what_the_hubs_own_client_cached(hub, fetch, weights):
    (hub.cache / "blobs").mkdir(parents=True)
    (hub.cache / "blobs/123").write_bytes(weights.read_bytes())
    (hub.cache / f"snapshots/{hub.commit}").mkdir(parents=True)
    (hub.cache / f"snapshots/{hub.commit}/small net.pt").symlink_to("../../blobs/123")
    fetch("hf:lab/nets")
    assert hub.downloads() == 0


def test_works_from_the_cache_without_the_hub(hub, fetch):
    assert "the cache has no lab/nets" in fetch("hf:lab/nets", status=1, HF_HUB_OFFLINE="1")
    fetch("hf:lab/nets")
    hub.requests.clear()
    fetch("hf:lab/nets", HF_HUB_OFFLINE="1")
    assert hub.requests == []
    hub.status = 503
    assert "the cache's copy is used" in fetch("hf:lab/nets")


@pytest.mark.parametrize("variable", ["HF_HOME", "HF_HUB_CACHE", "XDG_CACHE_HOME"])
def test_the_cache_can_be_moved(fetch, tmp_path, variable):
    fetch("hf:lab/nets", **{variable: str(tmp_path / "moved")})
    inside = {"HF_HOME": "hub", "HF_HUB_CACHE": "", "XDG_CACHE_HOME": "huggingface/hub"}[variable]
    assert (tmp_path / "moved" / inside / "models--lab--nets/refs/main").exists()
    assert not (tmp_path / ".cache").exists()


@pytest.mark.parametrize("stored", [False, True])
def test_the_token_goes_to_the_hub_alone(hub, fetch, tmp_path, stored):
    hub.private = True
    assert "Set HF_TOKEN" in fetch("hf:lab/nets", status=1)
    assert "wrong" not in fetch("hf:lab/nets", status=1, HF_TOKEN="hf_wrong")
    if stored:
        (tmp_path / ".cache/huggingface").mkdir(parents=True, exist_ok=True)
        (tmp_path / ".cache/huggingface/token").write_text(f"{TOKEN}\r\n")
    fetch("hf:lab/nets", **({} if stored else {"HF_TOKEN": TOKEN}))
    assert [token for server, *_, token in hub.requests if server is hub.store] == [None]


def test_refusals(hub, fetch):
    for address in ["hf:lab", "hf:lab/nets/../x.pt", "hf:/nets", "hf:lab/nets//etc/passwd"]:
        assert "hf:OWNER/NAME" in fetch(address, status=1)
    assert hub.requests == []
    assert "the hub has no lab/other" in fetch("hf:lab/other", status=1)
    assert "the hub has no b.pt in lab/nets" in fetch("hf:lab/nets/b.pt", status=1)
    assert "it is text" in fetch("hf:lab/nets/README.md", status=1)
    hub.files["b.pt"] = b""
    assert "b.pt, small net.pt. Name one" in fetch("hf:lab/nets", status=1)
    hub.commit = "../../../outside"
    assert "does not answer as the hub does" in fetch("hf:lab/nets/b.pt", status=1)
