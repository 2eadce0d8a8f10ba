"""Chess GPT and its ancestors, as users meet them."""

import json
import math

import pytest

SMALL = ["model.width=24", "model.heads=2", "model.depth=1", "train.batch=32", "data.validation=0"]
SMALL += ["train.adam_lr=0.005", "train.warmup_steps=5", "train.log_steps=20"]

# White wins after e4 and loses after d4.
GAMES = "1. e4 e5 1-0\n\n1. d4 d5 0-1\n"


@pytest.fixture(scope="module")
def two_games(tmp_path_factory):
    path = tmp_path_factory.mktemp("gpt") / "two.pgn"
    path.write_text(GAMES)
    return path


@pytest.fixture(scope="module", params=["chess-gpt-16m", "chess-gpt-white", "chess-gpt-moves"])
def model(hunch, two_games, request):
    run = two_games.with_name(request.param)
    train = ["train", "--preset", request.param, "--data", two_games, "-o", run, "--steps", 300]
    assert (
        "leaks the future" in hunch.run(*train, "--set", *SMALL, "data.filter.min_plies=0").stderr
    )
    return run


def test_the_result_is_chosen_at_play_time(hunch, model):
    for flags, move in [
        ([], "e2e4"),
        (["--result", "win"], "e2e4"),
        (["--result", "loss"], "d2d4"),
    ]:
        assert hunch.json("predict", "--model", model, *flags)["moves"][0]["uci"] == move
        uci = hunch.run("uci", "--model", model, "--temperature", 0, *flags, stdin="go\n")
        assert f"bestmove {move}" in uci.stdout
    commands = "uci\nsetoption name Result value loss\ngo\n"
    answers = hunch.run("uci", "--model", model, "--temperature", 0, stdin=commands).stdout
    assert "option name Result type combo default win var win var draw var loss" in answers
    assert "bestmove d2d4" in answers
    lines = '{"result": "loss"}\n{"result": "lose"}\n'
    good, bad = hunch.run("predict", "--batch", "--model", model, stdin=lines).stdout.splitlines()
    assert json.loads(good)["moves"][0]["uci"] == "d2d4"
    assert "did you mean 'loss'" in json.loads(bad)["error"]


def test_an_evaluation_says_when_it_leaks_the_result(hunch, model, two_games):
    def leaks(found):
        return any("leaks the future" in warning for warning in found["warnings"])

    honest = hunch.json("eval", "moves", two_games, "--model", model)
    told = hunch.json("eval", "moves", two_games, "--model", model, "--result", "true")
    assert leaks(told) and not leaks(honest)
    assert not leaks(hunch.json("eval", "moves", two_games, "--result", "true"))
    assert told["all"]["top1"] == 1 > honest["all"]["top1"]
    assert told["all"]["illegal_mass"] < 0.1 and told["all"]["top_illegal"] == 0


def test_unknown_games_draw_illegal_moves(hunch, model, pgn):
    found = hunch.json("eval", "moves", pgn, "--model", model, "--positions", 300)["all"]
    assert 0.3 < found["illegal_mass"] < 1 and 0.3 < found["top_illegal"] < 1
    assert (
        "illegal mass" in hunch.run("eval", "moves", pgn, "--model", model, "--positions", 9).stdout
    )
    assert "illegal" not in hunch.run("eval", "moves", pgn, "--positions", 9).stdout


def test_the_legal_head_starts_near_the_share_of_legal_moves(hunch, two_games, tmp_path):
    train = ["train", "--preset", "chess-gpt-30m", "--data", two_games, "-o", tmp_path]
    hunch.run(*train, "--steps", 1, "--set", *SMALL, "data.filter.min_plies=0")
    first = json.loads((tmp_path / "metrics.jsonl").read_text())
    # Every logit is -4, which costs 4 more for each of these positions' 20 legal moves.
    assert first["legal_loss"] == pytest.approx(math.log1p(math.exp(-4)) + 4 * 20 / 1968, rel=1e-3)


def test_the_legal_head_learns(hunch, pgn, tmp_path):
    train = ["train", "--preset", "chess-gpt-30m", "--data", pgn, "-o", tmp_path, "--steps", 100]
    hunch.run(*train, "--set", *SMALL)
    first, *_, last = map(json.loads, (tmp_path / "metrics.jsonl").open())
    assert first["loss"] == pytest.approx(first["vocabulary_loss"] + 10 * first["legal_loss"])
    assert last["legal_loss"] < 0.9 * first["legal_loss"]
    assert 0.1 < last["rate_factor"] < 0.2


def test_move_tokens_cannot_start_from_a_fen(hunch, tmp_path):
    model, fen = tmp_path / "model", "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1"
    hunch.run("model", "init", "--preset", "chess-gpt-moves", "--set", *SMALL[:3], "-o", model)
    assert "cannot start from a FEN" in hunch.error("predict", "--model", model, "--fen", fen)
    commands = f"position fen {fen}\ngo\nposition startpos moves e2e4\ngo\n"
    answers = hunch.run("uci", "--model", model, stdin=commands).stdout
    assert "cannot start from a FEN" in answers
    assert answers.count("bestmove") == 2 and answers.count("bestmove 0000") == 1
