"""`hunch reproduce`: recipes of our own, and a trial of each built-in one."""

import json
import re
import signal

import pytest

from runs import TINY, stop_after, weights
from serving import exporting

NAMES = ["chess-gpt", "scaling-laws", "recurrent", "athena", "chessbook"]
PUZZLES = "a,6k1/5ppp/8/8/8/8/1r6/R3K3 b Q - 0 1,b2c2 a1a8,700\n"

STEPS = f"""
title = "A <b>test</b>"

[values]
seed = [0, 1]
size = "{" ".join(TINY)}"

[small]
steps = 40

[full]
steps = 4000

[[step]]
name = "games"
command = "data build $DATA -o $DIR/games --overwrite --validation 0.2"
seconds = [3, 20]

[[step]]
name = "run-{{seed}}"
each = "seed"
command = '''train --preset hunch {{size}} --steps {{steps}} --seed {{seed}}
  --data $DIR/games -o $DIR/{{name}}'''

[[step]]
name = "moves"
command = '''eval moves $DIR/games --part validation --positions 300
  --model $DIR/run-0 --model $DIR/run-1'''
"""


def claim(text, **keys):
    keys = {"text": text, "ours": "@moves/all/top1", "unit": "percent", **keys}
    return "\n[[claim]]\n" + "".join(
        f"{key} = {json.dumps(value)}\n" for key, value in keys.items()
    )


@pytest.fixture
def flags(pgn, tmp_path):
    def write(text=STEPS, folder="out [1] {a}"):
        (tmp_path / "recipe.toml").write_text(text)
        return ["reproduce", tmp_path / "recipe.toml", "--data", pgn, "-o", tmp_path / folder]

    return write


def test_verdicts_follow_from_the_intervals(hunch, flags):
    command = flags()
    hunch.run(*command)
    moves = json.loads((command[-1] / "steps/moves.json").read_text())["result"]
    top1, (low, high) = moves["all"]["top1"], moves["all"]["ci95"]["top1"]
    top5, (low5, _) = moves["all"]["top5"], moves["all"]["ci95"]["top5"]
    claims = {
        "held": claim("a", above=low - 0.001, below=high + 0.001),
        "did_not_hold": claim("b", above=high + 0.001) + claim("c", below=low - 0.001),
        "cannot_be_told": claim("d", above=top1)
        + claim("e", above=low - 0.001, noise="@moves/all/top5")
        + claim("f", above=0, full_only=True),
        "cannot_be_tested": claim("g", above=0, ours="@moves/by_rating/2600+/top1"),
    }
    minus = claim("h", ours="@moves/all/top5", minus="@moves/all/top1", unit="points", above=-1)
    report = hunch.json(*flags(STEPS + "".join(claims.values()) + minus))
    expected = [name for name, text in claims.items() for _ in range(text.count("[[claim]]"))]
    assert [each["verdict"] for each in report["claims"]] == [*expected, "held"]
    assert report["claims"][0]["ours"] == {"value": top1, "ci95": [low, high]}
    assert report["claims"][4]["ours"]["ci95"] == pytest.approx([low - top5, high + top5])
    difference = report["claims"][-1]["ours"]
    assert difference["value"] == pytest.approx(top5 - top1)
    below = ((top5 - low5) ** 2 + (high - top1) ** 2) ** 0.5
    assert difference["ci95"][0] == pytest.approx(top5 - top1 - below)


def test_the_page_has_their_figures_beside_ours(hunch, flags):
    table = """
    [[table]]
    title = "Matching"
    rows = ["top1", "top5"]
    unit = "percent"
    chart = true
    columns = [
      { name = "Theirs", cells = [0.508, "<none>"] },
      { name = "Ours", cells = "@moves/all/{row}" },
    ]
    """
    command = flags(STEPS + table + claim("It learns", theirs="50.8%", above=0))
    text = hunch.run(*command).stdout
    assert "It learns\n  held\n  ours: " in text
    folder = command[-1]
    ours = json.loads((folder / "report.json").read_text())["tables"][0]["columns"]["Ours"]
    page = (folder / "report.html").read_text()
    assert f"<td>top1</td><td>50.8%</td><td>{100 * ours[0]['value']:.1f}% (" in page
    assert "<b>" not in page and "<none>" not in page
    assert sorted(file.name for file in folder.glob("plots/*")) == ["table-1.svg", "training.svg"]


def test_what_the_data_cannot_test_is_reported(hunch, flags):
    needs = 'needs = { figure = "@games/games", least = 151, otherwise = "too few games" }\n'
    report = hunch.json(
        *flags(STEPS.replace('each = "seed"\n', 'each = "seed"\n' + needs) + claim("a", above=0))
    )
    assert [step["status"] for step in report["steps"]] == ["done"] + 3 * ["skipped"]
    assert report["claims"][0]["verdict_in_words"] == "cannot be tested: too few games"


def test_the_cost_comes_first(hunch, flags):
    command = [*flags(), "--threads", 2]
    small, full = (
        hunch.json(*command, "--dry-run", "--scale", scale)["cost"] for scale in ["small", "full"]
    )
    assert not command[5].exists()
    assert (small["runs"], small["positions"], small["other_seconds"]) == (2, 2 * 40 * 16, 30)
    assert full["flops"] == pytest.approx(100 * small["flops"])
    assert hunch.run(*command).stderr.startswith("4 steps are to be done, in about ")
    assert "step 1 of" not in hunch.run(*command).stderr


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_it_resumes(hunch, flags, stop):
    whole, broken = ([*flags(folder=name), "--set", "steps=300"] for name in ["whole", "broken"])
    hunch.run(*whole)
    status, _ = stop_after(hunch.command(*broken), broken[5] / "run-1", 3, stop)
    assert status != 0
    assert not (broken[5] / "steps/run-1.json").exists()
    assert re.findall(r"step \d of 4, ([\w-]+)", hunch.run(*broken).stderr) == ["run-1", "moves"]
    assert weights(broken[5] / "run-1") == weights(whole[5] / "run-1")


def test_a_step_that_was_cut_off_before_its_record_is_done_again(hunch, flags):
    command = flags(STEPS + claim("a", above=0))
    before = hunch.json(*command)
    for record in command[-1].glob("steps/*.json"):
        record.unlink()
    assert hunch.json(*command) == before


def test_other_settings_or_games_are_not_mixed_in(hunch, flags, pgn, tmp_path):
    command = flags()
    hunch.run(*command)
    assert "the step run-0: it was done as" in hunch.error(*command, "--set", "steps=41")
    command[3] = tmp_path / "moved.pgn"
    command[3].write_bytes(pgn.read_bytes())
    hunch.run(*command)
    command[3].write_bytes(pgn.read_bytes().replace(b"Sam", b"Max"))
    assert "the step games: it was done with other files" in hunch.error(*command)
    command[-1] = tmp_path
    assert "holds other files" in hunch.error(*command)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("--positions 300", "--position 300", "the step moves: unknown flag '--position'"),
        ("model.depth=1", "model.dept=1", "did you mean 'model.depth'"),
        ("{steps}", "{step}", "there is no value 'step'"),
        ("steps = 40\n", 'steps = "{steps}"\n', "in a circle"),
        ('name = "moves"', 'name = "games"', "two steps are named 'games'"),
        ('name = "moves"', 'name = "../moves"', "a step's name is"),
        ("eval moves", "serve", "must start with data, train, eval or model"),
        ("seconds = [3, 20]", 'when = "large"', "unknown condition 'large'"),
        ("$DATA", "$PUZZLES", "it needs --puzzles"),
        (
            "[small]",
            claim("a", above=0, ours="@move/all/top1") + "[small]",
            "is no figure of a step",
        ),
    ],
)
def test_mistakes_show_before_anything_is_done(hunch, flags, old, new, message):
    command = flags(STEPS.replace(old, new))
    assert message in hunch.error(*command)
    assert not command[-1].exists()


def test_unknown_names(hunch, flags, tmp_path):
    assert "did you mean 'athena'" in hunch.error("reproduce", "atena", "-o", tmp_path / "a")
    assert "did you mean 'steps'" in hunch.error(*flags(), "--set", "step=1")


@pytest.mark.parametrize("name", NAMES)
def test_the_published_recipes_are_sound(hunch, tmp_path, name):
    plan = hunch.json("reproduce", name, "--scale", "full", "--dry-run", "-o", tmp_path / "out")
    assert plan["cost"]["downloads"] >= 1
    assert plan["cost"]["positions"] >= 12_000_000


def try_recipe(hunch, name, scale, folder, pgn, stockfish):
    """Everything is downloaded, from a stand-in."""
    recipe = hunch.json("reproduce", name, "--scale", scale, "--trial", "--dry-run", "-o", folder)
    months = re.findall(r"data download (\d+-\d+)", json.dumps(recipe))
    rated = re.sub(r'(WhiteElo ")1[0-4]', r"\g<1>15", pgn.read_text())
    files = {
        f"/standard/lichess_db_standard_rated_{month}.pgn.zst": (200, rated) for month in months
    }
    with exporting(files | {"/lichess_db_puzzle.csv.zst": (200, PUZZLES)}) as (url, _):
        flags = ["--scale", scale, "--trial", "-o", folder, *stockfish]
        report = hunch.json("reproduce", name, *flags, env={"HUNCH_DATABASE_URL": url})
    skipped = {step["name"] for step in report["steps"] if step["status"] != "done"}
    assert skipped <= {"all-epochs", "overfitting"}
    assert {each["verdict"] for each in report["claims"]} <= {"cannot_be_told", "cannot_be_tested"}
    # The few games lack some ratings and stages, but a figure's other keys must be spelt right.
    for each in report["claims"]:
        assert each["ours"] or re.search(r"by_|overfitted", each["verdict_in_words"]), each
    assert "<svg" in (folder / "report.html").read_text()


@pytest.mark.parametrize("name", NAMES)
def test_a_trial_of_each(hunch, tmp_path, pgn, stockfish, name):
    try_recipe(hunch, name, "small", tmp_path / "out", pgn, stockfish)
