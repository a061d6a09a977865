"""Switches each severity rule off in turn, and lists the applications whose results then change."""

import json
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, fields
from functools import partial
from typing import Any

import jvm
import tables
from answers import Classwalk
from applications import Application
from breakage import breakages
from copies import Copy
from processes import timed


@dataclass(frozen=True)
class Graded:
    """The output of `examples/ablation.rs` for one copy."""

    findings: list[dict[str, Any]]
    rules: dict[str, list[dict[str, str]]]

    def subjects(self, severity: str, without: str | None = None) -> set[str]:
        found = {subject for row in self.findings if row["severity"] == severity for subject in row["subjects"]}
        changes = self.rules.get(without or "", [])
        lost = {change["subject"] for change in changes if change["on"] == severity}
        return (found - lost) | {change["subject"] for change in changes if change["off"] == severity}


@dataclass
class Effect:
    """What changes without one rule. Each list has an application's name for each case."""

    applies: list[str] = field(default_factory=list)
    crashes_missed: list[str] = field(default_factory=list)
    false_errors: list[str] = field(default_factory=list)
    false_warnings: list[str] = field(default_factory=list)
    crashes_gained: list[str] = field(default_factory=list)
    errors_avoided: list[str] = field(default_factory=list)

    def helped(self) -> set[str]:
        return {*self.crashes_missed, *self.false_errors, *self.false_warnings}

    def add(self, other: "Effect") -> None:
        for column in fields(self):
            getattr(self, column.name).extend(getattr(other, column.name))


def grade(classwalk: Classwalk, copy: Copy) -> Graded:
    copy.lay_out()
    program = classwalk.binary.parent / "examples/ablation"
    return Graded(**json.loads(timed([str(program), *copy.target(classwalk.as_folders)]).checked().out))


def measure(classwalk: Classwalk, application: Application) -> dict[str, Effect]:
    effects: dict[str, Effect] = defaultdict(Effect)
    name, shipped = application.name, grade(classwalk, Copy.healthy(application))
    for rule in shipped.rules:
        effects[rule].applies = [name]
        errors, errors_without = shipped.subjects("error"), shipped.subjects("error", rule)
        if errors_without - errors:
            effects[rule].false_errors.append(name)
        elif shipped.subjects("warning", rule) - shipped.subjects("warning") - errors:
            effects[rule].false_warnings.append(name)
        if errors - errors_without:
            effects[rule].errors_avoided.append(name)
    for copy in (breakage.copy for breakage in breakages(application) if not jvm.run(breakage.copy).works):
        broken = grade(classwalk, copy)
        is_detected = bool(broken.subjects("error") - shipped.subjects("error"))
        for rule in broken.rules.keys() | shipped.rules.keys():
            effects[rule].applies = [name]
            is_detected_without = bool(broken.subjects("error", rule) - shipped.subjects("error", rule))
            if is_detected_without != is_detected:
                (effects[rule].crashes_missed if is_detected else effects[rule].crashes_gained).append(name)
    print(f"measured {name}", file=sys.stderr, flush=True)
    return effects


def table(classwalk: Classwalk, applications: list[Application], jobs: int) -> str:
    effects: dict[str, Effect] = defaultdict(Effect)
    with ThreadPoolExecutor(jobs) as pool:
        for of_application in pool.map(partial(measure, classwalk), applications):
            for rule, effect in of_application.items():
                effects[rule].add(effect)
    header = ["rule", "applies in", "helps", "crashes missed without it", "healthy with new errors"]
    header += ["healthy with new warnings", "crashes detected only without it", "healthy with fewer errors", "helped"]
    rows = [
        [
            *(f"`{rule}`", len(effect.applies), len(effect.helped())),
            *map(len, (effect.crashes_missed, effect.false_errors, effect.false_warnings)),
            *map(len, (effect.crashes_gained, effect.errors_avoided)),
            ", ".join(sorted(effect.helped())),
        ]
        for rule, effect in sorted(effects.items(), key=lambda item: (-len(item[1].helped()), item[0]))
    ]
    return tables.table(header, rows)
