"""The embedded model on real games. This also guards the encoder against drifting from it."""


def test_move_matching_on_2013(hunch, real_data):
    report = hunch.json("eval", "moves", real_data / "games/validation-2013.pgn.zst")
    assert (report["all"]["positions"], report["maia_protocol"]["positions"]) == (210_719, 131_621)
    assert report["maia_protocol"]["top1"] >= 0.535


def test_move_matching_on_recent_games(hunch, real_data):
    report = hunch.json("eval", "moves", real_data / "games/validation-recent.pgn.zst")
    assert (report["all"]["positions"], report["maia_protocol"]["positions"]) == (82_522, 43_483)
    assert report["maia_protocol"]["top1"] >= 0.525


def test_results_and_think_times_on_recent_games(hunch, real_data):
    games = [real_data / "games/validation-recent.pgn.zst", "--positions", 30_000]
    assert hunch.json("eval", "result", *games)["all"]["winner_picked"] >= 0.63
    time = hunch.json("eval", "time", *games)
    assert time["all"]["error_ratio"] <= 0.9
    assert 0.85 <= time["all"]["share_ratio"] <= 1.15
    assert time["by_surprise"]["under 1%"]["share"] > time["by_surprise"]["over 50%"]["share"]


def test_its_openings_are_as_varied_as_it_predicts_of_people(hunch):
    for elo in [600, 1500, 2000, 2500, 2800]:
        moves = hunch.json("predict", "--elo", elo)["moves"]
        for move in moves[:4]:
            assert move["p_play"] >= 0.9 * move["p"], (elo, move["san"])


def test_it_takes_a_mate_that_games_rarely_offer(hunch):
    moves = hunch.json("predict", "--moves", "f3 e6 g4")["moves"]
    assert {move["san"]: move["p_play"] for move in moves}["Qh4#"] >= 0.8


def test_it_knows_its_training_games(hunch, real_data):
    few = ["--positions", 300]
    assert hunch.json("eval", "moves", real_data / "games/train/later.pgn.zst", *few)["warnings"]
    assert not hunch.json("eval", "moves", real_data / "games/one-player.pgn.zst", *few)["warnings"]
