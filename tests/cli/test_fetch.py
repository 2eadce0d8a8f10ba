"""How CMake gets a library that the system lacks, with archives from a stand-in."""

import hashlib
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PROJECT = """cmake_minimum_required(VERSION 3.25)
project(trial LANGUAGES CXX)
add_library(hunch_dependencies INTERFACE)
include("{root}/cmake/libraries.cmake")
hunch_use_headers(lone HEADER lone.h MATCHING "VERSION [2-9]" INCLUDE . URL {url} SHA256 {checksum})
hunch_use_library(twice HEADER twice.h INCLUDE . SOURCES *.c URL {url} SHA256 {checksum})
add_executable(trial trial.cpp)
target_link_libraries(trial PRIVATE hunch_dependencies)
"""
PROGRAM = """#include <lone.h>
extern "C" {
#include <twice.h>
}
int main() { return twice(VERSION); }
"""


@pytest.fixture
def build(tmp_path):
    """Gives the program's exit status, or CMake's complaint. The archive has version 2."""
    source = tmp_path / "library-2"
    source.mkdir()
    (source / "lone.h").write_text("#define VERSION 2\n")
    (source / "twice.h").write_text("int twice(int);\n")
    (source / "twice.c").write_text("int twice(int x) { return 2 * x; }\n")
    archive = Path(shutil.make_archive(source, "gztar", tmp_path, source.name))
    right = hashlib.sha256(archive.read_bytes()).hexdigest()

    def build_with(installed, name=archive.name, checksum=right):
        (tmp_path / "include").mkdir()
        (tmp_path / "include/lone.h").write_text(f"#define VERSION {installed}\n")
        url = (tmp_path / name).as_uri()
        project = PROJECT.format(root=ROOT, url=url, checksum=checksum)
        (tmp_path / "CMakeLists.txt").write_text(project)
        (tmp_path / "trial.cpp").write_text(PROGRAM)
        out = tmp_path / "out"
        configure = ["cmake", "-GNinja", tmp_path, "-B", out, f"-DCMAKE_PREFIX_PATH={tmp_path}"]
        done = subprocess.run(configure, capture_output=True, text=True)
        if done.returncode != 0:
            return " ".join((done.stdout + done.stderr).split())
        subprocess.run(["cmake", "--build", out], check=True, capture_output=True)
        return subprocess.run(out / "trial").returncode

    return build_with


def test_the_systems_copy_is_used_if_it_is_new_enough(build):
    assert build(installed=3) == 6


def test_an_older_one_gives_way_to_the_archive(build):
    assert build(installed=1) == 4


def test_an_archive_that_cannot_be_had_is_named_with_the_cure(build):
    assert "name its prefix in CMAKE_PREFIX_PATH" in build(installed=1, name="missing.tar.gz")


def test_another_archive_is_refused(build):
    assert "does not match expected value" in build(installed=1, checksum="0" * 64)
