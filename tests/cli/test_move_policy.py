"""The steps from a prediction to a move: what a file asks for, and what is printed of it."""

import json

import pytest
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

from runs import TINY

SMALL = ["--set", "model.width=16", "model.heads=2", "model.depth=1"]
# Qc7 stalemates.
LONE_KING = ["--fen", "k7/8/8/8/8/8/2Q5/7K w - - 0 1"]
RANKS_LAST = "ranks last the moves that draw a won game"
STRONG = f"{RANKS_LAST}; scores the positions after its best 4 moves; then its top move"


@pytest.fixture
def untrained(hunch, tmp_path):
    def make(preset, name, seed=0):
        path = tmp_path / name
        hunch.run("model", "init", "--preset", preset, *SMALL, "--seed", seed, "-o", path)
        return path

    return make


def policy_of(hunch, model):
    return hunch.json("model", "info", "--model", model)["move_policy"]


def with_policy(hunch, model, steps, *flags):
    output = model.with_name(f"{model.name}-{steps}")
    hunch.run("model", "policy", "--model", model, "--use", steps, "-o", output, *flags)
    return output


def chances(hunch, model, key="p_play"):
    moves = hunch.json("predict", "--model", model, *LONE_KING)["moves"]
    return {move["uci"]: move[key] for move in moves}


def test_a_model_gets_only_the_steps_that_it_asks_for(hunch, untrained):
    plain = untrained("hunch", "plain")
    own = chances(hunch, plain, "p")
    assert chances(hunch, plain) == own
    assert policy_of(hunch, plain)["summary"] == "its own distribution"

    careful = with_policy(hunch, plain, "avoid-draws")
    rest = {move: 0 if move == "c2c7" else p / (1 - own["c2c7"]) for move, p in own.items()}
    assert chances(hunch, careful) == pytest.approx(rest)
    assert chances(hunch, with_policy(hunch, careful, "none")) == own

    helped = chances(hunch, with_policy(hunch, plain, "lone-king"))
    best = hunch.json("predict", "--model", "strong", *LONE_KING)["moves"][0]["uci"]
    assert max(helped, key=helped.get) == best and helped[best] > 2 * own[best]


def test_an_engine_trained_model_has_to_ask_for_the_draw_rule(hunch, untrained):
    plain = untrained("hunch-strong", "plain")
    assert policy_of(hunch, plain)["summary"] == "its own top move"
    own, ruled = (chances(hunch, m, "p") for m in [plain, with_policy(hunch, plain, "avoid-draws")])
    assert own["c2c7"] > min(own.values()) / 2
    assert list(ruled)[-1] == "c2c7" and ruled["c2c7"] < own["c2c7"] / 10
    assert policy_of(hunch, "strong")["summary"] == STRONG


def test_successors_change_the_play_and_are_measured_apart(hunch, tmp_path):
    once = tmp_path / "once"
    hunch.run("model", "policy", "--model", "strong", "--use", "avoid-draws", "-o", once)
    line = "e4 c5 Nf3 d6 d4 cxd4 Nxd4 Nf6 Nc3 a6 Be3 e5 Nb3 Be6 f3 Be7 Qd2 O-O O-O-O Nbd7 g4 b5"
    asked = "\n".join(json.dumps({"moves": line.split()[:plies]}) for plies in range(23))
    first, second = (
        [
            json.loads(answer)["moves"]
            for answer in hunch.run(
                "predict", "--batch", "--model", m, stdin=asked
            ).stdout.splitlines()
        ]
        for m in [once, "strong"]
    )
    assert [[m["p"] for m in moves] for moves in first] == [
        [m["p"] for m in moves] for moves in second
    ]
    chosen = {[move["p_play"] for move in moves].index(1) for moves in second}
    assert {0} < chosen <= {0, 1, 2, 3}

    (tmp_path / "one.csv").write_text("x,k7/8/8/8/8/8/1r5r/K7 b - - 0 1,b2a2 a1b1,900")
    report = hunch.json("eval", "puzzles", tmp_path / "one.csv", "--model", "strong")
    modes = [each["move_policy"]["summary"] for each in [report, *report["others"]]]
    assert modes == [f"{RANKS_LAST}; then its top move", STRONG]


def test_a_helper_is_found_beside_the_model_or_strong_stands_in(hunch, untrained):
    plain, helper = untrained("hunch", "plain"), untrained("hunch-strong", "helper")
    by_strong = chances(hunch, with_policy(hunch, plain, "avoid-draws,lone-king"))
    model = with_policy(hunch, plain, "lone-king,avoid-draws", "--helper", helper)
    identity = hunch.json("model", "info", "--model", helper)["identity"]
    policy = policy_of(hunch, model)
    assert (policy["helper"], policy["stand_in"]) == (
        {"name": "helper", "identity": identity},
        None,
    )
    assert hunch.run("predict", "--model", model, *LONE_KING).stderr == ""
    assert chances(hunch, model) != pytest.approx(by_strong, abs=0.01)

    def check_stand_in(reason):
        notice = hunch.run("predict", "--model", model, *LONE_KING).stderr
        assert f"stands in for the helper helper ({identity[:8]})" in notice and reason in notice
        assert chances(hunch, model) == by_strong
        assert policy_of(hunch, model)["stand_in"]["name"] == "strong"
        assert "standing in for helper" in hunch.run("uci", "--model", model, stdin="go\n").stdout

    helper.unlink()
    check_stand_in("not beside the model")
    untrained("hunch-strong", "helper", seed=1)
    check_stand_in("other weights")


def test_a_calibration_without_a_policy_keeps_the_help_it_was_fitted_with(hunch, untrained):
    path = untrained("hunch", "old")
    with safe_open(path, "numpy") as file:
        metadata = {key: value for key, value in file.metadata().items() if key != "checksum"}
    fitted = {"log_temperature": [0] * 6, "log_floor": [-6] * 6, "hurry": 0, "lean": [1, 1, 1]}
    metadata["calibration"] = json.dumps({**fitted, "origin": {}})
    save_file(load_file(path), path, metadata)
    policy = policy_of(hunch, path)
    assert (policy["draw_rule"], policy["lone_king"]) == ("by_rating", True)
    assert not policy["takes_mates"]
    assert policy["helper"] == {"name": "strong", "identity": "a5095640f869f61b"}
    assert chances(hunch, path)["c2c7"] < 1e-12

    other = ["--helper", untrained("hunch-strong", "other"), "-o", path.with_name("new")]
    error = hunch.error("model", "policy", "--model", path, "--use", "calibration", *other)
    assert "fitted with another helper" in error


def test_a_run_inherits_a_policy_that_suits_it(hunch, pgn, tmp_path):
    train = ["train", "--data", pgn, "--steps", 1]
    hunch.run(*train, "-o", tmp_path / "fresh", *TINY)
    assert policy_of(hunch, tmp_path / "fresh")["summary"] == "its own distribution"
    parent = with_policy(hunch, tmp_path / "fresh", "avoid-draws")
    hunch.run(*train, "--from", parent, "-o", tmp_path / "child", *TINY)
    assert policy_of(hunch, tmp_path / "child") == policy_of(hunch, parent)
    hunch.run(
        *train, "--from", parent, "-o", tmp_path / "other", *TINY, "model.engine_trained=true"
    )
    assert policy_of(hunch, tmp_path / "other")["summary"] == "its own top move"


def test_a_match_prints_both_policies(hunch, untrained, tmp_path):
    match = ["eval", "match", "--model", "strong", "--opponent", untrained("hunch", "plain")]
    match += ["--games", 1, "--opponent-temperature", 0.5]
    summaries = [STRONG, "its own distribution at temperature 0.5"]
    report = hunch.json(*match)
    assert [side["move_policy"]["summary"] for side in [report, *report["opponents"]]] == summaries
    text = hunch.run(*match, "--report", tmp_path / "page.html").stdout
    for summary in summaries:
        assert summary in text and summary in (tmp_path / "page.html").read_text()


def test_a_measurement_of_p_prints_only_the_steps_that_change_p(hunch, pgn, tmp_path):
    moves = ["eval", "moves", pgn, "--positions", 5, "--model", "human", "--model", "strong"]
    summaries = ["its own distribution", f"{RANKS_LAST}; then that distribution"]
    report = hunch.json(*moves)
    assert [model["move_policy"]["summary"] for model in [report, *report["others"]]] == summaries
    text = hunch.run(*moves, "--report", tmp_path / "page.html").stdout
    for summary in summaries:
        assert summary in text and summary in (tmp_path / "page.html").read_text()


def test_steps_that_make_no_sense_are_refused(hunch, untrained, tmp_path):
    def error(*flags, status=1):
        return hunch.error("model", "policy", "-o", tmp_path / "new", *flags, status=status)

    assert "only step" in error("--model", "strong", "--use", "lone-king")
    assert "with values" in error("--model", untrained("recurrent", "r"), "--use", "successors")
    assert "engine-trained" in error("--model", "human", "--use", "successors")
    assert "no calibration" in error("--model", untrained("hunch", "plain"), "--use", "calibration")
    assert "not engine-trained" in error("--use", "lone-king", "--helper", "human")
    assert "--helper" in error("--use", "avoid-draws", "--helper", "strong", status=2)
    assert "other steps" in error("--use", "none,lone-king", status=2)
    assert not (tmp_path / "new").exists()
