"""classwalk beside its peers, on the sample of copies that they are run on."""

from dataclasses import dataclass, field

import tables
from answers import Classwalk
from applications import Application
from copies import Copy
from peers import PEERS, Peer, sample
from score import new_errors


@dataclass
class Result:
    name: str
    detected: list[bool] = field(default_factory=list)
    # For each application as shipped.
    problems: list[int] = field(default_factory=list)
    cpu_seconds: list[float] = field(default_factory=list)

    def row(self) -> list[object]:
        quiet = f"{self.problems.count(0)} of {len(self.problems)}"
        rate = tables.share(sum(self.detected), len(self.detected))
        return [self.name, rate, f"{sum(self.problems):,}", quiet, f"{sum(self.cpu_seconds):.1f}"]


def of_classwalk(classwalk: Classwalk, applications: list[Application]) -> Result:
    result = Result("classwalk")
    for application in applications:
        shipped = classwalk.check(Copy.healthy(application))
        result.problems.append(len(shipped.of_severity("error")))
        result.cpu_seconds.append(shipped.cpu_seconds)
        result.detected += [bool(new_errors(shipped, classwalk.check(each.copy))) for each in sample(application)]
    return result


def of_peer(peer: Peer, applications: list[Application]) -> Result:
    result = Result(peer.name)
    for application in applications:
        shipped = peer.report(Copy.healthy(application))
        result.problems.append(len(shipped.problems))
        result.cpu_seconds.append(shipped.cpu_seconds)
        result.detected += [bool(peer.report(each.copy).problems - shipped.problems) for each in sample(application)]
    return result


def table(classwalk: Classwalk, applications: list[Application]) -> str:
    results = [of_classwalk(classwalk, applications), *(of_peer(peer, applications) for peer in PEERS)]
    header = ["", "crashes with a new problem", "problems as shipped", "applications with none", "CPU seconds"]
    return tables.table(header, [result.row() for result in results])
