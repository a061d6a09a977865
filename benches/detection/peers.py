"""Other checkers, run once on a sample of the same copies. What each reported is kept beside the copy."""

import json
import re
import tempfile
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import fetch
import jvm
from applications import CACHE, JDK, TOMCAT_HOME, Application
from breakage import Breakage, breakages
from copies import Copy
from processes import Finished, timed

JARHC = "org.jarhc:jarhc:3.0.0"
JARHC_BUILD = CACHE / "maven/jarhc"
MISSINGLINK = "com.spotify:missinglink-maven-plugin:0.2.5"
# The newest core that is served, and an ASM that reads the JDK's classes.
MISSINGLINK_LIBRARIES = ["com.spotify:missinglink-core:0.2.2", "org.ow2.asm:asm:9.8", "org.ow2.asm:asm-tree:9.8"]
DUPLICATE_FINDER = "org.basepom.maven:duplicate-finder-maven-plugin:2.0.1"


@dataclass(frozen=True)
class Report:
    """Each problem is worded without the names of jars, so that a renamed jar alone is nothing new."""

    problems: set[str]
    cpu_seconds: float


@dataclass(frozen=True)
class Peer:
    name: str
    # Runs it in an empty folder.
    check: Callable[[Copy, Path], Report]

    def report(self, copy: Copy) -> Report:
        kept = copy.folder / f"{self.name}.json"
        if not kept.exists():
            with tempfile.TemporaryDirectory() as scratch:
                report = self.check(copy, Path(scratch))
            kept.write_text(json.dumps({"problems": sorted(report.problems), "cpu_seconds": report.cpu_seconds}))
        fields = json.loads(kept.read_text())
        return Report(set(fields["problems"]), fields["cpu_seconds"])


def sample(application: Application) -> list[Breakage]:
    """For each way of breaking it, the first copy that crashes."""
    crashing = [breakage for breakage in breakages(application) if not jvm.run(breakage.copy).works]
    return list({breakage.way: breakage for breakage in reversed(crashing)}.values())


def own_classes(copy: Copy) -> list[Path]:
    return [copy.application.build / "target/classes"] if copy.application.sources else []


def provided(copy: Copy) -> list[Path]:
    return [TOMCAT_HOME / "lib/servlet-api.jar"] if copy.application.shape == "war" else []


def libraries(copy: Copy) -> list[Path]:
    return [jar.file for jar in copy.jars]


def jdeps(copy: Copy, scratch: Path) -> Report:
    """The module descriptors are left out: jdeps would stop at the first `requires` that it cannot resolve."""
    jars = [without_module_info(jar, scratch / f"{at}.jar") for at, jar in enumerate(libraries(copy) + provided(copy))]
    inputs = [*map(str, own_classes(copy) + jars)]
    quick_start = [f"-J{option}" for option in jvm.QUICK_START]
    done = timed([str(JDK / "bin/jdeps"), *quick_start, "--missing-deps", "--multi-release", "17", *inputs]).checked()
    return Report(set(re.findall(r"^ +\S+ +-> (\S+) +not found$", done.out, re.MULTILINE)), done.cpu_seconds)


def without_module_info(jar: Path, copy: Path) -> Path:
    with zipfile.ZipFile(jar) as source, zipfile.ZipFile(copy, "w") as out:
        for name in dict.fromkeys(source.namelist()):
            if not name.endswith("module-info.class"):
                out.writestr(name, source.read(name))
    return copy


def jarhc(copy: Copy, scratch: Path) -> Report:
    listing = fetch.execution("build-classpath", "<outputFile>class-path.txt</outputFile>")
    fetch.build(JARHC_BUILD, fetch.project("jarhc", listing, fetch.dependency(JARHC)))
    own = [copy.application.packed] if copy.application.sources else []
    options = [
        "--sections",
        "bc,dc",
        "--release",
        "17",
        "--output",
        str(scratch / "report.json"),
        "--data",
        str(scratch),
    ]
    options += [word for jar in provided(copy) for word in ("--provided", str(jar))]
    # It would look up each jar's checksum on the network. With an empty hosts file no name resolves.
    (scratch / "hosts").touch()
    java = [str(JDK / "bin/java"), *jvm.QUICK_START, f"-Djdk.net.hosts.file={scratch / 'hosts'}"]
    java += ["-cp", (JARHC_BUILD / "class-path.txt").read_text()]
    done = timed([*java, "org.jarhc.Main", *options, *map(str, own + libraries(copy))]).checked()
    compatibility, duplicates = json.loads((scratch / "report.json").read_text())["sections"]
    problems = {line for _, issues in rows_of(compatibility) for line in issues.splitlines() if line.startswith("•")}
    problems |= {name for name, _, likeness in rows_of(duplicates) if "Different API" in likeness}
    return Report(problems, done.cpu_seconds)


def rows_of(section: dict[str, Any]) -> list[list[str]]:
    return [row for table in section["content"] if isinstance(table, dict) for row in table.get("rows", [])]


def missinglink(copy: Copy, scratch: Path) -> Report:
    """The project's own classes, from which it starts, are those of the jar with the main class."""
    classes = scratch / "target/classes"
    classes.parent.mkdir()
    jars = libraries(copy) + provided(copy)
    if copy.application.sources:
        classes.symlink_to(own_classes(copy)[0])
    else:
        main_jar = next(jar for jar in jars if jar.name == copy.application.main_jar().name or is_repacked(jar))
        with zipfile.ZipFile(main_jar) as archive:
            archive.extractall(classes)
        jars.remove(main_jar)
    settings = "<includeScopes><includeScope>system</includeScope></includeScopes>"
    done = check_with_plugin(MISSINGLINK, settings, MISSINGLINK_LIBRARIES, jars, scratch)
    return Report(set(re.findall(r"Problem: (.*)", done.out)), done.cpu_seconds)


def is_repacked(jar: Path) -> bool:
    return jar.parent == CACHE / "fat-jars"


def duplicate_finder(copy: Copy, scratch: Path) -> Report:
    settings = "<checkTestClasspath>false</checkTestClasspath>"
    done = check_with_plugin(DUPLICATE_FINDER, settings, [], libraries(copy), scratch)
    return Report(set(re.findall(r"^\[WARNING\]   (\S+)$", done.out, re.MULTILINE)), done.cpu_seconds)


def check_with_plugin(plugin: str, settings: str, needs: list[str], jars: list[Path], scratch: Path) -> Finished:
    """Runs the plugin's `check` goal on a project that depends on exactly these jars."""
    dependencies = "".join(
        fetch.dependency(f"copy:jar-{at}:1", f"<scope>system</scope><systemPath>{jar}</systemPath>")
        for at, jar in enumerate(jars)
    )
    body = (
        f"<configuration>{settings}</configuration><dependencies>{''.join(map(fetch.dependency, needs))}</dependencies>"
    )
    plugins = f"<plugin>{fetch.coordinates(plugin)}{body}</plugin>"
    (scratch / "pom.xml").write_text(
        f"<project><modelVersion>4.0.0</modelVersion>{fetch.coordinates('shop:copy:1.0')}"
        f"<dependencies>{dependencies}</dependencies><build><plugins>{plugins}</plugins></build></project>"
    )
    return timed(["mvn", "--batch-mode", f"{plugin}:check"], scratch, fetch.MAVEN_ENVIRONMENT).checked()


PEERS = [
    Peer("jdeps", jdeps),
    Peer("missinglink", missinglink),
    Peer("JarHC", jarhc),
    Peer("duplicate-finder", duplicate_finder),
]
