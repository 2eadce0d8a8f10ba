import json
import statistics

from serving import serving

MATE = ["--fen", "6k1/5ppp/8/8/8/8/5PPP/R5K1 w - - 0 1"]
# Anderssen's combination against Dufresne, in 1852.
EVERGREEN = ["--fen", "1r2k1r1/pbppnp1p/1bn2P2/8/Q7/B1PB1q2/P4PPP/3RR1K1 w - - 0 20"]
COMBINATION = "Rxe7+ Nxe7 Qxd7+ Kxd7 Bf5+ Ke8 Bd7+ Kf8 Bxe7#"


def test_a_combination_is_harder_than_a_mate_in_one_and_easier_for_the_stronger(hunch):
    ratings = ",".join(map(str, range(600, 3001, 200)))
    easy = hunch.json("difficulty", *MATE, "--no-engine", "--elo", ratings)
    hard = hunch.json("difficulty", *EVERGREEN, "--solution", COMBINATION, "--elo", ratings)
    assert easy["solution"] == ["Ra8#"] and easy["judge"].startswith("strong")
    assert easy["rating"] < 1200 and hard["rating"] > 1700 and hard["judge"] is None
    for answer in (easy, hard):
        chances = [row["chance"] for row in answer["by_elo"]]
        assert chances == sorted(set(chances))
        assert all(
            (row["chance"] > 0.5) == (row["elo"] > answer["rating"]) for row in answer["by_elo"]
        )
    assert (
        f"is rated about {easy['rating']}" in hunch.run("difficulty", *MATE, "--no-engine").stdout
    )
    assert "illegal" in hunch.error("difficulty", *MATE, "--solution", "Rb8")
    assert "no move to find" in hunch.error("difficulty", *MATE, "--moves", "Ra8#", "--no-engine")
    with serving(hunch) as server:
        request = {"fen": EVERGREEN[1], "solution": COMBINATION.split(), "elo": 600}
        assert server.ask("difficulty", request) == {**hard, "by_elo": hard["by_elo"][:1]}


def test_it_tells_the_ratings_of_puzzles_that_it_was_not_fitted_to(hunch, real_data, tmp_path):
    draw = ["eval", "difficulty", real_data / "puzzles/validation.csv", "--puzzles", 400]
    report = hunch.json(*draw, "--dump", tmp_path / "rows.jsonl")
    rows = [json.loads(line) for line in (tmp_path / "rows.jsonl").read_text().splitlines()]
    correlation = statistics.correlation(
        *([row[key] for row in rows] for key in ["elo", "estimated_rating"])
    )
    assert abs(correlation - report["correlation"]) < 1e-3 and correlation > 0.75
    # It has to be fitted again whenever a built-in model changes.
    names = [hunch.json("predict", "--model", model)["model"] for model in ["human", "strong"]]
    assert report["fit"]["models"] == names


def test_a_fit_finds_ratings_that_follow_from_the_traits(hunch, real_data, tmp_path):
    # Each puzzle is rated by its length alone.
    lines = (real_data / "puzzles/validation.csv").read_text().splitlines()[:250]
    cells = [line.split(",")[:3] for line in lines]
    text = "".join(
        f"{i},{fen},{moves},{round(2500 - 3000 / len(moves.split()))}\n" for i, fen, moves in cells
    )
    report = hunch.json("eval", "difficulty", "-", "--fit", tmp_path / "fit.json", stdin=text)
    assert report["correlation"] > 0.97
    assert json.loads((tmp_path / "fit.json").read_text())["origin"]["puzzles"] == 250
    few = "".join(text.splitlines(keepends=True)[:9])
    assert "200 rated puzzles" in hunch.error(
        "eval", "difficulty", "-", "--fit", tmp_path / "no", stdin=few
    )
