"""Asks a classwalk binary about a copy."""

import json
import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from copies import Copy
from processes import timed

Row = dict[str, Any]


@dataclass(frozen=True)
class Answer:
    rows: list[Row]
    cpu_seconds: float
    # The same question, for a shell and in text.
    command: str

    def of_severity(self, severity: str) -> list[Row]:
        return [row for row in self.rows if row["severity"] == severity]


@dataclass(frozen=True)
class Classwalk:
    binary: Path
    as_folders: bool

    def check(self, copy: Copy) -> Answer:
        return self.ask(["check"], copy)

    def explain(self, copy: Copy, log: Path) -> Answer:
        return self.ask(["explain", str(log)], copy)

    def ask(self, question: list[str], copy: Copy) -> Answer:
        copy.lay_out()
        command, target = [str(self.binary), *question], copy.target(self.as_folders)
        done = timed([*command, "--json", *target]).checked(highest_status=1)
        rows = [json.loads(line) for line in done.out.splitlines()]
        return Answer(rows, done.cpu_seconds, shlex.join(command + target))
