import contextlib
import io
import json
import random
import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import chess
import chess.pgn
import pytest

from conftest import script
from serving import exporting, serving, until

SHORT_GAME = {"pgn": "1. e4 e5 2. Nf3 *"}


@pytest.fixture(scope="module")
def server(hunch):
    with serving(hunch, "--max-body", 100_000, "--max-plies", 200) as running:
        yield running


def begin(server, path, body):
    """Sends all of a request but its last byte. Gives a function that finishes it."""
    data = json.dumps(body).encode()
    connection = server.connect()
    connection.request("POST", f"/api/v1/{path}", data[:-1], {"Content-Length": len(data)})

    def finish():
        connection.send(data[-1:])
        response = connection.getresponse()
        assert response.status == 200
        return json.loads(response.read())

    return finish


def test_predict_takes_and_gives_what_a_batch_line_does(hunch, server):
    requests = [
        {},
        {"id": [1], "moves": ["e4", "e7e5"], "elo": 1200, "time_control": "180+2", "clock": 0},
        {"moves": "f3 e5 g4 Qh4"},
        {"moves": ["d4"], "elo": [900, 2100]},
        {"id": 5, "moves": ["e5"]},
        {"elo": []},
    ]
    lines = hunch.run("predict", "--batch", stdin="\n".join(map(json.dumps, requests))).stdout
    expected = [json.loads(line) for line in lines.splitlines()]
    assert ["error" in answer for answer in expected] == [False] * 4 + [True] * 2
    for request, answer in zip(requests, expected, strict=True):
        assert server.ask("predict", request, 400 if "error" in answer else 200) == answer
    assert server.ask("predict", requests) == expected


def test_answers_name_their_model_and_spread_over_ratings(hunch, server):
    request = {"moves": ["e4", "c5"], "time_control": "300+0", "clock": 290}
    answer = server.ask("predict", {**request, "elo": [900, 2100]})
    for elo, part in zip([900, 2100], answer["by_elo"], strict=True):
        assert part["elo"] == elo
        assert part["moves"] == server.ask("predict", {**request, "elo": elo})["moves"]
    move = answer["by_elo"][0]["moves"][0]
    times = move["think_quantiles"]
    assert 0 < times["p10"] < times["p50"] == move["think_seconds"] < times["p90"] < 290
    for model in server.ask("models")["models"]:
        policy = hunch.json("model", "info", "--model", model["name"])["move_policy"]
        assert model["move_policy"] == policy["summary"]
        named = server.ask("predict", {"model": model["name"], "top": 2})
        assert (named["model_name"], named["model_hash"]) == (model["name"], model["hash"])
        assert named["model"] == hunch.json("predict", "--model", model["name"])["model"]
        assert len(named["moves"]) == 2


def test_concurrent_requests_share_batches_and_get_their_own_answers(hunch):
    with serving(hunch, "--threads", 1) as server, ThreadPoolExecutor(24) as pool:
        requests = [{"id": n, "elo": 600 + 40 * n, "top": 3} for n in range(48)]
        alone = [server.ask("predict", request) for request in requests]
        assert server.ask("health")["batches"] == 48

        def shared_a_batch():
            assert list(pool.map(lambda request: server.ask("predict", request), requests)) == alone
            health = server.ask("health")
            return health["batches"] < health["predictions"]

        until(shared_a_batch)


def test_move_samples_as_the_player_does(server):
    request = {"moves": ["e4"], "elo": 1300, "time_control": "180+0", "clock": 5}
    answers = [server.ask("move", {**request, "seed": seed}) for seed in range(20)]
    assert answers[3] == server.ask("move", {**request, "seed": 3})
    assert len({answer["move"]["uci"] for answer in answers}) > 1
    assert all(0 < answer["wait_seconds"] < 2 and not answer["resigns"] for answer in answers)
    likeliest = max(server.ask("predict", request)["moves"], key=lambda move: move["p_play"])
    assert server.ask("move", {**request, "temperature": 0})["move"] == likeliest
    assert "checkmate" in server.refusal("move", {"moves": "f3 e5 g4 Qh4"})


@pytest.mark.parametrize("allowed", [False, True])
def test_it_runs_out_of_time_only_if_allowed(server, allowed):
    request = {"moves": "e4 e5", "elo": 1000, "time_control": "60+0", "clock": 0.5}
    request |= {"loses_on_time": True} if allowed else {}
    answers = [server.ask("move", {**request, "seed": seed}) for seed in range(20)]
    assert {answer["runs_out_of_time"] for answer in answers} == {False, allowed}
    assert all(answer["runs_out_of_time"] == (answer["wait_seconds"] >= 0.5) for answer in answers)


def test_it_resigns_and_takes_a_draw_when_lost(server):
    lost = {"fen": "4k3/pppp4/8/8/8/8/PPPP4/RQ2K2R w - - 0 30", "moves": "a3 a6 b3", "elo": 2200}
    assert any(server.ask("move", {**lost, "seed": seed})["resigns"] for seed in range(30))
    assert server.ask("draw", {**lost, "asked": "black"}) == {"accepts": True}
    assert server.ask("draw", {**lost, "asked": "white", "id": 7}) == {"accepts": False, "id": 7}


def test_the_rules_agree_with_python_chess(server, games):
    for game in games[:10]:
        board = game.end().board()
        answer = server.ask("position", {"moves": [move.uci() for move in board.move_stack]})
        assert answer["fen"] == answer["moves"][-1]["fen"] == board.fen()
        assert {step["san"] for step in answer["legal"]} == set(map(board.san, board.legal_moves))
    rng = random.Random(1)
    results = set()
    for _ in range(300):
        board = chess.Board("k7/8/8/8/8/8/8/7K w - - 0 1")
        for square in rng.sample(range(16, 48), 3):
            if letter := rng.choice(["", "", "", *"nbnbNBNBPRQp"]):
                board.set_piece_at(square, chess.Piece.from_symbol(letter))
        if board.is_valid():
            result = server.ask("position", {"fen": board.fen()})["result_of_flag"]
            assert result == ("1/2-1/2" if board.has_insufficient_material(chess.BLACK) else "0-1")
            results.add(result)
    assert len(results) == 2


def test_pgn_keeps_clocks_and_tags(server):
    sheet = {"moves": ["e4", "e5"], "clocks": [179.5, None], "result": "1-0"}
    text = server.ask("pgn", {**sheet, "tags": {"White": "A\nB"}})["pgn"]
    game = chess.pgn.read_game(io.StringIO(text))
    assert (game.headers["White"], game.headers["Result"]) == ("A B", "1-0")
    assert [node.clock() for node in game.mainline()] == [179.5, None]
    assert "tag" in server.refusal("pgn", {"tags": {'x"]': "y"}})
    assert "written from the game" in server.refusal("pgn", {"tags": {"fen": "x"}})


@pytest.mark.parametrize(
    ("path", "body", "status", "reason"),
    [
        ("predict", "{", 400, "not valid JSON"),
        ("predict", "", 400, "not valid JSON"),
        ("predict", "[" * 5000, 400, "nested"),
        ("predict", "7", 400, "JSON object"),
        ("predict", {"eol": 1}, 400, "unknown key"),
        ("predict", {"elo": [1500, "x"]}, 400, "elo"),
        ("predict", [{}] * 20_000, 400, "keys and objects"),
        ("predict", [{}] * 513, 400, "at most 512"),
        ("predict", [{"elo": [1500] * 32}] * 17, 400, "at most 512"),
        ("predict", {"moves": "Nf3 Nf6 Ng1 Ng8 " * 51}, 400, "200 plies"),
        ("review", {"pgn": "Nf3 Nf6 Ng1 Ng8 " * 51}, 400, "200 plies"),
        ("review", {"pgn": "1. e4 *\n\n" * 51}, 400, "at most 50"),
        ("review", {"pgn": "1. e4 e4 *"}, 400, "line 1"),
        ("review", {**SHORT_GAME, "judge": "engine"}, 400, "Stockfish"),
        ("review", {}, 400, "needs pgn"),
        ("predict", " " * 100_001, 413, "100,000 bytes"),
        ("predict", " " * 5_000_000, 413, "100,000 bytes"),
        ("predict", None, 405, "POST"),
        ("models", {}, 405, "GET"),
        ("nothing", None, 404, "openapi.json"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_requests_get_a_reason(server, path, body, status, reason):
    assert reason in server.refusal(path, body, status)
    assert server.ask("health")["queued"] == 0


def test_a_chunked_body_is_limited_too(server):
    assert "bytes" in server.refusal("predict", iter([b" " * 60_000, b" " * 40_001]), 413)
    assert server.ask("predict", iter([b"{", b"}"]))["moves"]


def test_no_request_names_a_file(hunch, tmp_path, pgn):
    path = tmp_path / "mine.safetensors"
    path.write_bytes((Path(__file__).parents[2] / "models/human.safetensors").read_bytes())
    with serving(hunch, "--model", path) as server:
        assert [model["name"] for model in server.ask("models")["models"]] == [
            "mine",
            "human",
            "strong",
        ]
        assert server.ask("predict", {})["model"].startswith("mine (")
        assert "unknown model" in server.refusal("predict", {"model": str(path)})
        assert "no game" in server.refusal("review", {"pgn": str(pgn)})
        assert server.send(str(pgn)).status == 404


def test_host_and_origin_are_checked(hunch, server):
    site = "https://app.example"
    assert "--allow-host" in server.refusal("/", None, 403, headers={"Host": "chess.example"})
    assert server.refusal("health", None, 403, headers={"Host": "127.0.0.1.chess.example"})
    assert "--allow-origin" in server.refusal("predict", {}, 403, headers={"Origin": site})
    assert server.refusal("predict", {}, 403, headers={"Origin": "null"})
    assert server.ask("predict", {}, headers={"Origin": server.url})["moves"]
    assert server.ask("health", headers={"Host": f"localhost:{server.port}"})
    with serving(hunch, "--allow-host", "chess.example", "--allow-origin", site) as allowing:
        headers = {"Host": "chess.example:80", "Origin": site}
        for method, body, status in [("OPTIONS", None, 204), ("POST", {}, 200), ("POST", "{", 400)]:
            response = allowing.send("predict", body, headers, method)
            assert response.status == status
            assert response.getheader("Access-Control-Allow-Origin") == site
        assert allowing.refusal("predict", {}, 403, headers={"Origin": site + ".example"})
    assert "--allow-origin" in hunch.error("serve", "--port", 0, "--allow-origin", "app.example")


def test_a_token_can_be_required(hunch, tmp_path):
    file = tmp_path / "token"
    file.write_text("sesame\n")
    with serving(hunch, "--token-file", file) as server:
        for given in ["", "Bearer", "Bearer sesam", "Bearer sesamesesame", "Basic sesame"]:
            assert "token" in server.refusal("predict", {}, 401, headers={"Authorization": given})
        assert server.refusal("models", None, 401)
        assert server.ask("predict", {}, headers={"Authorization": "Bearer sesame"})["moves"]
        assert server.ask("health")["status"] == "ok"
    file.write_text("\n")
    assert "no token" in hunch.error("serve", "--port", 0, "--token-file", file)


def test_a_full_queue_says_so_and_recovers(hunch):
    with serving(hunch, "--max-queue", 2) as server:
        waiting = [begin(server, "predict", {}) for _ in range(2)]
        until(lambda: server.ask("health")["queued"] == 2)
        assert "queue" in server.refusal("predict", {}, 429)
        assert server.send("move", {}).getheader("Retry-After") == "1"
        assert all(finish()["moves"] for finish in waiting)
        assert server.ask("predict", {})["moves"]


def test_a_review_holds_up_no_move_and_sigterm_lets_it_finish(hunch, tmp_path):
    # An engine that hears of a search only once the gate is open.
    gate, engine = tmp_path / "gate", tmp_path / "engine"
    engine.write_text(
        f"#!/bin/sh\nwhile read -r line; do\n"
        f"  case $line in go*) : >'{gate}.reached'; read -r _ <'{gate}' || "
        f"until read -r _ <'{gate}'; do /bin/sleep 0.05; done;; esac\n"
        f'  echo "$line"\ndone | {script("fake_engine.py")}\n'
    )
    engine.chmod(0o755)
    gate.write_text("")
    flags = ["--engine", engine, "--threads", 1, "--max-reviews", 1]
    with (
        ThreadPoolExecutor() as pool,
        serving(hunch, *flags, env={"FAKE_LOG": str(tmp_path / "log")}) as server,
    ):
        try:
            review = pool.submit(server.ask, "review", SHORT_GAME)
            until(Path(f"{gate}.reached").exists)
            assert server.ask("move", {})["move"]
            assert "reviews" in server.refusal("review", SHORT_GAME, 429)
            server.process.send_signal(signal.SIGTERM)
            until(server.refuses_connections)
            assert not review.done()
        finally:
            gate.write_text("open\n")
        assert len(review.result()["games"][0]["moves"]) == 3
        assert server.process.wait(60) == 0


def test_sigterm_ends_a_connection_that_is_never_idle(hunch):
    with serving(hunch) as server:
        connection = server.connect()
        connection.request("POST", "/api/v1/predict", b"{", {"Content-Length": 2})
        until(lambda: server.ask("health")["queued"] == 1)
        server.process.send_signal(signal.SIGTERM)
        until(server.refuses_connections)
        connection.send(b"}")
        response = connection.getresponse()
        assert json.loads(response.read())["moves"] and response.will_close
        assert server.process.wait(60) == 0


def test_it_listens_on_loopback_and_a_port_in_use_is_an_error(hunch, server):
    listening = [
        fields[1]
        for fields in map(str.split, Path("/proc/net/tcp").read_text().splitlines())
        if fields[3] == "0A" and fields[1].endswith(f":{server.port:04X}")
    ]
    assert listening == [f"0100007F:{server.port:04X}"]
    assert f"port {server.port} is already in use" in hunch.error("serve", "--port", server.port)


def test_open_starts_the_browser(hunch, tmp_path):
    browser, opened = tmp_path / "browser", tmp_path / "opened"
    browser.write_text(f"#!/bin/sh\necho \"$1\" >'{opened}'\n")
    browser.chmod(0o755)
    with serving(hunch, "--open", env={"BROWSER": str(browser)}) as server:
        until(lambda: opened.exists() and opened.read_text() == server.url + "\n")


def test_games_come_from_lichess_by_name_or_link(hunch):
    answers = {
        "/api/games/user/Some_one": (200, "1. e4 *\n\n1. d4 *\n"),
        "/game/export/abcd1234": (200, "1. c4 *\n"),
        "/api/games/user/busy": (429, "slow down"),
        "/api/games/user/new": (200, ""),
    }
    with exporting(answers) as (url, asked), serving(hunch, "--lichess-url", url) as server:
        for source, count in [
            (" Some_one ", 2),
            ("https://lichess.org/@/Some_one/all", 2),
            ("lichess.org/abcd1234", 1),
            ("https://lichess.org/abcd1234wxyz", 1),
            ("https://lichess.org/abcd1234/black#12", 1),
        ]:
            assert len(server.ask("lichess", {"source": source, "max": 5})["games"]) == count
        assert "max=5&clocks=true" in asked[0]
        assert "no player" in server.refusal("lichess", {"source": "nobody"})
        assert "no games" in server.refusal("lichess", {"source": "new"})
        assert "a minute" in server.refusal("lichess", {"source": "busy"}, 502)
        asked.clear()
        for source in [f"{url}/game/export/abcd1234", "a/../b", "lichess.org/study/abcd1234"]:
            assert "Lichess" in server.refusal("lichess", {"source": source})
        assert asked == []


def test_it_takes_the_keys_of_a_batch_line(hunch, server):
    request = {"moves": "e4", "model": "strong", "top": 2, "embedding": True}
    line = hunch.run("predict", "--batch", stdin=json.dumps(request)).stdout
    assert server.ask("predict", request) == json.loads(line)


def test_past_its_connections_it_says_so(hunch):
    with serving(hunch, "--max-connections", 3) as server, contextlib.ExitStack() as idle:
        for _ in range(8):
            idle.enter_context(socket.create_connection(("127.0.0.1", server.port)))
        assert "3 connections" in server.refusal("health", None, 503)
        assert "3 connections" in server.refusal("predict", {}, 503)
        idle.close()
        until(lambda: server.send("health").status == 200)
