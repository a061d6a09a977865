"""Deletes the jars that `classwalk unused` lists, and runs the workload without them. See docs/libraries.md."""

import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial, reduce

import jvm
from answers import Classwalk
from applications import HALVES, Application
from copies import Copy
from tables import table

BASES = ("the files", "a class-load log")
# Each trial deletes all jars of these levels of trust at once.
LEVELS = (("safe",), ("safe", "likely"))


@dataclass(frozen=True)
class Trial:
    application: Application
    basis: str
    levels: tuple[str, ...]
    jars: int
    deleted: list[str]
    # None if the workload still runs.
    failure: str | None

    def __str__(self) -> str:
        what = f"{self.application.name}, by {self.basis}, {' and '.join(self.levels)}"
        return f"{what}: {f'BREAKS ({self.failure})' if self.failure else 'works'} without {' '.join(self.deleted)}"


def trials_of(classwalk: Classwalk, application: Application) -> list[Trial]:
    healthy = Copy.healthy(application)
    jvm.loaded_classes(healthy)
    trials = []
    for basis, options in zip(BASES, ([], ["--load-log", str(healthy.folder / "classes.txt")]), strict=True):
        rows = classwalk.ask(["unused", *options], healthy).rows
        for levels in LEVELS:
            listed = (healthy.jar_at(row["root"]) for row in rows if row["trust"] in levels)
            deleted = [jar.name for jar in listed if jar]
            run = jvm.run(reduce(Copy.without, deleted, healthy))
            failure = None if run.works else run.summary()
            trials.append(Trial(application, basis, levels, len(healthy.jars), deleted, failure))
    return trials


def summary(trials: list[Trial]) -> str:
    rows = []
    for half in HALVES:
        for basis in BASES:
            for levels in LEVELS:
                own = [it for it in trials if (it.application.half, it.basis, it.levels) == (half, basis, levels)]
                jars = f"{sum(len(it.deleted) for it in own)} of {sum(it.jars for it in own)}"
                changed = f"{sum(bool(it.deleted) for it in own)} of {len(own)}"
                broken = sum(it.failure is not None for it in own)
                rows += [[half, basis, " and ".join(levels), jars, changed, broken]] if own else []
    return table(["half", "going by", "deleted", "jars", "applications", "broken"], rows)


def main(classwalk: Classwalk, applications: list[Application], jobs: int, verbose: bool) -> int:
    """Fails if deleting what is called safe breaks a workload."""
    trials = []
    with ThreadPoolExecutor(jobs) as pool:
        # A fat jar has no other jar to delete.
        for own in pool.map(partial(trials_of, classwalk), [it for it in applications if it.shape != "fat-jar"]):
            trials += own
            for trial in own:
                if trial.failure or (verbose and trial.deleted):
                    print(trial, file=sys.stderr, flush=True)
    print(summary(trials))
    return int(any(trial.failure for trial in trials if trial.levels == LEVELS[0]))
