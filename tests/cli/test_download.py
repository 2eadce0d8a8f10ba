"""`hunch data download` against a server on loopback that misbehaves."""

import gzip
import resource
import signal
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest

MONTH = "/standard/lichess_db_standard_rated_2026-07.pgn.zst"
NOON = 1_767_268_800  # 2026-01-01 12:00 UTC


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def log_message(self, *_):
        pass

    def answer(self, status, headers=(), body=b""):
        self.close_connection = True
        self.send_response(status)
        for name, value in dict([("Content-Length", len(body)), *headers]).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self):
        server, url = self.server, urlsplit(self.path)
        query = {name: values[0] for name, values in parse_qs(url.query).items()}
        server.requests.append((time.monotonic(), url.path, query, self.headers))
        fault = server.faults.pop(0) if server.faults else None
        body = server.files.get(url.path)
        if body is None or isinstance(fault, int):
            return self.answer(fault or 404, [("Retry-After", 1)] * (fault == 429))
        if fault == "redirect":
            return self.answer(302, [("Location", self.path)])
        status, headers = 200, [("ETag", "2" if fault == "changed" else "1")]
        if callable(body):
            body = body(query)
        elif self.headers["Range"] and fault != "no ranges":
            first, size = int(self.headers["Range"][6:-1]), len(body)
            status, body = 206, body[first:]
            headers.append(("Content-Range", f"bytes {first}-{size - 1}/{size}"))
        headers.append(("Content-Length", len(body)))
        self.answer(status, headers, body[: len(body) // 3] if fault in ["cut", "stall"] else body)
        if fault == "stall":
            server.stalled.set()
            server.closing.wait()
        return None


@pytest.fixture
def server(pgn):
    made = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    made.url = f"http://127.0.0.1:{made.server_port}"
    made.files = {MONTH: gzip.compress(pgn.read_bytes())}
    made.faults, made.requests = [], []
    made.stalled, made.closing = threading.Event(), threading.Event()
    threading.Thread(target=made.serve_forever, args=[0.02], daemon=True).start()
    yield made
    made.closing.set()
    made.shutdown()
    made.server_close()


@pytest.fixture
def download(server, tmp_path):
    return lambda *more: ["data", "download", "--url", server.url, "-o", tmp_path / "set", *more]


def shards(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.suffix != ".json"}


@pytest.mark.parametrize(
    "faults",
    [[], ["cut", "cut", 503, "cut"], ["cut", "no ranges"], ["stall"], [500, "redirect"], [429]],
)
def test_a_month_is_the_dataset_that_its_file_makes(hunch, server, download, pgn, tmp_path, faults):
    server.faults = list(faults)
    report = hunch.json(*download("2026-07", "--silence-seconds", 2, "--retries", 2))
    assert (report["games"], report["downloaded_bytes"]) == (150, len(server.files[MONTH]))
    hunch.run("data", "build", pgn, "-o", tmp_path / "built")
    assert shards(tmp_path / "set") == shards(tmp_path / "built")
    if faults[:1] == ["cut"]:
        assert server.requests[1][3]["Range"] == f"bytes={len(server.files[MONTH]) // 3}-"
    if faults == [429]:
        assert server.requests[1][0] - server.requests[0][0] >= 1


def test_it_stops_at_a_number_of_kept_games(hunch, server, download, pgn, tmp_path):
    server.files[MONTH] = pgn.read_bytes() * 100
    report = hunch.json(*download("2026-07", "--games", 20, "--min-elo", 1200))
    assert report["games"] == hunch.json("data", "info", tmp_path / "set")["games"] == 20
    assert report["downloaded_bytes"] < len(server.files[MONTH]) / 2 and report["skipped"]


def test_puzzles_and_evaluations(hunch, server, download):
    fen = "6k1/5ppp/8/8/8/8/8/R3K3"
    server.files["/lichess_db_puzzle.csv.zst"] = (
        f"PuzzleId,FEN,Moves,Rating,Themes\nx,{fen} b - - 0 1,g8h8 a1a8,600,mateIn1\n".encode()
    )
    server.files["/lichess_db_eval.jsonl.zst"] = (
        f'{{"fen":"{fen} w - -","evals":[{{"pvs":[{{"mate":1,"line":"a1a8"}}],"depth":9}}]}}'
    ).encode()
    for what in ["puzzles", "evals"]:
        assert hunch.json(*download(what, "--overwrite"))["labels"] == 1


def test_a_players_games_go_on_from_the_last_whole_one(hunch, server, download, games):
    def export(query):
        text = ""
        for number, game in enumerate(games):
            start = NOON - number // 2
            if 1000 * start <= int(query.get("until", 1000 * NOON)):
                when = time.strftime('[UTCDate "%Y.%m.%d"]\n[UTCTime "%T"]', time.gmtime(start))
                text += str(game).replace("\n", f"\n{when}\n", 1) + "\n\n\n"
        return text.encode()

    server.files["/api/games/user/Sam"] = export
    server.faults = ["cut", 502, "cut"]
    done = hunch.json(*download("--user", "Sam"), env={"LICHESS_TOKEN": "lip_secret"})
    assert (done["games"], done["skipped"]) == (150, {})
    _, _, query, headers = server.requests[-1]
    assert query["clocks"] == "true" and int(query["until"]) < 1000 * (NOON - 30)
    assert headers["Authorization"] == "Bearer lip_secret"


def test_the_address_may_come_from_the_environment(hunch, server, tmp_path):
    env = {"HUNCH_DATABASE_URL": server.url + "/", "LICHESS_TOKEN": "lip_secret"}
    assert hunch.json("data", "download", "2026-07", "-o", tmp_path / "set", env=env)["games"]
    assert server.requests[0][3]["Authorization"] is None


@pytest.mark.parametrize(
    ("what", "faults", "message"),
    [
        (["2031-01"], [], "no month 2031-01"),
        (["2026-13"], [], "not a month"),
        (["--user", "Nobody"], [], "has no player 'Nobody'"),
        (["--user", "a/../b"], [], "not a Lichess user name"),
        (["2026-07"], [429, 429], "limiting requests (429); try again in"),
        (["2026-07"], [500, 500], "status 500"),
        (["2026-07"], [403], "status 403"),
    ],
)
def test_a_failure_names_its_cause(hunch, server, download, tmp_path, what, faults, message):
    server.faults = faults
    assert message in hunch.error(*download(*what, "--retries", 1))
    assert not (tmp_path / "set").exists()


@pytest.mark.parametrize("faults", [["cut", 500, 500], ["cut", "changed"]])
def test_what_came_is_kept_but_replaces_nothing(hunch, server, download, tmp_path, faults):
    server.faults = list(faults)
    assert "are kept as a dataset" in hunch.error(*download("2026-07", "--retries", 1))
    assert 20 < hunch.json("data", "info", tmp_path / "set")["games"] < 60
    assert "--overwrite" in hunch.error(*download("2026-07"))
    hunch.run(*download("2026-07", "--overwrite"))
    server.faults = list(faults)
    assert "left as it was" in hunch.error(*download("2026-07", "--retries", 1, "--overwrite"))
    assert hunch.json("data", "info", tmp_path / "set")["games"] == 150


def test_ctrl_c_ends_a_stalled_download(hunch, server, download):
    server.faults = ["stall"]
    command = hunch.command(*download("2026-07", "--silence-seconds", 600))
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert server.stalled.wait(60)
        process.send_signal(signal.SIGINT)
        assert "interrupted" in process.communicate(timeout=60)[1] and process.returncode == 1


def test_a_disk_that_takes_no_more(hunch, download, tmp_path):
    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    done = subprocess.run(
        hunch.command(*download("2026-07")), preexec_fn=limit, capture_output=True, text=True
    )
    assert done.returncode == 1 and "cannot write" in done.stderr
    assert not (tmp_path / "set").exists()
