import json
import math

import chess
import pytest

from fake_engine import score


@pytest.fixture
def fake(hunch, pgn, fake_engine, tmp_path):
    """Runs a command on 40 positions with the fake engine. Gives its JSON and the searches."""
    log = tmp_path / "log"

    def run(*arguments, status=0, **env):
        flags = [pgn, "--positions", 40, "--engine", fake_engine, "--threads", 1, "--json"]
        env.update(FAKE_LOG=str(log), XDG_CACHE_HOME=str(tmp_path))
        done = hunch.run(*arguments, *flags, env=env, status=status)
        return done.stdout and json.loads(done.stdout), done.stderr, log.read_text()

    return run


def test_costs_follow_the_engines_scores(fake, tmp_path):
    report, _, _ = fake("eval", "strength", "--dump", tmp_path / "dump")
    rows = [json.loads(line) for line in (tmp_path / "dump").read_text().splitlines()]
    rows = [row for row in rows if row["model"] == report["model"]]
    assert len(rows) == 40

    def chance(centipawns):
        return 1 / (1 + math.exp(-0.00368208 * centipawns))

    for row in rows:
        board = chess.Board(row["fen"])
        best = max(score(board, move) for move in board.legal_moves)
        played = score(board, chess.Move.from_uci(row["played"]))
        assert row["human_centipawn_loss"] == best - played
        assert row["human_blunder"] == (chance(best) - chance(played) >= 0.15)
        assert row["human_mistake"] == (chance(best) - chance(played) >= 0.10)
    assert report["all"]["centipawn_loss"] == pytest.approx(
        sum(row["centipawn_loss"] for row in rows) / 40
    )
    assert report["all"]["human_blunder_rate"] > 0


def test_scores_are_cached_and_a_torn_cache_is_no_harm(fake, tmp_path):
    first, _, searches = fake("eval", "strength")
    assert fake("eval", "strength") == (first, "", searches)
    (cache,) = (tmp_path / "hunch").iterdir()
    cache.write_text(cache.read_text()[:-9])
    again, _, more = fake("eval", "strength")
    assert again == first and more.count("go ") == searches.count("go ") + 1
    assert fake("eval", "strength")[2] == more
    assert "go depth 3" in fake("eval", "strength", "--depth", 3)[2]


def test_a_crash_and_a_hang_are_survived(fake):
    troubled, errors, _ = fake(
        "eval", "strength", "--cache", "none", "--engine-timeout", 4, FAKE_CRASH="3", FAKE_HANG="7"
    )
    assert "it has exited" in errors and "did not answer in time" in errors
    assert troubled == fake("eval", "strength")[0]


def test_an_engine_that_always_crashes_is_an_error(fake):
    assert "failed 3 times" in fake("eval", "strength", status=1, FAKE_CRASH="always")[1]


def test_the_baselines_rating_is_held_within_the_engines_range(fake):
    report, _, log = fake("eval", "moves", "--stockfish", "--plays", 1)
    ratings = {int(line.split()[-1]) for line in log.splitlines() if "UCI_Elo" in line}
    assert (min(ratings), max(ratings)) == (1350, 1400)
    assert (
        report["others"][0]["all"]["top1"] > 0.1 and report["others"][0]["all"]["log_loss"] is None
    )


def test_a_missing_engine_says_how_to_install_one(hunch, pgn):
    assert "apt install stockfish" in hunch.error(
        "eval", "strength", pgn, "--engine", "/no/stockfish"
    )


@pytest.mark.parametrize(
    "limit", [["--nodes", 2000], ["--depth", 4], ["--movetime", 0.02], ["--nodes", 1]]
)
def test_stockfish_sees_a_blunder(hunch, stockfish, limit):
    game = '[HunchPlies "3 5"] 1. e4 e5 2. Bc4 Nf6 3. Nc3 Ba3 4. bxa3 Nxe4 1-0'
    report = hunch.json("eval", "strength", "-", *stockfish, *limit, stdin=game)
    assert report["all"]["positions"] == 2
    # How far the last two limits reach depends on the machine, or is next to nothing.
    assert report["all"]["human_blunder_rate"] == 0.5 or limit[1] <= 1
    assert report["engine"].startswith("Stockfish")


def test_stockfish_as_a_baseline(hunch, stockfish, pgn):
    flags = [pgn, *stockfish, "--stockfish", "--positions", 30, "--nodes", 500]
    for command, figure in [("result", "brier"), ("strength", "centipawn_loss")]:
        baseline = hunch.json("eval", command, *flags)["others"][-1]
        assert baseline["model"].startswith("Stockfish") and baseline["all"][figure] > 0


def test_calibration_is_stored_and_changes_only_the_sampling(hunch, stockfish, pgn, tmp_path):
    model = tmp_path / "calibrated.safetensors"
    flags = ["--positions", 400, "--nodes", 500, "--spread", 0.05]
    report = hunch.json("model", "calibrate", pgn, "-o", model, *stockfish, *flags)
    assert report["calibration"]["origin"]["spread"] == 0.05
    assert (
        report["calibration"]["origin"]["positions"] + report["held_out"]["all"]["positions"] == 800
    )
    # These players move at random, so to be like them the model has to be much less sure.
    assert (
        report["held_out"]["all"]["blunder_rate"]
        > 1.2 * report["held_out"]["others"][0]["all"]["blunder_rate"]
    )
    # The calibration spares the opening, so this is a middlegame.
    predict = [
        "predict",
        "--fen",
        "r1bq1rk1/pp2bppp/2n1pn2/8/2BP4/2N2N2/PP3PPP/R1BQR1K1 w - - 0 20",
    ]
    before, after = hunch.json(*predict)["moves"], hunch.json(*predict, "--model", model)["moves"]
    assert [move["p"] for move in after] == [move["p"] for move in before]
    assert after[0]["p_play"] < after[0]["p"]
    assert sum(move["p_play"] for move in after) == pytest.approx(1)
    policy = hunch.json("model", "info", "--model", model)["move_policy"]
    assert policy == report["move_policy"] and policy["helper"]["name"] == "strong"
    others = [other["move_policy"]["summary"] for other in report["held_out"]["others"]]
    assert others == ["its own distribution", "its own top move"]


def test_calibration_without_a_helper(hunch, stockfish, pgn, tmp_path):
    flags = ["--positions", 30, "--nodes", 100, "--helper", "none", *stockfish]
    policy = hunch.json("model", "calibrate", pgn, "-o", tmp_path / "model", *flags)["move_policy"]
    assert (policy["helper"], policy["lone_king"]) == (None, False)
    assert policy["calibration"]["lean"] == [0, 0, 0]
