#!/usr/bin/env python3
"""Makes the pictures in this folder from the real binary.

Needs tmux, DejaVu Sans Mono, requirements.txt, `cargo build --release`, and Spark and Tomcat from `.ci/needs`.
Arguments name the scenes to make, and `CLASSWALK` names another binary.
"""

import os
import shutil
import sys
import time
from contextlib import chdir
from itertools import pairwise
from pathlib import Path

from PIL import Image

from terminal import DARK, LIGHT, Terminal, Theme
from tomcat_server import running_tomcat

HERE = Path(__file__).resolve().parent
TARGET = HERE.parent / "target"
BINARY = os.environ.get("CLASSWALK", str(TARGET / "release/classwalk"))
# The walk is recorded at its slowest, so that no frame is missed, and shown this many times as fast.
SPEED_UP = 2
RESULT_MILLIS = 5000


def explorer(*arguments: str | Path, size: tuple[int, int] = (80, 24)) -> Terminal:
    return Terminal([BINARY, "--no-animation", *map(str, arguments)], size)


def with_few_colours(picture: Image.Image) -> Image.Image:
    return picture.quantize(128, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)


def save(terminal: Terminal, name: str, theme: Theme = DARK) -> None:
    with_few_colours(terminal.picture(theme)).save(HERE / f"{name}.png", optimize=True)


def live() -> None:
    """A Tomcat that is followed while one of its jars is replaced, and another webapp is reloaded."""
    needs = TARGET / "needs"
    with running_tomcat(needs) as server, explorer("--pid", str(server.pid), size=(120, 26)) as terminal:
        terminal.press(until="● live").press("1", "F", until="following")
        server.reload("examples")
        library = server.base / "webapps/shop/WEB-INF/lib"
        (library / "jackson-core-2.17.2.jar").unlink()
        shutil.copy(needs / "libraries/jackson-core-2.19.2.jar", library)
        terminal.press(until="(stopped)").press("f", "/", "shop", "Enter", "Enter", until="! jackson-core")
        save(terminal.press("Right", "G", until="warning"), "live")


def demo() -> None:
    with explorer("--demo", size=(100, 26)) as terminal:
        save(terminal.press(until="NoSuchMethodError"), "overview")
        save(terminal.press("1", "j", "j", until="It shadows"), "loaders")
        save(terminal.press("5", until="Fix"), "findings")
        save(terminal.press(":", "sim", until="simulate the proposed fix"), "menu")


def walk() -> None:
    with Terminal([BINARY, "--demo"], (100, 30)) as terminal:
        terminal.press(until="1 error").press("/Money", "Enter", "End", until="defined by app")
        terminal.press("-", "-", "Space", until="playing")
        screens = [(time.monotonic(), terminal.capture())]
        while "defined by" not in screens[-1][1]:
            if (screen := terminal.capture()) != screens[-1][1]:
                screens.append((time.monotonic(), screen))
        first, *rest = (with_few_colours(terminal.picture(captured=screen)) for _, screen in screens)
    pauses = [max(20, round((end - start) * 1000 / SPEED_UP)) for (start, _), (end, _) in pairwise(screens)]
    first.save(HERE / "walk.gif", save_all=True, append_images=rest, loop=0, duration=[*pauses, RESULT_MILLIS])


def tomcat() -> None:
    with explorer("learn", "child-first", size=(100, 30)) as terminal:
        terminal.press(until="copy of Parser").press("]", "]", "]", until="copy of Servlet")
        save(terminal.press("Enter", until="defined by"), "tomcat")


def lesson() -> None:
    with explorer("learn", "namespaces", size=(100, 30)) as terminal:
        terminal.press(until="are siblings").press("]", until="For left").press("Up", "Enter", until="For right")
        save(terminal.press("Up", "Enter", until="two different classes"), "lesson", LIGHT)


def spark() -> None:
    # Relative paths keep the host's own out of the pictures.
    with chdir(TARGET / "needs"), explorer("spark/jars", "--jdk", "jdk17", size=(120, 34)) as terminal:
        save(terminal.press(until="to check").press("/hadoop conf", until="superclass"), "search")
        terminal.press("Escape", until="").press("3", until="Fix")
        save(terminal.press("g", "]", until="shadowed"), "duplicates")


if __name__ == "__main__":
    for make in (live, demo, walk, tomcat, lesson, spark):
        if make.__name__ in sys.argv or len(sys.argv) == 1:
            make()
