"""Published weights in, and ONNX out."""

import collections
import gzip
import io
import json
import os
import pickle
import random
import subprocess
import sys
import types
import zipfile
from pathlib import Path

import chess
import numpy
import onnxruntime
import pytest


@pytest.fixture(scope="module")
def nets(real_data):
    return sorted((real_data / "peers/maia1").glob("*.pb.gz"))


@pytest.fixture(scope="module")
def maia1(hunch, nets, tmp_path_factory):
    path = tmp_path_factory.mktemp("maia1") / "maia1.safetensors"
    report = hunch.json("model", "import", *reversed(nets), "-o", path)
    assert report["ratings"] == list(range(1100, 2000, 100))
    return path


@pytest.fixture(scope="module")
def checkpoint(real_data):
    return real_data / "peers/maia3-shaped/per-square.pt"


def policy(answer):
    return {move["uci"]: move["p"] for move in answer["moves"]}


def test_maia1_scores_what_it_is_known_to(hunch, maia1, real_data):
    games = real_data / "games/validation-recent.pgn.zst"
    found = hunch.json("eval", "moves", games, "--model", maia1, "--threads", 2)
    assert found["all"]["top1"] == pytest.approx(0.5103, abs=0.002)
    assert found["maia_protocol"]["top1"] == pytest.approx(0.5172, abs=0.002)
    assert found["maia_protocol"]["log_loss"] == pytest.approx(1.514, abs=0.002)
    assert found["all"]["illegal_mass"] is None


def test_the_net_is_picked_by_rating(hunch, maia1, nets, tmp_path):
    for net, ratings in [(nets[0], [600, 1199]), (nets[1], [1200]), (nets[8], [2600])]:
        hunch.run("model", "import", net, "-o", tmp_path / "one", "--overwrite")
        alone = hunch.json("predict", "--model", tmp_path / "one", "--moves", "e4")
        for elo in ratings:
            chosen = hunch.json("predict", "--model", maia1, "--moves", "e4", "--elo", elo)
            assert (policy(chosen), chosen["wdl"]) == (policy(alone), alone["wdl"])
    queen_down = hunch.json("predict", "--model", maia1, "--moves", "e4 e5 Nf3 Qh4 Nxh4")
    assert queen_down["wdl"]["loss"] > 0.7


def test_several_nets_need_their_ratings(hunch, nets, checkpoint, tmp_path):
    files = [tmp_path / "weak.pb", tmp_path / "strong.pb"]
    for file, net in zip(files, nets, strict=False):
        file.write_bytes(gzip.decompress(net.read_bytes()))
    command = ["model", "import", *files, "-o", tmp_path / "both"]
    assert "give --ratings" in hunch.error(*command)
    assert "each of the 2 files" in hunch.error(*command, "--ratings", "900")
    assert "both for 900" in hunch.error(*command, "--ratings", "900,900")
    assert "alone" in hunch.error("model", "import", nets[0], checkpoint, "-o", tmp_path / "both")
    assert hunch.json(*command, "--ratings", "2000,900")["ratings"] == [900, 2000]
    assert "--overwrite" in hunch.error(*command, "--ratings", "2000,900")
    one = ["model", "import", files[0], "-o", tmp_path / "one", "--ratings", 900]
    assert hunch.json(*one)["ratings"] == [900]


@pytest.mark.parametrize("name", ["mean", "per-square"])
def test_maia3_gives_the_expected_outputs(hunch, real_data, tmp_path, name):
    folder = real_data / "peers/maia3-shaped"
    hunch.run("model", "import", folder / f"{name}.pt", "-o", tmp_path / "model")
    cases = [json.loads(line) for line in (folder / f"{name}.expected.jsonl").open()]
    asked = [{key: case[key] for key in ["fen", "moves", "elo", "opponent_elo"]} for case in cases]
    lines = "\n".join(map(json.dumps, asked))
    answers = hunch.run("predict", "--batch", "--model", tmp_path / "model", stdin=lines).stdout
    for case, answer in zip(cases, map(json.loads, answers.splitlines()), strict=True):
        assert policy(answer) == pytest.approx(case["policy"], abs=1e-5)
        assert answer["wdl"] == pytest.approx({key: case[key] for key in answer["wdl"]}, abs=1e-5)


def test_imported_models_play_and_can_be_fine_tuned(hunch, maia1, checkpoint, pgn, tmp_path):
    hunch.run("model", "import", checkpoint, "-o", tmp_path / "maia3")
    for model in [maia1, tmp_path / "maia3"]:
        assert "bestmove " in hunch.run("uci", "--model", model, stdin="go\n").stdout
        run = tmp_path / f"from-{model.stem}"
        train = ["train", "--from", model, "--data", pgn, "-o", run, "--steps", 15]
        notes = hunch.run(*train, "--set", "train.batch=32", "train.validation_positions=32").stderr
        assert ("the net for 1400" in notes) == (model == maia1)
        found = hunch.json(
            "eval", "moves", pgn, "--positions", 400, "--model", model, "--model", run
        )
        assert found["others"][0]["all"]["log_loss"] < found["all"]["log_loss"]


class Stored:
    """A tensor as torch.save pickles it."""

    def __init__(self, storage, offset, shape, strides, *_):
        self.arguments = (storage, offset, shape, strides, False, collections.OrderedDict())

    def __reduce__(self):
        return sys.modules["torch._utils"]._rebuild_tensor_v2, self.arguments


@pytest.fixture
def resave(checkpoint, tmp_path, monkeypatch):
    """Writes the checkpoint again after `change`, as torch.save would."""
    torch, utils = types.ModuleType("torch"), types.ModuleType("torch._utils")
    for module in [torch, utils]:
        monkeypatch.setitem(sys.modules, module.__name__, module)
    for name in ["FloatStorage", "HalfStorage"]:
        setattr(torch, name, type(name, (), {"__module__": "torch"}))
    utils._rebuild_tensor_v2 = type("_rebuild_tensor_v2", (Stored,), {"__module__": "torch._utils"})

    def save(change, half=False, protocol=2):
        class Pickler(pickle.Pickler):
            def persistent_id(self, value):
                if not (isinstance(value, tuple) and value[:1] == ("storage",)):
                    return None
                return ["storage", torch.HalfStorage if half else torch.FloatStorage, *value[2:]]

        class Unpickler(pickle.Unpickler):
            def persistent_load(self, storage):
                return storage

        path = tmp_path / "changed.pt"
        with zipfile.ZipFile(checkpoint) as old, zipfile.ZipFile(path, "w") as new:
            for name in old.namelist():
                data = old.read(name)
                if name.endswith(".pkl"):
                    state, out = Unpickler(io.BytesIO(data)).load(), io.BytesIO()
                    Pickler(out, protocol).dump(change(state.get("model_state_dict", state)))
                    data = out.getvalue()
                elif half and "/data/" in name:
                    data = numpy.frombuffer(data, "f4").astype("f2").tobytes()
                new.writestr(name, data)
        return path

    return save


def test_checkpoints_as_trainers_save_them(hunch, checkpoint, resave, tmp_path):
    def predicted(path):
        hunch.run("model", "import", path, "-o", tmp_path / "model", "--overwrite")
        return policy(hunch.json("predict", "--model", tmp_path / "model"))

    def wrapped(state):
        old = {"module." + name.replace("gab", "smolgen"): value for name, value in state.items()}
        return {"epoch": 2**40, "loss": numpy.float64(1.5), "model_state_dict": old, "tags": {1}}

    expected = predicted(checkpoint)
    for protocol in [2, 4]:
        assert predicted(resave(wrapped, protocol=protocol)) == expected
    assert predicted(resave(dict, half=True)) == pytest.approx(expected, abs=1e-3)


def test_other_checkpoints_are_named_and_no_code_runs(hunch, resave, tmp_path):
    class Trap:
        def __reduce__(self):
            return open, (str(tmp_path / "ran"), "w")

    def error(change):
        return hunch.error("model", "import", resave(change), "-o", tmp_path / "model")

    assert "io.open" in error(lambda state: {**state, "trap": Trap()})
    assert "'conv1.weight'" in error(lambda state: {"conv1.weight": state["last_ln.weight"]})
    assert "lacks the tensor last_ln.weight" in error(
        lambda state: {name: value for name, value in state.items() if name != "last_ln.weight"}
    )
    assert "has the shape" in error(
        lambda state: state | {"fc_value.weight": state["proj_sq_to.weight"]}
    )
    assert not (tmp_path / "ran").exists() and not (tmp_path / "model").exists()


def test_a_file_of_another_kind_is_named(hunch, pgn, tmp_path):
    hunch.run("model", "init", "--preset", "hunch", "-o", tmp_path / "ours")
    hunch.run("model", "export", "-o", tmp_path / "onnx")
    with zipfile.ZipFile(tmp_path / "zip", "w") as archive:
        archive.writestr("notes.txt", "")
    for content, found in [
        (b"", "an empty file"),
        (pgn.read_bytes(), "text that starts '[Event"),
        (gzip.compress(pgn.read_bytes()), "compressed"),
        (pickle.dumps({}), "a bare pickle"),
        ((tmp_path / "ours").read_bytes(), "a Hunch model"),
        ((tmp_path / "onnx").read_bytes(), "an ONNX model"),
        ((tmp_path / "zip").read_bytes(), "notes.txt"),
        (b"\x0d\xc0\x01\x00\x00\x22\x04\x12\x02\x18\x06\x52\x00", "attention body"),
    ]:
        (tmp_path / "in").write_bytes(content)
        assert found in hunch.error("model", "import", tmp_path / "in", "-o", tmp_path / "out")


def test_damage_is_refused(hunch, nets, checkpoint, tmp_path):
    rng = random.Random(1)
    for good in [nets[0].read_bytes(), checkpoint.read_bytes()]:
        flipped = bytearray(good)
        flipped[len(good) // 2] ^= 1
        for bad in [flipped, *(good[: rng.randrange(len(good) - 30)] for _ in range(10))]:
            (tmp_path / "in").write_bytes(bad)
            message = hunch.error("model", "import", tmp_path / "in", "-o", tmp_path / "out")
            assert "cannot import" in message and message.count("\n") == 1


def run_onnx(path, encoded, **more):
    session = onnxruntime.InferenceSession(path)
    inputs = {
        name: numpy.array(tensor["data"], tensor["dtype"]).reshape(tensor["shape"])
        for name, tensor in encoded["inputs"].items()
    }
    names = [output.name for output in session.get_outputs()]
    return dict(zip(names, session.run(names, inputs | more), strict=True))


def onnx_policy(encoded, outputs):
    return dict(zip(encoded["moves"], numpy.exp(outputs["policy"][:, 0]), strict=True))


@pytest.mark.parametrize("model", ["human", "strong"])
@pytest.mark.parametrize("flags", [[], ["--fused"]])
def test_from_a_fen_to_probabilities_through_onnx_runtime(hunch, tmp_path, model, flags):
    fen = "r3k2r/pP3ppp/8/3pP3/8/8/P4PpP/R3K2R b KQkq - 0 20"
    position = ["--model", model, "--fen", fen, "--elo", 1800, "--clock", 30]
    hunch.run("model", "export", "--model", model, "-o", tmp_path / "m.onnx", *flags)
    encoded = hunch.json("model", "encode", *position)
    assert set(encoded["moves"]) == {move.uci() for move in chess.Board(fen).legal_moves}
    expected = policy(hunch.json("predict", *position, "--precision", "fp32"))
    found = onnx_policy(encoded, run_onnx(tmp_path / "m.onnx", encoded))
    assert found == pytest.approx(expected, abs=1e-4)


def test_each_net_gets_a_file(hunch, maia1, tmp_path):
    files = hunch.json("model", "export", "--model", maia1, "-o", tmp_path / "m.onnx")["files"]
    assert files == [str(tmp_path / f"m-{rating}.onnx") for rating in range(1100, 2000, 100)]
    position = ["--model", maia1, "--moves", "e4 c5 Nf3", "--elo", 1750]
    encoded = hunch.json("model", "encode", *position)
    found = onnx_policy(encoded, run_onnx(tmp_path / f"m-{encoded['net']}.onnx", encoded))
    assert found == pytest.approx(policy(hunch.json("predict", *position)), abs=1e-4)


def test_a_causal_model_gets_a_file_for_its_step(hunch, pgn, tmp_path):
    run = tmp_path / "run"
    train = ["train", "--preset", "chess-gpt-moves", "--data", pgn, "-o", run, "--steps", 5]
    hunch.run(
        *train,
        "--set",
        "model.width=24",
        "model.depth=2",
        "train.warmup_steps=1",
        "train.adam_lr=0.02",
    )
    whole, step = hunch.json("model", "export", "--model", run, "-o", tmp_path / "m.onnx")["files"]
    before = run_onnx(
        whole, hunch.json("model", "encode", "--model", run, "--moves", "e4 e5", "--result", "draw")
    )
    position = ["--model", run, "--moves", "e4 e5 Nf3", "--result", "draw"]
    encoded = hunch.json("model", "encode", *position)
    for name in ["tokens", "places"]:
        encoded["inputs"][name].update(data=encoded["inputs"][name]["data"][-1:], shape=[1, 1, 1])
    encoded["inputs"]["answer_token"]["data"] = [0]
    past = {
        name.replace("cache.", "past."): rows
        for name, rows in before.items()
        if name.startswith("cache.")
    }
    found = onnx_policy(encoded, run_onnx(step, encoded, **past))
    assert found == pytest.approx(policy(hunch.json("predict", *position)), abs=1e-5)


def test_the_manual_s_program_gets_the_same_probabilities(hunch, tmp_path):
    root = Path(__file__).parents[2]
    fen = "r1bqkb1r/pppp1ppp/2n2n2/4p2Q/2B1P3/8/PPPP1PPP/RNB1K1NR w KQkq - 4 4"
    hunch.run("model", "export", "-o", tmp_path / "human.onnx")
    program = [
        sys.executable,
        root / "examples/onnx_policy.py",
        tmp_path / "human.onnx",
        fen,
        "1200",
    ]
    found = subprocess.check_output(
        program, env=os.environ | {"PATH": str(Path(hunch.path).parent)}
    )
    own = hunch.json("predict", "--fen", fen, "--elo", 1200, "--precision", "fp32")["moves"]
    assert json.loads(found) == pytest.approx({move["uci"]: move["p"] for move in own}, abs=1e-4)

    manual = (root / "docs/other-models.md").read_text()
    for preset in ["hunch", "hunch-squares"]:
        hunch.run("model", "init", "--preset", preset, "-o", tmp_path / preset)
        for name in hunch.json("model", "encode", "--model", tmp_path / preset)["inputs"]:
            assert f"`{name}`" in manual
