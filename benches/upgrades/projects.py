"""Builds projects with their own tool, and runs them on a real JVM. Each distinct project is built and run once."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from cases import CACHE, HERE, NEEDS, Case
from files import element, pom

JDK = NEEDS / "jdk17"
TOMCAT_HOME = Path("/usr/share/tomcat10")
QUICK_START = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"]
TOOL_OPTIONS = " ".join([*QUICK_START, "-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote"])
ENVIRONMENT = os.environ | {
    "JAVA_HOME": str(JDK),
    "PATH": f"{NEEDS / 'conda-gradle/bin'}:{os.environ['PATH']}",
    "MAVEN_OPTS": f"{TOOL_OPTIONS} -Xms256m",
    "GRADLE_OPTS": f'{TOOL_OPTIONS} "-Dorg.gradle.jvmargs={TOOL_OPTIONS}" -Dorg.gradle.daemon.idletimeout=600000',
}
CLASS_PATH_GOAL = [
    "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath",
    "-Dmdep.outputFile=class-path.txt",
]
SERVER_XML = """<Server port="-1"><Service name="Catalina"><Engine name="Catalina" defaultHost="localhost">
<Host name="localhost" appBase="webapps"/></Engine></Service></Server>"""
TIMEOUT_SECONDS = 400

Verdict = Literal["works", "crashes", "does not build"]


@dataclass(frozen=True)
class Project:
    case: Case
    files: dict[str, str]

    @property
    def folder(self) -> Path:
        digest = hashlib.sha256(json.dumps(self.files, sort_keys=True).encode()).hexdigest()
        return CACHE / self.case.name / digest[:12]

    @property
    def log(self) -> Path:
        return self.folder / "log.txt"

    @property
    def archive(self) -> Path | None:
        """What it ships, unless that needs a class path."""
        ending = {"spring-boot": "jar", "fat-jar": "jar", "war": "war"}.get(self.case.shape)
        return self.folder / f"target/shop.{ending}" if ending else None

    def verdict(self) -> str | None:
        file = self.folder / "verdict.txt"
        return file.read_text() if file.exists() else None

    def class_path(self) -> str:
        own = [self.folder / "target" / name for name in ("test-classes", "classes")]
        return ":".join([*(str(path) for path in own if path.exists()), (self.folder / "class-path.txt").read_text()])

    def lay_out(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        for name, text in self.files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_text(text)


def judge(projects: list[Project]) -> None:
    """Gives each a verdict and a log."""
    new = [project for project in projects if project.verdict() is None]
    for project in new:
        project.lay_out()
    together = [project for project in new if project.case.tool == "maven" and project.case.shape != "test"]
    class_paths = [project for project in together if not project.archive]
    build_together(class_paths, ["compile", *CLASS_PATH_GOAL, "-DincludeScope=runtime"])
    build_together([project for project in together if project.archive], ["package"])
    for project in new:
        (project.folder / "verdict.txt").write_text(run(project))


def build_together(projects: list[Project], goals: list[str]) -> None:
    """One reactor saves starting Maven for each. A project that spoils the whole reactor is found by `run`."""
    if projects:
        reactor = CACHE / "reactor"
        reactor.mkdir(exist_ok=True)
        modules = (f"<module>../{project.folder.relative_to(CACHE)}</module>" for project in projects)
        (reactor / "pom.xml").write_text(pom("all", "<packaging>pom</packaging>", element("modules", *modules)))
        call(["mvn", "--batch-mode", "--fail-at-end", *goals], reactor, reactor / "log.txt")


def call(command: list[str], folder: Path, log: Path) -> bool:
    with log.open("wb") as output:
        done = subprocess.run(command, cwd=folder, env=ENVIRONMENT, stdout=output, stderr=output, check=False)
    return done.returncode == 0


def run(project: Project) -> Verdict:
    folder, log = project.folder, project.log
    made = project.archive or folder / "class-path.txt"
    if project.case.shape == "test":
        fork = f"-DargLine={' '.join(QUICK_START)}"
        if call(["mvn", "--batch-mode", "test-compile", *CLASS_PATH_GOAL, "surefire:test", fork], folder, log):
            return "works" if "Tests run: 1, Failures: 0" in log.read_text() else "crashes"
        return "crashes" if made.exists() else "does not build"
    if project.case.tool == "gradle":
        call(["gradle", "--console=plain", "classPath"], folder, log)
    elif not made.exists():
        goals = ["package"] if project.archive else ["compile", *CLASS_PATH_GOAL, "-DincludeScope=runtime"]
        call(["mvn", "--batch-mode", *goals], folder, log)
    if not made.exists():
        return "does not build"
    with tempfile.TemporaryDirectory() as scratch, log.open("wb") as output:
        offline = ["unshare", "--map-root-user", "--net", sys.executable, str(HERE / "loopback.py")]
        command = [*offline, str(JDK / "bin/java"), *QUICK_START, *launch(project, Path(scratch))]
        subprocess.run(command, cwd=scratch, stdout=output, stderr=output, timeout=TIMEOUT_SECONDS, check=False)
    return "works" if "the workload is done" in log.read_text(errors="replace") else "crashes"


def launch(project: Project, scratch: Path) -> list[str]:
    if project.archive is None:
        return ["-cp", project.class_path(), "shop.Shop"]
    if project.case.shape != "war":
        return ["-jar", str(project.archive)]
    for name in ("conf", "webapps"):
        (scratch / name).mkdir()
    (scratch / "conf/server.xml").write_text(SERVER_XML)
    (scratch / "conf/catalina.properties").write_text('common.loader="${catalina.home}/lib/*.jar"\n')
    shutil.copy(project.archive, scratch / "webapps")
    homes = [f"-Dcatalina.home={TOMCAT_HOME}", f"-Dcatalina.base={scratch}"]
    jars = f"{TOMCAT_HOME}/bin/bootstrap.jar:{TOMCAT_HOME}/bin/tomcat-juli.jar"
    return [*homes, "-cp", jars, "org.apache.catalina.startup.Bootstrap", "start"]
