"""Measures how well classwalk detects and explains crashes of real applications. See docs/detection.md."""

import argparse
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import ablation
import comparison
import jvm
import tables
import unused
from answers import Classwalk
from applications import HALVES, PROJECT, Application, applications
from breakage import breakages
from fetch import fetch
from score import score


def parse_arguments() -> argparse.Namespace:
    names = [application.name for application in applications()]
    parser = argparse.ArgumentParser(prog="benches/detection", description=__doc__)
    parser.add_argument("--binary", type=Path, default=PROJECT / "target/release/classwalk")
    parser.add_argument("--app", action="append", choices=names, help="only this application; can be repeated")
    parser.add_argument("--half", choices=HALVES, help="only this half of the applications")
    parser.add_argument("--quick", action="store_true", help="only the cheap applications; fail on a missed target")
    parser.add_argument("--folders", action="store_true", help="give classwalk a plain class path as a bare folder")
    parser.add_argument("--verbose", "-v", action="store_true", help="list each miss, and each finding as shipped")
    parser.add_argument("--peers", action="store_true", help="add the table of other checkers")
    parser.add_argument("--ablation", action="store_true", help="only measure what each severity rule contributes")
    parser.add_argument("--unused", action="store_true", help="only delete what `unused` lists; fail if safe breaks")
    parser.add_argument("--jobs", type=int, default=1, help="applications to score at a time")
    parser.add_argument("--fetch", action="store_true", help="only fetch and build the applications")
    parser.add_argument("--prepare", action="store_true", help="only run the copies on the JVM, and list its verdicts")
    return parser.parse_args()


def is_chosen(application: Application, arguments: argparse.Namespace) -> bool:
    return (
        (not arguments.app or application.name in arguments.app)
        and arguments.half in (None, application.half)
        and (application.quick or not arguments.quick)
    )


def main() -> int:
    arguments = parse_arguments()
    chosen = [application for application in applications() if is_chosen(application, arguments)]
    fetch(chosen)
    if arguments.fetch:
        return 0
    if arguments.prepare:
        for breakage in (breakage for application in chosen for breakage in breakages(application)):
            run = jvm.run(breakage.copy)
            print(f"{breakage}: {'works' if run.works else run.summary()}", flush=True)
        return 0
    classwalk = Classwalk(arguments.binary.resolve(), arguments.folders)
    if arguments.ablation:
        print(ablation.table(classwalk, chosen, arguments.jobs))
        return 0
    if arguments.unused:
        return unused.main(classwalk, chosen, arguments.jobs, arguments.verbose)
    scores = []
    with ThreadPoolExecutor(arguments.jobs) as pool:
        for result in pool.map(partial(score, classwalk), chosen):
            scores.append(result)
            if arguments.verbose:
                print(tables.details(result), flush=True)
    print(tables.by_half(scores))
    print(tables.by_application(scores))
    if arguments.peers:
        print(comparison.table(classwalk, [application for application in chosen if application.peers]))
    shortfalls = tables.shortfalls(scores) if arguments.quick else []
    for shortfall in shortfalls:
        print(f"short of the target: {shortfall}", file=sys.stderr)
    return 1 if shortfalls else 0


sys.exit(main())
