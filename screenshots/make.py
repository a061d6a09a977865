#!/usr/bin/env python3
"""Makes the pictures in this folder from the real binary.

Needs tmux, DejaVu Sans Mono, requirements.txt, `cargo build --release`, and Spark from `.ci/needs`.
"""

from pathlib import Path

from PIL import Image

from terminal import DARK, LIGHT, Terminal, Theme

HERE = Path(__file__).resolve().parent
TARGET = HERE.parent / "target"
STEPS = 6
STEP_MILLIS = 1400
RESULT_MILLIS = 5000


def explorer(*arguments: str | Path, size: tuple[int, int] = (80, 24)) -> Terminal:
    return Terminal([str(TARGET / "release/classwalk"), "--no-animation", *map(str, arguments)], size)


def with_few_colours(picture: Image.Image) -> Image.Image:
    return picture.quantize(128, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)


def save(terminal: Terminal, name: str, theme: Theme = DARK) -> None:
    with_few_colours(terminal.picture(theme)).save(HERE / f"{name}.png", optimize=True)


def demo() -> None:
    with explorer("--demo", size=(132, 16)) as terminal:
        save(terminal.press(until="1 error").press("j", "j", until="x drop"), "loaders")
        save(terminal.press("5", until="missing-method"), "findings")


def walk() -> None:
    with explorer("--demo", size=(96, 18)) as terminal:
        terminal.press(until="1 error").press("/Money", "Enter", until="defined by app")
        result = terminal.picture()
        terminal.press("-", "-", "Space", until="playing")
        frames = [terminal.press(until=f"step {step}/{STEPS}").picture() for step in range(1, STEPS + 1)]
    first, *rest = map(with_few_colours, [*frames, result])
    pauses = [STEP_MILLIS] * STEPS + [RESULT_MILLIS]
    first.save(HERE / "walk.gif", save_all=True, append_images=rest, loop=0, duration=pauses)


def tomcat() -> None:
    with explorer("learn", "child-first") as terminal:
        save(terminal.press(until="Who loads Parser?").press("Enter", until="defined by"), "tomcat")


def lesson() -> None:
    with explorer("learn", "namespaces") as terminal:
        terminal.press(until="Two sibling").press("]", until="same class?")
        save(terminal.press("Enter", until="two classes with one name"), "lesson", LIGHT)


def spark() -> None:
    with explorer(TARGET / "needs/spark/jars", "--jdk", TARGET / "needs/jdk17", size=(160, 40)) as terminal:
        save(terminal.press(until="shadowed").press("/ObjMap", until="ObjectMapper"), "search")
        save(terminal.press("Escape", until="").press("3", until="NoSuchMethodError"), "duplicates")


if __name__ == "__main__":
    for make in (demo, walk, tomcat, lesson, spark):
        make()
