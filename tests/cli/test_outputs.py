"""No command loses a file, or lets a name command the terminal."""

import subprocess

import pytest

from serving import until

GAME = '[White "Ann"]\n\n1. e4 e5 *\n'


def exporting_from_a_pipe(hunch, output, *flags):
    command = hunch.command("data", "export", "-", "-o", output, *flags)
    export = subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    until(output.with_name(output.name + ".hunch-partial").exists)
    return export


@pytest.mark.parametrize("flags", [[], ["--overwrite"]])
def test_one_file_has_one_writer(hunch, pgn, tmp_path, flags):
    output = tmp_path / "out.pgn"
    first = exporting_from_a_pipe(hunch, output, *flags)
    assert "another Hunch process" in hunch.error("data", "export", pgn, "-o", output, *flags)
    first.communicate(GAME)
    assert first.returncode == 0 and output.read_text().count("[Event") == 1


def test_a_file_that_appears_meanwhile_is_kept_and_so_is_the_result(hunch, tmp_path):
    output = tmp_path / "out.pgn"
    export = exporting_from_a_pipe(hunch, output)
    output.write_text("mine")
    errors = export.communicate(GAME)[1]
    assert export.returncode == 1 and "out-2.pgn" in errors
    assert output.read_text() == "mine" and "Ann" in (tmp_path / "out-2.pgn").read_text()


@pytest.mark.parametrize("flags", [[], ["--overwrite"]])
def test_no_command_replaces_its_input(hunch, tmp_path, flags):
    games, link, model = tmp_path / "g.pgn", tmp_path / "link.pgn", tmp_path / "model"
    games.write_text(GAME)
    link.symlink_to(games)
    hunch.run("model", "init", "--preset", "hunch", "-o", model)
    before = model.read_bytes()
    for command in [
        ["review", games, "--html", games],
        ["review", link, "--pgn", games],
        ["data", "export", tmp_path, "-o", games],
        ["data", "sample", games, "-o", games],
        ["eval", "moves", games, "--dump", games],
        ["eval", "match", "--opponent", "random", "--openings", games, "--pgn", games],
        ["model", "export", "--model", model, "-o", model],
    ]:
        errors = hunch.error(*command, *flags)
        assert "is an input" in errors and "--overwrite" not in errors
    assert games.read_text() == GAME and model.read_bytes() == before


def test_a_replaced_file_keeps_its_permissions(hunch, pgn, tmp_path):
    output = tmp_path / "out.pgn"
    output.write_text("old")
    output.chmod(0o640)
    hunch.run("data", "export", pgn, "-o", output, "--overwrite")
    assert output.stat().st_mode & 0o777 == 0o640 and output.read_text() != "old"


def test_shards_outlive_their_manifest(hunch, pgn, tmp_path):
    folder = tmp_path / "set"
    hunch.run("data", "build", pgn, "-o", folder)
    (folder / "manifest.json").unlink()
    shards = set(folder.iterdir())
    assert "--overwrite" in hunch.error("data", "build", "-", "-o", folder, stdin=GAME)
    assert set(folder.iterdir()) == shards
    assert hunch.json("data", "build", "-", "-o", folder, "--overwrite", stdin=GAME)["games"] == 1
    assert not shards & set(folder.iterdir())


def test_names_reach_a_terminal_without_their_control_characters(hunch, tmp_path):
    games = tmp_path / "a\x1b[2Jb.pgn"
    games.write_text(GAME.replace("Ann", "Ann\x1b]0;title\x07\x9b") + '\n[A "a"] 1. e5 *\n')
    for command in [
        ["data", "export", games, "-o", "-", "--format", "pgn"],
        ["eval", "moves", games],
        ["review", games, "--no-engine"],
    ]:
        done = hunch.run(*command)
        assert not set("\x1b\x07\x9b") & set(done.stdout + done.stderr)
    assert "\x1b" not in hunch.error("data", "check", tmp_path / "no\x1bsuch")
