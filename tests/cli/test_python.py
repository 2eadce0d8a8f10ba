"""The Python package, on the library of this build."""

import doctest
import gc
import importlib
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import chess
import numpy as np
import pytest

FEN = "r1bqkbnr/pppp1ppp/2n5/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R w KQkq - 2 3"


@pytest.fixture(scope="module")
def api():
    root = Path(__file__).parents[2]
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(root / "python")
        if "HUNCH_LIBRARY" not in os.environ:
            patch.setenv("HUNCH_LIBRARY", str(root / "build/full/libhunch.so"))
        return importlib.import_module("hunch")


@pytest.fixture(scope="module")
def dataset(hunch, pgn, tmp_path_factory):
    folder = tmp_path_factory.mktemp("python") / "games"
    hunch.run("data", "build", pgn, "-o", folder, "--validation", 0.2)
    return folder


def test_the_docstring_is_true(api, hunch):
    assert doctest.testmod(api) == (0, 2)
    assert hunch.run("--version").stdout.split() == ["hunch", api.__version__]


@pytest.mark.parametrize("model", ["human", "strong"])
def test_it_predicts_as_the_program_does(api, hunch, model):
    flags = ["--fen", FEN, "--moves", "Bb5", "--elo", 1300, "--time-control", "180+2", "--clock", 0]
    own = api.load(model).predict(FEN, ["Bb5"], elo=np.int64(1300), time_control="180+2", clock=0)
    assert own == hunch.json("predict", "--model", model, *flags)


def test_many_at_once_and_from_threads(api):
    model = api.load(threads=2)
    requests = [{"elo": 800 + elo} for elo in range(600)]
    many = model.predict_many(iter(requests))
    with ThreadPoolExecutor(4) as pool:
        single = list(pool.map(lambda request: model.predict(**request), requests))
    best = [[each["moves"][0]["p"] for each in answers] for answers in (many, single)]
    assert best[0] == pytest.approx(best[1], abs=1e-5)
    with pytest.raises(api.Error, match="request 550: .*e5"):
        model.predict_many([*requests[:550], {"moves": "e5"}])


def test_a_game_with_python_chess_and_its_review(api):
    model, board = api.load(), chess.Board()
    while board.ply() < 30 and not board.is_game_over():
        board.push_uci(model.choose(moves=board.move_stack, seed=4)["move"]["uci"])
    review = model.review(chess.Board().variation_san(board.move_stack) + " *", white_elo=1400)
    assert len(review["games"][0]["moves"]) == board.ply()
    assert review["games"][0]["white"]["elo"] == 1400


def test_a_review_can_be_judged_by_an_engine_that_the_caller_runs(api, hunch, stockfish):
    model, pgn = api.load(), "1. e4 e5 2. Nf3 Qg5 3. Nxg5 1-0"
    (expected,) = hunch.json("review", "-", *stockfish, stdin=pgn)["games"]
    name = expected["judge"]["name"].partition(",")[0]
    turn = {"engine": name, "call": "review", "request": {"pgn": pgn}, "searches": []}
    with subprocess.Popen(
        stockfish[1], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as engine:

        def search(wanted):
            print(wanted["commands"], file=engine.stdin, flush=True)
            output = ""
            while "bestmove" not in output:
                output += engine.stdout.readline()
            return {"id": wanted["id"], "output": output}

        while (reply := model.call("relay", turn))["answer"] is None:
            turn["searches"] = [search(wanted) for wanted in reply["searches"]]
    assert reply["answer"]["games"] == [expected]
    with pytest.raises(api.Error, match="no search '7'"):
        model.call("relay", {**turn, "searches": [{"id": "7", "output": ""}]})


def test_a_network_is_served_in_batches(api, hunch, pgn, tmp_path):
    # It likes a move by the square that it goes to, and logs the size of each batch.
    script = (
        "import hunch, sys\n"
        "def logits_of(batch):\n"
        "    print(batch['move_owner'].max() + 1, file=open(sys.argv[1], 'a'))\n"
        "    return batch['move_to'] % 64 / 8\n"
        "hunch.serve(logits_of, size=int(sys.argv[2]))\n"
    )
    environment = {**os.environ, "PYTHONPATH": str(Path(api.__file__).parents[1])}
    reports = []
    for size in ["1", "256"]:
        model = "exec:" + shlex.join([sys.executable, "-c", script, str(tmp_path / size), size])
        flags = ["--positions", 200, "--threads", 1, "--model", model]
        reports.append(hunch.json("eval", "moves", pgn, *flags, env=environment)["all"])
    assert reports[0] == reports[1]
    sizes = list(map(int, (tmp_path / "256").read_text().split()))
    assert sum(sizes) == 200 and max(sizes) > 1


def test_encoding_is_that_of_the_program(api, hunch):
    expected = hunch.json("model", "encode", "--fen", FEN, "--elo", 1900, "--clock", 30)
    inputs, moves = api.load().encode(FEN, elo=1900.0, clock=np.float32(30))
    assert moves == expected["moves"]
    assert inputs.keys() == expected["inputs"].keys()
    for name, tensor in expected["inputs"].items():
        wanted = np.array(tensor["data"], tensor["dtype"]).reshape(tensor["shape"])
        np.testing.assert_array_equal(inputs[name], wanted, strict=True)


def test_a_pass_holds_each_played_move_once(api, pgn, games):
    settings = {"data.validation": 0, "data.opening_keep": 1, "data.balance_ratings": 0}
    batches = api.Batches(pgn, api.Encoder("hunch", settings), size=500, threads=2)
    gc.collect()
    played = [move for game in games for move in game.mainline_moves()]
    assert batches.positions == len(played)
    squares = np.concatenate([batch["played_squares"] for batch in batches])[: len(played)]
    assert sorted(squares) == sorted(64 * move.from_square + move.to_square for move in played)


def test_batches_depend_on_their_number_and_the_seed(api, dataset):
    batches = api.Batches(dataset, size=32)
    batch = batches[3]
    np.testing.assert_array_equal(batch["move_owner"][batch["played"]], np.arange(32))
    np.testing.assert_equal(api.Batches([dataset], size=32)[3], batch)
    assert api.Batches(dataset, size=32, seed=1)[3]["played"].tolist() != batch["played"].tolist()
    assert next(iter(batches))["played"].tolist() != next(iter(batches))["played"].tolist()
    assert 0 < api.Batches(dataset, validation=True).positions < batches.positions


@pytest.mark.parametrize("preset", ["hunch", "chessbook", "chess-gpt-30m", "maia1", "maia3"])
def test_a_batch_has_the_inputs_of_one_position(api, dataset, preset):
    inputs, _ = api.Encoder(preset).encode()
    batch = api.Batches(dataset, api.Encoder(preset, {"data.filter.min_plies": 0}), size=4)[0]
    assert {name: batch[name].shape[1:] for name in inputs} == {
        name: array.shape[1:] for name, array in inputs.items()
    }


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        (lambda api, _: api.load("nothing.safetensors"), "no model file"),
        (lambda api, _: api.load().predict("8/8 w"), "FEN"),
        (lambda api, _: api.load().predict(rating=1500), "rating"),
        (lambda api, _: api.load().predict(elo=object()), "object"),
        (lambda api, _: api.load().encode(elo=-1), "elo"),
        (lambda api, _: api.load().encode(elo=1500.5), "whole number"),
        (lambda api, _: api.load().encode(clock="30"), "clock"),
        (lambda api, data: api.Batches(data, data / "none.toml"), "none.toml"),
        (lambda api, _: api.load().encode(rating=1), "rating"),
        (lambda api, _: api.Encoder("hunhc"), "hunch"),
        (lambda api, _: api.Encoder(settings={"model.widht": 3}), "width"),
        (lambda api, data: api.Batches(data / "none"), "none"),
        (lambda api, _: api.Batches([]), "no dataset"),
        (lambda api, data: api.Batches(data, "chess-gpt-moves"), "whole games"),
        (lambda api, data: api.Batches(data, "athena"), "labels"),
    ],
)
def test_bad_input_names_its_cause(api, dataset, action, cause):
    with pytest.raises(api.Error, match=cause):
        action(api, dataset)
