"""The results as the Markdown tables of docs/detection.md, and the targets that they must meet."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from applications import HALVES
from score import Score, Tally

MAX_WARNINGS = 15


@dataclass(frozen=True)
class Measure:
    title: str
    tally: Callable[[Score], Tally]
    target_percent: int

    def total(self, scores: list[Score]) -> tuple[int, int]:
        tallies = [self.tally(score) for score in scores]
        return sum(tally.good for tally in tallies), sum(tally.trials for tally in tallies)


MEASURES = [
    Measure("crashes that get a new error", lambda score: score.detected, 95),
    Measure("of those whose log shows a class-loading error", lambda score: score.detected_of_logged, 95),
    Measure("remedies after which the workload runs", lambda score: score.remedies, 95),
    Measure("logs where `explain` puts the jar at fault first", lambda score: score.blamed, 95),
    Measure("deleted libraries that it names, of those that a POM knows", lambda score: score.named, 100),
    Measure("logs that it reads and does not deny", lambda score: score.not_denied, 100),
]


def table(header: list[str], rows: Iterable[Iterable[object]]) -> str:
    lines = [f"| {' | '.join(map(str, row))} |" for row in [header, *rows]]
    return "\n".join([lines[0], "|---" * len(header) + "|", *lines[1:]]) + "\n"


def share(good: int, trials: int) -> str:
    return f"{good} of {trials} ({100 * good // trials}%)" if trials else "none"


def by_half(scores: list[Score]) -> str:
    halves = {half: [score for score in scores if score.application.half == half] for half in HALVES}
    groups = [group for group in halves.values() if group]
    rows = [
        [measure.title, f"{measure.target_percent}%", *(share(*measure.total(group)) for group in groups)]
        for measure in MEASURES
    ]
    errors = [str(sum(len(score.errors) for score in group)) for group in groups]
    warnings = [str(max(len(score.warnings) for score in group)) for group in groups]
    reproduced = [str(sum(len(score.reproduced_errors) for score in group)) for group in groups]
    rows[2:2] = [
        ["errors on the applications as shipped, not reproduced on a JVM", "0", *errors],
        ["and those that are", "", *reproduced],
        ["most warnings on one application", str(MAX_WARNINGS), *warnings],
    ]
    slowest = [f"{max(score.shipped.cpu_seconds for score in group):.1f}" for group in groups]
    rows.append(["most CPU seconds for one `check`", "", *slowest])
    return table(["", "target", *(half for half, group in halves.items() if group)], rows)


def by_application(scores: list[Score]) -> str:
    header = ["application", "half", "shape", "copies", "crash", "detected", "errors", "warnings", "CPU seconds"]
    rows = [
        [
            *(score.application.name, score.application.half, score.application.shape),
            *(score.copies, score.detected.trials, score.detected.good),
            *(len(score.errors), len(score.warnings), f"{score.shipped.cpu_seconds:.1f}"),
        ]
        for score in scores
    ]
    return table(header, rows)


def details(score: Score) -> str:
    """Everything that counted against classwalk."""
    lines = [f"error as shipped: {error}" for error in score.errors]
    lines += [f"error as shipped, reproduced: {error}" for error in score.reproduced_errors]
    lines += [f"warning as shipped: {warning}" for warning in score.warnings]
    for label, tally in [
        ("not detected", score.detected),
        ("remedy fails", score.remedies),
        ("wrong blame", score.blamed),
        ("library not named", score.named),
        ("denied or not read", score.not_denied),
    ]:
        lines += [f"{label}: {miss}" for miss in tally.misses]
    return "".join(f"{line}\n" for line in [f"== {score.application.name}: {score.shipped.command}", *lines])


def shortfalls(scores: list[Score]) -> list[str]:
    found = [f"{score.application.name} has errors as shipped" for score in scores if score.errors]
    found += [
        f"{score.application.name} has too many warnings" for score in scores if len(score.warnings) > MAX_WARNINGS
    ]
    for measure in MEASURES:
        good, trials = measure.total(scores)
        if trials == 0 or 100 * good < measure.target_percent * trials:
            found.append(f"{measure.title}: {share(good, trials)}, and the target is {measure.target_percent}%")
    return found
