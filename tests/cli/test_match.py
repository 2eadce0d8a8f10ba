import chess.pgn
import pytest


def read_games(path):
    with path.open() as file:
        return list(iter(lambda: chess.pgn.read_game(file), None))


def test_openings_are_paired_and_the_games_are_real(hunch, tmp_path):
    book = tmp_path / "book.epd"
    book.write_text(
        "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq -\n"
        'rnbqkbnr/ppp1pppp/8/3p4/3P4/8/PPP1PPPP/RNBQKBNR w KQkq - id "closed";\n'
    )
    match = ["eval", "match", "--opponent", "strong", "--games", 4, "--openings", book]
    report = hunch.json(*match, "--pgn", tmp_path / "games.pgn", "--report", tmp_path / "page.html")
    games = read_games(tmp_path / "games.pgn")
    starts = [game.headers["FEN"] for game in games]
    assert starts[0] == starts[1] != starts[2] == starts[3]
    assert [game.headers["White"] == report["model"] for game in games] == [True, False] * 2
    points = 0
    for number, game in enumerate(games):
        assert game.headers["Result"] == game.end().board().result(claim_draw=True)
        white = {"1-0": 1, "0-1": 0, "1/2-1/2": 0.5}[game.headers["Result"]]
        points += white if number % 2 == 0 else 1 - white
    assert report["score"] == points / 4 and report["elo_is_difference"]
    assert "<svg" in (tmp_path / "page.html").read_text()
    openings = {"count": 2, "source": "drawn from book.epd", "paired": True, "seed": 0}
    assert report["openings"] == openings
    assert "Openings: 2 drawn from book.epd" in (tmp_path / "page.html").read_text()

    hunch.run(*match, "--pgn", tmp_path / "again.pgn", "--threads", 1)
    assert (tmp_path / "again.pgn").read_text() == (tmp_path / "games.pgn").read_text()
    assert "--overwrite" in hunch.error(*match, "--pgn", tmp_path / "games.pgn")


def test_a_named_models_own_moves_can_be_picked_from_its_games(hunch, tmp_path):
    pgn, name = tmp_path / "games.pgn", 'My "own"'
    match = ["eval", "match", "--opponent", "random", "--games", 1, "--name", name, "--pgn", pgn]
    assert hunch.json(*match)["model"] == name
    (game,) = read_games(pgn)
    own = hunch.json("eval", "moves", pgn, "--player", name)["all"]["positions"]
    assert own == (game.end().ply() + 1) // 2


def test_games_that_repeat_do_not_narrow_the_interval(hunch, tmp_path):
    book = tmp_path / "book.epd"
    book.write_text("4k3/pppp4/8/8/8/8/PPPP4/R3K3 w - -\n")
    match = ["eval", "match", "--model", "strong", "--opponent", "strong", "--openings", book]
    once, often = (hunch.json(*match, "--games", games) for games in (2, 8))
    assert (once["repeated"], often["repeated"]) == (0, 6) and once["elo_ci95"] == often["elo_ci95"]


def test_a_match_names_the_openings_that_it_makes(hunch):
    match = ["eval", "match", "--opponent", "random", "--games", 2]
    assert "Openings: 1 of 8 plies, played by human (" in hunch.run(*match).stdout
    text = hunch.run(*match, "--endings", "KQK,KRK").stdout
    assert "Openings: 2 drawn at random from the endings KQK, KRK, with seed 0." in text


def test_a_perfect_score_is_a_bound(hunch):
    match = ["eval", "match", "--model", "strong", "--opponent", "random", "--games", 10]
    report = hunch.json(*match)
    assert (report["wins"], report["elo_bound"], report["elo_ci95"][1]) == (10, "lower", None)
    assert report["elo"] == pytest.approx(182.7, abs=0.1)
    assert "at least +183" in hunch.run(*match).stdout


def test_one_elo_across_the_engines_levels(hunch, stockfish):
    match = ["eval", "match", "--model", "strong", "--games", 2, "--nodes", 500, *stockfish]
    report = hunch.json(*match)
    levels = [opponent["opponent_elo"] for opponent in report["opponents"]]
    assert len(set(levels)) == 3 and report["games"] == 6 and not report["elo_is_difference"]
    assert report["engine"].startswith("Stockfish 1")
    assert f"goes from {levels[0]} to" in hunch.error(*match, "--levels", 900)


def test_levels_come_from_the_engine(hunch, fake_engine, tmp_path):
    log = tmp_path / "log"
    match = ["eval", "match", "--games", 1, "--engine", fake_engine]
    report = hunch.json(*match, env={"FAKE_LOG": str(log), "FAKE_CRASH": "3"})
    assert [opponent["opponent_elo"] for opponent in report["opponents"]] == [1350, 1375, 1400]
    assert "UCI_Elo value 1375" in log.read_text()
