"""The embedded model on real games. This also guards the encoder against drifting from it."""


def test_move_matching_on_2013(hunch, real_data):
    report = hunch.json("eval", "moves", real_data / "games/validation-2013.pgn.zst")
    assert (report["all"]["positions"], report["maia_protocol"]["positions"]) == (210_719, 131_621)
    assert report["maia_protocol"]["top1"] >= 0.495


def test_move_matching_on_recent_games(hunch, real_data):
    report = hunch.json("eval", "moves", real_data / "games/validation-recent.pgn.zst")
    assert (report["all"]["positions"], report["maia_protocol"]["positions"]) == (82_522, 43_483)
    assert report["maia_protocol"]["top1"] >= 0.49
