"""Compares classwalk's answers about one application with the JVM's verdicts."""

import re
import zipfile
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import jvm
from answers import Answer, Classwalk, Row
from applications import Application, artifact_of
from breakage import Breakage, breakages
from copies import Copy

DENIALS = ("not-reproduced", "not-class-path")
MISSING_CLASS_ERRORS = ("ClassNotFoundException", "NoClassDefFoundError")


@dataclass
class Tally:
    """How many of some trials went well, with a line for each that did not."""

    good: int = 0
    misses: list[str] = field(default_factory=list)

    def count(self, good: bool, otherwise: str) -> None:
        if good:
            self.good += 1
        else:
            self.misses.append(otherwise)

    @property
    def trials(self) -> int:
        return self.good + len(self.misses)


@dataclass
class Score:
    application: Application
    copies: int
    shipped: Answer
    provoked: list[str]
    # On the broken copies.
    detected: Tally = field(default_factory=Tally)
    remedies: Tally = field(default_factory=Tally)
    # On the logs of those that crash with a class-loading error.
    detected_of_logged: Tally = field(default_factory=Tally)
    blamed: Tally = field(default_factory=Tally)
    named: Tally = field(default_factory=Tally)
    not_denied: Tally = field(default_factory=Tally)

    @property
    def errors(self) -> list[str]:
        return [describe(row) for row in self.shipped.of_severity("error") if not self.is_reproduced(row)]

    @property
    def reproduced_errors(self) -> list[str]:
        return [describe(row) for row in self.shipped.of_severity("error") if self.is_reproduced(row)]

    def is_reproduced(self, error: Row) -> bool:
        """A JVM stops at the first failure, so one in a missed package stands for all errors about those jars."""
        alike = [row for row in self.shipped.of_severity("error") if row["roots"] == error["roots"]]
        subjects = [subject for row in alike for subject in row["subjects"]]
        packages = {re.split(r"\.[A-Z]", subject)[0] + "." for subject in subjects}
        return any(package in line.replace("/", ".") for package in packages for line in self.provoked)

    @property
    def warnings(self) -> list[str]:
        return [describe(row) for row in self.shipped.of_severity("warning")]


def score(classwalk: Classwalk, application: Application) -> Score:
    broken = breakages(application)
    shipped = classwalk.check(Copy.healthy(application))
    result = Score(application, len(broken), shipped, jvm.provoked_errors(Copy.healthy(application)))
    for breakage in broken:
        run = jvm.run(breakage.copy)
        if run.works:
            continue
        description = f"{breakage}\n    JVM: {run.summary()}"
        checked = classwalk.check(breakage.copy)
        errors = new_errors(shipped, checked)
        result.detected.count(bool(errors), f"{description}\n    {checked.command}")
        score_remedies(result, breakage, errors, checked)
        if run.loading_errors():
            result.detected_of_logged.count(bool(errors), str(breakage))
            explained = classwalk.explain(breakage.copy, run.log)
            score_explanations(result, breakage, explained.rows, f"{description}\n    {explained.command}")
            score_remedies(result, breakage, explained.rows, explained)
    return result


def new_errors(shipped: Answer, broken: Answer) -> list[Row]:
    known = {key for row in shipped.of_severity("error") for key in keys_of(row)}
    return [row for row in broken.of_severity("error") if keys_of(row) - known]


def keys_of(finding: Row) -> set[tuple[str, str]]:
    """The keys under which a baseline would list the finding."""
    return {(finding["kind"], subject) for subject in finding["subjects"] or [finding["subject"]]}


def describe(row: Row) -> str:
    roots = ", ".join(Path(root).name for root in row["roots"][:3])
    return f"{row.get('kind') or row['cause']} {row['subject']} [{roots}]"


def score_remedies(result: Score, breakage: Breakage, rows: list[Row], answer: Answer) -> None:
    for action, root in sorted({(row["remedy"]["action"], row["remedy"]["root"]) for row in rows if row["remedy"]}):
        description = f"{breakage}: {action} {Path(root).name}\n    {answer.command}"
        fixed = remedied(breakage.copy, action, root)
        if fixed is None:
            result.remedies.count(False, f"{description}\n    which is no jar of the application")
        else:
            run = jvm.run(fixed)
            result.remedies.count(run.works, f"{description}\n    JVM: {run.summary()}")


def remedied(copy: Copy, action: str, root: str) -> Copy | None:
    jar = copy.jar_at(root)
    if jar is None:
        return None
    match action:
        case "without":
            return copy.without(jar.name) if len(copy.jars) > 1 else None
        case "first":
            return copy.with_first(jar)
        case "move" if copy.application.shape == "war":
            return copy.with_in_container(jar)
    raise SystemExit(f"the benchmark cannot apply the remedy `{action}` to {root}")


def score_explanations(result: Score, breakage: Breakage, explanations: list[Row], description: str) -> None:
    first = explanations[0] if explanations else None
    description += f"\n    explain: {describe(first) if first else 'nothing'}"
    result.blamed.count(first is not None and blames_rightly(breakage, first), description)
    result.not_denied.count(first is not None and not any(row["cause"] in DENIALS for row in explanations), description)
    library = artifact_of(breakage.library)
    if breakage.way == "deleted" and any(library in declared_in(jar.file) for jar in breakage.copy.jars):
        wanted = [(row.get("wanted") or {}).get("name") for row in explanations]
        result.named.count(library in wanted, f"{description}\n    wanted: {wanted}")


def blames_rightly(breakage: Breakage, explanation: Row) -> bool:
    """The old release comes first. For a missing class, a jar that names it comes first, and any old release later."""
    roots: list[str] = explanation["roots"]
    if not roots:
        return False
    jars = [breakage.copy.jar_at(root) for root in roots]
    if breakage.old_jar and jars[0] == breakage.old_jar:
        return True
    if breakage.old_jar and breakage.old_jar not in jars:
        return False
    is_missing_class = explanation["cause"] == "missing" or explanation["error"] in MISSING_CLASS_ERRORS
    if jars[0] is None:
        return is_missing_class and roots[0].rstrip("/").endswith("-INF/classes")
    return is_missing_class and mentions(jars[0].file, explanation["subject"])


def mentions(jar: Path, class_name: str) -> bool:
    name = re.compile(re.escape(class_name).replace(r"\.", "[./]").encode())
    with zipfile.ZipFile(jar) as archive:
        return any(name.search(archive.read(entry)) for entry in archive.infolist())


@cache
def declared_in(jar: Path) -> set[str]:
    """The dependencies that its embedded POMs name."""
    with zipfile.ZipFile(jar) as archive:
        poms = [name for name in archive.namelist() if re.fullmatch(r"META-INF/maven/.*/pom\.xml", name)]
        text = "".join(archive.read(pom).decode(errors="replace") for pom in poms)
    text = re.sub(r"<(dependencyManagement|build|exclusions)>.*?</\1>|<!--.*?-->", "", text, flags=re.DOTALL)
    return set(re.findall(r"<dependency>.*?<artifactId>(.*?)</artifactId>", text, flags=re.DOTALL))
