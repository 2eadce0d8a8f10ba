"""A few steps of each published recipe, at its real size."""

import pytest

from test_reproduce import NAMES, try_recipe


@pytest.mark.parametrize("name", NAMES)
def test_a_trial_at_full_size(hunch, tmp_path, pgn, stockfish, name):
    try_recipe(hunch, name, "full", tmp_path / "out", pgn, stockfish)
