"""The projects that are measured, as `tuning.toml` and `frozen.toml` list them."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

HERE = Path(__file__).resolve().parent
PROJECT = HERE.parent.parent
NEEDS = (PROJECT / "target/needs").resolve()
CACHE = NEEDS / "upgrades"
HALVES = ("tuning", "frozen")
WORKLOADS: dict[str, str] = tomllib.loads((HERE / "workloads.toml").read_text())


@dataclass(frozen=True)
class Case:
    """A library is `group:name[:version]`, and then any of `scope=SCOPE` and `exclude=GROUP:NAME`."""

    name: str
    half: str
    workload: str
    libraries: list[str]
    # For a conflict: how it arises, and the libraries of which one has to be changed or brought back.
    arises: str = ""
    change: list[str] = field(default_factory=list)
    tool: Literal["maven", "gradle"] = "maven"
    shape: Literal["class-path", "test", "spring-boot", "fat-jar", "war"] = "class-path"
    # A published parent POM, and BOMs to import.
    parent: str | None = None
    boms: list[str] = field(default_factory=list)
    # Libraries that the project's own parent POM manages. That POM then has the properties too.
    inherited: list[str] = field(default_factory=list)
    properties: dict[str, str] = field(default_factory=dict)
    # Libraries of a profile that is active.
    profile: list[str] = field(default_factory=list)
    # More text for the Gradle script, and for the main class.
    script: str = ""
    members: str = ""

    @property
    def is_conflict(self) -> bool:
        return bool(self.change)


def cases() -> list[Case]:
    return [
        Case(name=name, half=half, **table)
        for half in HALVES
        for name, table in tomllib.loads((HERE / f"{half}.toml").read_text()).items()
    ]
