"""Breaks an application in the ways that people do. A seed picks the libraries; classwalk has no say."""

import random
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import jvm
from applications import CACHE, Application, artifact_of
from copies import Copy, Jar
from fetch import old_release_of

Way = Literal["deleted", "downgraded", "bundled"]
COPIES_OF_EACH: dict[Way, int] = {"deleted": 5, "downgraded": 3, "bundled": 2}
# A name that does not give away which library is inside.
BUNDLE = "vendor-sdk-1.0.jar"


@dataclass(frozen=True)
class Breakage:
    way: Way
    library: Path
    copy: Copy
    # The jar that holds the old release, if there is one.
    old_jar: Jar | None

    def __str__(self) -> str:
        return f"{self.copy.application.name}, {artifact_of(self.library)} {self.way}"


def breakages(application: Application) -> list[Breakage]:
    healthy = Copy.healthy(application)
    used = used_libraries(healthy)
    # An old release would have to be relocated too.
    replaceable = [jar for jar in used if old_release_of(jar) and not application.relocated_to]
    found = []
    for way, count in COPIES_OF_EACH.items():
        candidates = used if way == "deleted" else replaceable
        chosen = random.Random(f"{application.name} {way}").sample(candidates, min(count, len(candidates)))
        found += [break_one(healthy, way, library) for library in chosen]
    return found


def used_libraries(healthy: Copy) -> list[Path]:
    """Those that the workload loads a class from, but for the main class's own. No other could make it crash."""
    application = healthy.application
    loaded = jvm.loaded_classes(healthy)
    main = application.main.replace(".", "/") + ".class"
    used = []
    for library in sorted(application.jars(), key=lambda jar: jar.name):
        entries = {application.relocated_to + name for name in entries_of(library)}
        is_the_application = main in entries or (application.shape == "fat-jar" and library == application.jars()[0])
        if entries & loaded and not is_the_application:
            used.append(library)
    return used


def break_one(healthy: Copy, way: Way, library: Path) -> Breakage:
    old = None if way == "deleted" else old_release_of(library)
    if way == "bundled" and old:
        bundle = Jar(BUNDLE, old)
        return Breakage(way, library, healthy.with_first(bundle), bundle)
    if healthy.application.shape == "fat-jar":
        fat_jar = Jar(healthy.jars[0].name, repacked(healthy.application, library, old))
        return Breakage(way, library, healthy.replacing(fat_jar.name, fat_jar), fat_jar if old else None)
    if old:
        return Breakage(way, library, healthy.replacing(library.name, Jar.of(old)), Jar.of(old))
    return Breakage(way, library, healthy.without(library.name), None)


def repacked(application: Application, library: Path, old: Path | None) -> Path:
    """The fat jar as its build would make it with `library` excluded, or with `old` in its place."""
    path = CACHE / "fat-jars" / f"{application.name}-{f'with-{old.name}' if old else f'without-{library.name}'}"
    if path.exists():
        return path
    path.parent.mkdir(exist_ok=True)
    own = entries_of(library)
    dropped = own | {application.relocated_to + name for name in own}
    draft = path.with_suffix(".draft")
    with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as out:
        with zipfile.ZipFile(application.packed) as fat:
            kept = dict.fromkeys(name for name in fat.namelist() if name not in dropped)
            for name in kept:
                out.writestr(name, fat.read(name))
        if old:
            with zipfile.ZipFile(old) as release:
                for name in sorted(entries_of(old) - kept.keys()):
                    out.writestr(name, release.read(name))
    return draft.rename(path)


def entries_of(library: Path) -> set[str]:
    """What belongs to this library alone in a fat jar. The rest of META-INF is merged or overwritten."""
    with zipfile.ZipFile(library) as archive:
        files = [name for name in archive.namelist() if not name.endswith(("/", "module-info.class"))]
    own_metadata = ("META-INF/maven/", "META-INF/versions/")
    return {name for name in files if not name.startswith("META-INF/") or name.startswith(own_metadata)}
