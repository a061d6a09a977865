"""Measures classwalk's advice on conflicts that Maven and Gradle make by themselves. See docs/upgrades.md."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path

from cases import HALVES, PROJECT, cases
from files import files_of
from projects import Project, judge
from score import Score, library_to_change, scores

CONFLICT_MEASURES: dict[str, Callable[[Score], bool]] = {
    "`check` gives an error": lambda score: bool(score.errors),
    "`explain --build` names the jar to change": lambda score: score.names_the_jar(score.answer),
    "`explain --cp` names it": lambda score: score.names_the_jar(score.plain_answer),
    "there is a fix to paste": lambda score: score.pasted is not None,
    "it works at the first try": Score.is_fixed,
    "it makes things worse": lambda score: score.is_worse,
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="benches/upgrades", description=__doc__)
    parser.add_argument("--binary", type=Path, default=PROJECT / "target/release/classwalk")
    parser.add_argument("--half", choices=HALVES, help="only this half of the projects")
    parser.add_argument("--case", action="append", choices=[case.name for case in cases()], metavar="NAME")
    parser.add_argument("--jobs", type=int, default=1, help="projects to ask about at a time")
    parser.add_argument("--prepare", action="store_true", help="only build and run the projects")
    return parser.parse_args()


def details(score: Score) -> str:
    case = score.project.case
    if not case.is_conflict:
        return f"{case.name}: " + ("; ".join(row["title"] for row in score.errors) or "no error")
    named = [answer and library_to_change(answer) for answer in (score.answer, score.plain_answer)]
    pasted = score.pasted.verdict() if score.pasted else "nothing"
    fix = score.answer["fix"].partition("\n")[0] if score.answer else ""
    return f"{case.name}: {len(score.errors)} errors; names {named[0]}, {named[1]}; pasted: {pasted}\n    {fix}"


def table(results: list[Score]) -> str:
    halves = [half for half in HALVES if any(score.project.case.half == half for score in results)]

    def row(label: str, measure: Callable[[Score], bool], of_conflicts: bool) -> str:
        alike = [score for score in results if score.project.case.is_conflict == of_conflicts]
        groups = ([score for score in alike if score.project.case.half == half] for half in halves)
        return f"| {label} | " + " | ".join(f"{sum(map(measure, group))} of {len(group)}" for group in groups) + " |"

    rows = [row(label, measure, True) for label, measure in CONFLICT_MEASURES.items()]
    rows.append(row("healthy applications without an error", lambda score: not score.errors, False))
    return "\n".join([f"| | {' | '.join(halves)} |", "|---" * (len(halves) + 1) + "|", *rows])


def main() -> int:
    arguments = parse_arguments()
    chosen = [case for case in cases() if arguments.half in (None, case.half)]
    projects = [Project(case, files_of(case)) for case in chosen if not arguments.case or case.name in arguments.case]
    judge(projects)
    unfit = [one for one in projects if one.verdict() != ("crashes" if one.case.is_conflict else "works")]
    for project in unfit:
        print(f"{project.case.name} {project.verdict()}, which it should not: see {project.log}", file=sys.stderr)
    if unfit or arguments.prepare:
        return 1 if unfit else 0
    results = scores(arguments.binary.resolve(), projects, arguments.jobs)
    print(*map(details, results), "", table(results), sep="\n")
    return 0


sys.exit(main())
