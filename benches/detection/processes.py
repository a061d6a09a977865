"""Runs a program to its end, and learns what it cost."""

import os
import shlex
import subprocess
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Finished:
    command: list[str]
    status: int
    out: str
    err: str
    cpu_seconds: float

    def checked(self, highest_status: int = 0) -> "Finished":
        if not 0 <= self.status <= highest_status:
            raise SystemExit(f"{shlex.join(self.command)}\nended with {self.status}: {(self.out + self.err)[-2000:]}")
        return self


def timed(command: list[str], folder: Path | None = None, environment: Mapping[str, str] | None = None) -> Finished:
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        child = subprocess.Popen(
            command, cwd=folder, env=environment or {}, stdin=subprocess.DEVNULL, stdout=out, stderr=err
        )
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        out.seek(0)
        err.seek(0)
        return Finished(command, child.returncode, out.read(), err.read(), usage.ru_utime + usage.ru_stime)
