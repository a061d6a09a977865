"""Has Maven fetch the applications and the old releases that break them, and build the ones written here."""

import hashlib
import os
import subprocess
from pathlib import Path

from applications import CACHE, HERE, JDK, Application

OLD_RELEASES = CACHE / "maven/old-releases/target"
SERVLET_API = "jakarta.servlet:jakarta.servlet-api:6.0.0"
MAVEN_ENVIRONMENT = os.environ | {"JAVA_HOME": str(JDK), "MAVEN_OPTS": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"}
COORDINATES = ("groupId", "artifactId", "version", "type", "classifier")


def fetch(applications: list[Application]) -> None:
    for application in applications:
        build(application.build, project_of(application), application.sources)
    build(OLD_RELEASES.parent, project("old-releases", copying(old_releases())))


def old_releases() -> list[str]:
    return [line for line in (HERE / "old-releases.txt").read_text().splitlines() if line[:1] not in ("", "#")]


def old_release_of(library: Path) -> Path | None:
    """The old release of a file of the local repository, if one is listed."""
    for group, artifact, version in (line.split(":") for line in old_releases()):
        if library.parent.parent.match(f"{group.replace('.', '/')}/{artifact}") and library.parent.name != version:
            return OLD_RELEASES / f"{artifact}-{version}.jar"
    return None


def build(folder: Path, pom: str, sources: str | None = None) -> None:
    """Runs Maven on `pom`, unless it already has with the same POM and sources."""
    files = sorted((HERE / "sources" / sources).rglob("*.java")) if sources else []
    text = pom.replace(str(HERE), "") + "".join(file.read_text() for file in files)
    digest = hashlib.sha256(text.encode()).hexdigest()
    stamp = folder / "built"
    if stamp.exists() and stamp.read_text() == digest:
        return
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "pom.xml").write_text(pom)
    phase = "package" if sources else "validate"
    subprocess.run(["mvn", "--batch-mode", "--quiet", phase], cwd=folder, env=MAVEN_ENVIRONMENT, check=True)
    stamp.write_text(digest)


def project_of(application: Application) -> str:
    executions = execution(
        "build-classpath", "<outputFile>class-path.txt</outputFile><includeScope>runtime</includeScope>"
    )
    if application.jar:
        executions += copying([application.jar], f"<destFileName>{application.name}.jar</destFileName>")
    dependencies = "".join(map(dependency, application.libraries))
    if application.shape == "war":
        dependencies += dependency(SERVLET_API, "<scope>provided</scope>")
    return project(application.name, executions, dependencies, application.parent, application.sources)


def project(
    name: str, executions: str, dependencies: str = "", parent: str | None = None, sources: str | None = None
) -> str:
    plugins = plugin("dependency", "3.8.1", f"<executions>{executions}</executions>")
    if sources:
        lint = "".join(f"<arg>{flag}</arg>" for flag in ("-parameters", "-Xlint:all,-classfile,-path", "-Werror"))
        settings = f"<release>17</release><proc>none</proc><compilerArgs>{lint}</compilerArgs>"
        plugins += plugin("compiler", "3.14.0", f"<configuration>{settings}</configuration>")
        plugins += plugin("resources", "3.3.1") + plugin("surefire", "3.5.3") + plugin("jar", "3.4.2")
    if parent:
        plugins += f"<plugin>{coordinates('org.springframework.boot:spring-boot-maven-plugin')}</plugin>"
    return f"""<project>
  <modelVersion>4.0.0</modelVersion>
  {f"<parent>{coordinates(parent)}<relativePath/></parent>" if parent else ""}
  {coordinates(f"shop:{name}:1.0")}
  <properties><project.build.sourceEncoding>UTF-8</project.build.sourceEncoding></properties>
  <dependencies>{dependencies}</dependencies>
  <build>
    <finalName>{name}</finalName>
    {f"<sourceDirectory>{HERE / 'sources' / sources}</sourceDirectory>" if sources else ""}
    <plugins>{plugins}</plugins>
  </build>
</project>
"""


def coordinates(text: str) -> str:
    return "".join(f"<{tag}>{value}</{tag}>" for tag, value in zip(COORDINATES, text.split(":"), strict=False))


def dependency(artifact: str, body: str = "") -> str:
    return f"<dependency>{coordinates(artifact)}{body}</dependency>"


def plugin(name: str, version: str, body: str = "") -> str:
    return f"<plugin>{coordinates(f'org.apache.maven.plugins:maven-{name}-plugin:{version}')}{body}</plugin>"


def execution(goal: str, configuration: str) -> str:
    return (
        f"<execution><id>{goal}</id><phase>validate</phase><goals><goal>{goal}</goal></goals>"
        f"<configuration>{configuration}</configuration></execution>"
    )


def copying(artifacts: list[str], renaming: str = "") -> str:
    items = "".join(f"<artifactItem>{coordinates(artifact)}{renaming}</artifactItem>" for artifact in artifacts)
    return execution("copy", f"<outputDirectory>target</outputDirectory><artifactItems>{items}</artifactItems>")
