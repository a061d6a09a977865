"""Asks classwalk as a developer would, pastes its fix, and has the JVM judge the result."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from cases import HERE
from projects import ENVIRONMENT, Project, judge

Row = dict[str, Any]


@dataclass
class Score:
    project: Project
    errors: list[Row]
    # The first answers of `explain` for the crash: with `--build`, and with only the class path.
    answer: Row | None = None
    plain_answer: Row | None = None
    pasted: Project | None = None
    is_worse: bool = False

    def names_the_jar(self, answer: Row | None) -> bool:
        return answer is not None and library_to_change(answer) in self.project.case.change

    def is_fixed(self) -> bool:
        return self.pasted is not None and self.pasted.verdict() == "works"


def library_to_change(answer: Row) -> str | None:
    """The library to add if one is missing, else that of the first root."""
    if answer["cause"] == "missing":
        return str(answer["wanted"]["name"]) if answer["wanted"] else None
    if not answer["roots"]:
        return None
    jar = Path(answer["roots"][0])
    # Maven keeps a jar in NAME/VERSION, and Gradle in NAME/VERSION/DIGEST.
    return (jar.parents[2] if "files-2.1" in jar.parts else jar.parents[1]).name


def ask(binary: Path, project: Project, *question: str) -> list[Row]:
    if project.case.tool == "maven":
        wrapper = project.folder / "mvnw"
        wrapper.write_text(f'#!/bin/sh\nexec "{sys.executable}" "{HERE / "cached_maven.py"}" "$@"\n')
        wrapper.chmod(0o755)
    command = [str(binary), "--json", *question]
    done = subprocess.run(command, cwd=project.folder, env=ENVIRONMENT, capture_output=True, text=True, check=False)
    if done.returncode not in (0, 1):
        print(f"{project.case.name}: {' '.join(question[:1])} failed: {done.stderr[-500:]}", file=sys.stderr)
        return [{"severity": "error", "cause": "", "roots": [], "build": None, "title": "no answer", "fix": ""}]
    return [json.loads(line) for line in done.stdout.splitlines()]


def errors_in(binary: Path, project: Project) -> list[Row]:
    scope = ["--scope", "test"] if project.case.shape == "test" else []
    target = [str(project.archive)] if project.archive else ["--build", *scope]
    return [row for row in ask(binary, project, "check", *target) if row["severity"] == "error"]


def with_paste(project: Project, answer: Row | None) -> Project | None:
    build = answer and answer["build"]
    if not build or not build["paste"]:
        return None
    name = str(Path(build["file"]).relative_to(project.folder))
    text = project.files[name]
    lines = text.splitlines(keepends=True)

    def offset(line: int, column: int) -> int:
        return sum(map(len, lines[: line - 1])) + column - 1

    for patch in reversed(build["paste"]):
        start, end = offset(patch["line"], patch["column"]), offset(patch["end_line"], patch["end_column"])
        text = text[:start] + patch["text"] + text[end:]
    return Project(project.case, project.files | {name: text})


def answers(binary: Path, project: Project) -> Score:
    result = Score(project, errors_in(binary, project))
    if project.case.is_conflict:
        explain = ["explain", str(project.log)]
        result.answer = next(iter(ask(binary, project, *explain, "--build")), None)
        result.plain_answer = next(iter(ask(binary, project, *explain, "--cp", project.class_path())), None)
        result.pasted = with_paste(project, result.answer)
    return result


def scores(binary: Path, projects: list[Project], jobs: int) -> list[Score]:
    with ThreadPoolExecutor(jobs) as pool:
        results = list(pool.map(partial(answers, binary), projects))
    judge([result.pasted for result in results if result.pasted])
    for result in results:
        if result.pasted and not result.is_fixed():
            does_not_build = result.pasted.verdict() == "does not build"
            result.is_worse = does_not_build or len(errors_in(binary, result.pasted)) > len(result.errors)
    return results
