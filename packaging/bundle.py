"""Turns a portable build into packages in dist/: bundle.py linux|macos|windows|site BUILD PREFIX.
PREFIX is the conda environment that it was built against."""

import platform
import re
import shutil
import subprocess
import sys
from pathlib import Path

import notices

ROOT = Path(__file__).resolve().parents[1]
DIST = ROOT / "dist"
# The oldest systems that the builds are made for.
WHEEL_PLATFORMS = {"linux": "manylinux_2_28", "macos": "macosx_13_0"}
# As objdump lists a needed library on Linux, Windows and macOS.
NEEDED = re.compile(r"(?:NEEDED\s+|DLL Name:\s+|name @rpath/)(\S+)")
PART_OF_WINDOWS = re.compile(r"api-ms-win-|ucrtbase", re.IGNORECASE)


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def setting(build: Path, name: str) -> str:
    return str(re.findall(rf"^{name}:\w+=(.*)$", (build / "CMakeCache.txt").read_text(), re.M)[0])


def needed_by(files: list[Path], folder: Path, objdump: str) -> list[Path]:
    """The shared libraries in `folder` that the files need, however indirectly."""
    there = {path.name.lower(): path for path in folder.iterdir()}
    found = list(files)
    for file in found:
        for name in NEEDED.findall(output_of(objdump, "-p", file)):
            path = there.get(name.lower())
            if path and path not in found and not PART_OF_WINDOWS.match(name):
                found.append(path)
    return found[len(files) :]


def bundle_linux(stage: Path, prefix: Path, objdump: str, strip: str) -> list[notices.Package]:
    program = stage / "bin/hunch"
    if needed := needed_by([stage / "lib/libhunch.so"], prefix / "lib", objdump):
        sys.exit(f"libhunch must stand alone, but needs {needed}")
    output_of("patchelf", "--remove-rpath", stage / "lib/libhunch.so.0")
    # In a folder of their own, so that they shadow nothing when unpacked in /usr/local.
    own = stage / "lib/hunch"
    own.mkdir()
    libraries = needed_by([program], prefix / "lib", objdump)
    for library in libraries:
        copy = shutil.copy(library, own)
        if library.name.startswith(("libstdc++", "libgcc")):
            output_of(strip, "--strip-unneeded", copy)
        output_of("patchelf", "--set-rpath", "$ORIGIN", copy)
    output_of("patchelf", "--set-rpath", "$ORIGIN/../lib/hunch", program)
    return notices.owners(prefix, libraries)


def copy_libraries(stage: Path, source: Path, target: str, objdump: str) -> list[Path]:
    """For Windows and macOS, whose libraries find each other in one folder as they are."""
    libraries = needed_by(list((stage / "bin").iterdir()), source, objdump)
    (stage / target).mkdir(exist_ok=True)
    for library in libraries:
        shutil.copy(library, stage / target)
    return libraries


def make_wheel(system: str, stage: Path) -> None:
    settings = {
        "cmake.source-dir": "packaging/wheel",
        "cmake.define.STAGE": stage,
        "cmake.define.LIBRARY": "libhunch.dylib" if system == "macos" else "libhunch.so",
        "wheel.tags": f"py3-none-{WHEEL_PLATFORMS[system]}_{platform.machine()}",
    }
    command = [sys.executable, "-m", "pip", "wheel", "--no-build-isolation", "--no-deps", "--quiet"]
    output_of(*command, "-w", DIST, *(f"-C{key}={value}" for key, value in settings.items()), ROOT)


def main(system: str, build: Path, prefix: Path) -> None:
    packages = notices.named(prefix, notices.IN_THE_LIBRARY)
    if system == "site":
        notices.write(build / "NOTICES", packages + notices.named(Path(sys.prefix), ["emscripten"]))
        return
    packages += notices.named(prefix, notices.WITH_FILES)
    notices.write(build / "NOTICES", packages)

    machine = "x86_64" if system == "windows" else platform.machine()
    name = f"hunch-{setting(build, 'CMAKE_PROJECT_VERSION')}-{system}-{machine}"
    stage = build / name
    shutil.rmtree(stage, ignore_errors=True)
    output_of("cmake", "--install", build, "--prefix", stage, "--strip")
    packages += notices.named(prefix, notices.IN_THE_PROGRAM)
    objdump = setting(build, "CMAKE_OBJDUMP")
    if system == "linux":
        packages += bundle_linux(stage, prefix, objdump, setting(build, "CMAKE_STRIP"))
    if system == "windows":
        libraries = copy_libraries(stage, build / "libraries/Library/bin", "bin", objdump)
        packages += notices.owners(build / "libraries", libraries)
    if system == "macos":
        libraries = copy_libraries(stage, prefix / "lib", "lib/hunch", objdump)
        packages += notices.owners(prefix, libraries)
    notices.write(stage / "share/doc/hunch/NOTICES", packages)
    shutil.copy(ROOT / "web/dist/licences.txt", stage / "share/doc/hunch/NOTICES-web")

    DIST.mkdir(exist_ok=True)
    kind = "zip" if system == "windows" else "gztar"
    print(shutil.make_archive(str(DIST / name), kind, build, name, owner="root", group="root"))
    if system in WHEEL_PLATFORMS:
        make_wheel(system, stage)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]).resolve(), Path(sys.argv[3]).resolve())
