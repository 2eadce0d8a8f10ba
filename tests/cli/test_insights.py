"""A player's errors against their peers', and choosing the games to go by."""

import random

import pytest

from serving import exporting, serving

STAGES = ["opening", "middlegame", "endgame"]
KINDS = ["allows_hanging_piece", "allows_fork", "misses_mate"]


def simulated_game(rng, endgame=1.0):
    """Errors come in runs: the whole game has a form of its own."""
    form = rng.choice([0.5, 1, 1.5])
    totals = {}
    for stage in STAGES:
        for _ in range(12):
            chance, kind = 0.4 * rng.random() ** 2, rng.choice(KINDS)
            erred = rng.random() < chance * form * (endgame if stage == "endgame" else 1)
            for group in [("all", "all"), ("stage", stage), ("kind", kind)]:
                moves, errors, expected = totals.get(group, (0, 0, 0))
                totals[group] = (moves + 1, errors + erred, expected + chance)
    return [[*group, *counts, 7 if counts[1] else None] for group, counts in totals.items()]


def test_a_finding_is_rare_by_chance_and_usual_where_there_is_one(hunch):
    rng = random.Random(1)
    with serving(hunch) as server:

        def findings(games, **player):
            request = {"games": [simulated_game(rng, **player) for _ in range(games)]}
            return server.ask("insights", request)["findings"]

        for games in [10, 50]:
            assert sum(bool(findings(games)) for _ in range(200)) <= 10
        for endgame in [0.4, 2]:
            found = [findings(50, endgame=endgame) for _ in range(30)]
            first = [(each[0]["name"], each[0]["more"]) for each in found if each]
            assert first.count(("endgame", endgame > 1)) >= 21
        assert findings(9, endgame=5) == []
        for bad in [[["all", "all", 1, 1, 1]], [["stage", "tea", 1, 1, 1, None]], "x"]:
            assert server.refusal("insights", {"games": [bad]})


def game(day, control="180+0", white="Ann"):
    tags = {"White": f"{white} {day}", "Black": "Bob", "WhiteElo": 1200, "BlackElo": 1100}
    tags |= {"Date": f"2024.03.{day:02}", "TimeControl": control}
    text = "".join(f'[{name} "{value}"]\n' for name, value in tags.items())
    return text + "\n1. e4 e5 2. Nf3 Qg5 3. Nxg5 h6 4. Nf3 d6 1-0\n\n"


def test_the_terminal_and_the_page_give_the_same_findings(hunch, stockfish, tmp_path):
    pgn = "".join(game(day, white="<b>") for day in range(1, 13))
    flags = ["review", "-", "--player", "bob", *stockfish, "--nodes", 2000, "--cache", tmp_path]
    report = hunch.json(*flags, stdin=pgn)
    insights = report["summary"]["insights"]
    hanging = next(each for each in insights["findings"] if each["name"] == "allows_hanging_piece")
    assert hanging["more"] and hanging["games"][0] == {"index": 0, "ply": 3, "game": 1}
    groups = {(group["by"], group["name"]): group for group in insights["groups"]}
    assert (groups["all", "all"]["moves"], groups["all", "all"]["errors"]) == (48, 12)
    assert groups["opening", "King's Knight Opening, as Black"]["games"] == 12
    with serving(hunch) as server:
        rows = [review["black"]["against_peers"] for review in report["games"]]
        assert server.ask("insights", {"games": rows})["groups"] == insights["groups"]

    text = hunch.run(*flags, "--html", tmp_path / "page.html", stdin=pgn).stdout
    page = (tmp_path / "page.html").read_text()
    assert hanging["text"] in text and hanging["text"] in page and "<b>" not in page
    assert 'href="#game-1"' in page and 'id="game-1"' in page and "at 2... Qg5??" in text
    assert "too few games" in hunch.run(*flags, "--max-games", 9, stdin=pgn).stdout


def test_peers_are_expected_to_err_where_there_is_a_way_to(hunch, stockfish):
    def expected(fen, move, elo):
        pgn = f'[FEN "{fen}"]\n\n1. {move} *'
        [review] = hunch.json("review", "-", *stockfish, "--elo", elo, stdin=pgn)["games"]
        return next(row[4] for row in review["white"]["against_peers"] if row[0] == "all")

    # Black threatens mate on f2.
    threat = "rnb1k1nr/pppp1ppp/8/2b1p3/4P2q/2NP4/PPP2PPP/R1BQKBNR w KQkq - 3 4"
    assert expected(threat, "g3", 700) > 2 * expected(threat, "g3", 2200)
    assert expected(threat, "g3", 700) == pytest.approx(expected(threat, "Nf3", 700), abs=0.1)
    assert expected("4k3/8/8/8/8/8/3q4/7K w - - 0 1", "Kg1", 700) == 0


def test_games_are_chosen_by_date_and_speed_and_a_cap_takes_the_newest(hunch):
    days = [5, 20, 1, 12, 9, 28, 3, 17, 2, 4, 6]
    pgn = "".join(game(day, "600+5" if day % 2 else "180+0") for day in days)

    def chosen(*flags):
        reviews = hunch.json("review", "-", "--no-engine", *flags, stdin=pgn)["games"]
        return [days[review["game"] - 1] for review in reviews]

    assert chosen("--max-games", 2) == [20, 28]
    assert chosen("--speed", "rapid,bullet", "--until", "2024-03-09", "--max-games", 2) == [5, 9]
    assert chosen("--since", "2024-03-17", "--speed", "blitz") == [20, 28]
    assert "dates and speeds" in hunch.error("review", "-", "--since", 2025, stdin=pgn)
    assert "not a date" in hunch.error("review", "-", "--since", "soon", stdin=pgn)
    with exporting({"/api/games/user/Bob": (200, game(2))}) as (url, asked):
        online = ["--lichess", "Bob", "--lichess-url", url, "--no-engine"]
        hunch.run("review", *online, "--speed", "blitz", "--since", 2024, "--until", "2024-03")
    assert asked[0].endswith("perfType=blitz&since=1704067200000&until=1711929599999")
