"""The applications that are measured, as `applications.toml` lists them, and where their files are kept."""

import tomllib
import zipfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

HERE = Path(__file__).resolve().parent
PROJECT = HERE.parent.parent
NEEDS = (PROJECT / "target/needs").resolve()
CACHE = NEEDS / "detection"
JDK = NEEDS / "jdk17"
TOMCAT_HOME = Path("/usr/share/tomcat10")

Half = Literal["tuning", "held-out"]
HALVES: tuple[Half, ...] = ("tuning", "held-out")


@dataclass(frozen=True)
class Application:
    name: str
    half: Half
    shape: Literal["class-path", "spring-boot", "war", "fat-jar"]
    libraries: list[str]
    quick: bool = False
    peers: bool = False
    parent: str | None = None
    sources: str | None = None
    jar: str | None = None
    relocated_to: str = ""
    main: str = ""
    options: list[str] = field(default_factory=list)
    arguments: list[str] = field(default_factory=list)
    requests: list[str] = field(default_factory=list)
    expect: str = ""
    creates: str | None = None
    provocations: list[list[str]] = field(default_factory=list)

    @property
    def build(self) -> Path:
        """The folder of the Maven module that fetches and compiles it."""
        return CACHE / "maven" / self.name

    @property
    def packed(self) -> Path:
        """The jar that was built from `sources`, or the fat jar as it is published."""
        return self.build / "target" / f"{self.name}.jar"

    def jars(self) -> list[Path]:
        """Its libraries in Maven's order, as files of the local repository."""
        listed = (self.build / "class-path.txt").read_text().split(":")
        return [Path(path) for path in listed if path.endswith(".jar")]

    def main_jar(self) -> Path:
        """The jar with the main class, for an application that is not built here."""
        if self.shape == "fat-jar":
            return self.packed
        entry = self.main.replace(".", "/") + ".class"
        return next(jar for jar in self.jars() if zipfile.Path(jar, entry).exists())


def artifact_of(jar: Path) -> str:
    """The artifact's name, for a file of the local repository."""
    return jar.parent.parent.name


def applications() -> list[Application]:
    tables = tomllib.loads((HERE / "applications.toml").read_text())
    return [
        Application(name=name, **{key.replace("-", "_"): value for key, value in table.items()})
        for name, table in tables.items()
    ]
