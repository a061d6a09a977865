"""A copy of an application: which jars it has, how they lie on disk, and how it is started."""

import hashlib
import os
import re
import shutil
import zipfile
from dataclasses import dataclass, replace
from pathlib import Path

from applications import CACHE, HERE, JDK, TOMCAT_HOME, Application

BOOT_LIB = "BOOT-INF/lib/"
BOOT_INDEX = "BOOT-INF/classpath.idx"


@dataclass(frozen=True)
class Jar:
    """A file, and its name in the copy."""

    name: str
    file: Path

    @staticmethod
    def of(file: Path) -> "Jar":
        return Jar(file.name, file)


@dataclass(frozen=True)
class Copy:
    application: Application
    jars: tuple[Jar, ...]
    # A WAR's jars have no order, so one that has to come first is mounted with PreResources.
    first_is_pinned: bool = False
    # A WAR's jars that were moved to Tomcat's own lib folder.
    in_container: tuple[Jar, ...] = ()

    @staticmethod
    def healthy(application: Application) -> "Copy":
        if application.shape == "fat-jar":
            return Copy(application, (Jar.of(application.packed),))
        jars = application.jars()
        if application.shape == "spring-boot":
            by_name = {jar.name: jar for jar in jars}
            with zipfile.ZipFile(application.packed) as packed:
                names = [name.removeprefix(BOOT_LIB) for name in packed.namelist()]
            jars = [by_name[name] for name in names if name in by_name]
        if application.shape == "class-path" and application.sources:
            jars = [application.packed, *jars]
        return Copy(application, tuple(map(Jar.of, jars)))

    def without(self, name: str) -> "Copy":
        still_pinned = self.first_is_pinned and self.jars[0].name != name
        return replace(self, jars=tuple(jar for jar in self.jars if jar.name != name), first_is_pinned=still_pinned)

    def replacing(self, name: str, other: Jar) -> "Copy":
        return replace(self, jars=tuple(other if jar.name == name else jar for jar in self.jars))

    def with_first(self, first: Jar) -> "Copy":
        jars = (first, *(jar for jar in self.jars if jar != first))
        return replace(self, jars=jars, first_is_pinned=self.application.shape == "war")

    def with_in_container(self, jar: Jar) -> "Copy":
        return replace(self.without(jar.name), in_container=(*self.in_container, jar))

    def jar_at(self, root: str) -> Jar | None:
        """The jar that classwalk calls `root`."""
        inside = root.startswith(str(self.folder))
        return next((jar for jar in self.jars if inside and root.endswith(f"/{jar.name}")), None)

    @property
    def folder(self) -> Path:
        """Named by content, so that a remedy that restores another copy finds that copy's verdict."""
        jars = [(jar.name, jar.file.name) for jar in (*self.jars, *self.in_container)]
        content = repr((jars, self.first_is_pinned, len(self.in_container)))
        return CACHE / "copies" / self.application.name / hashlib.sha256(content.encode()).hexdigest()[:10]

    def lay_out(self) -> None:
        done = self.folder / "laid-out"
        if done.exists():
            return
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir(parents=True)
        match self.application.shape:
            case "class-path" | "fat-jar":
                link_all(self.jars, self.folder / "lib")
            case "spring-boot":
                self.pack_boot_jar()
            case "war":
                self.make_tomcat_base()
        done.touch()

    def pack_boot_jar(self) -> None:
        libraries = {BOOT_LIB + jar.name for jar in self.application.jars()}
        with zipfile.ZipFile(self.application.packed) as packed, zipfile.ZipFile(self.folder / "app.jar", "w") as out:
            kept = [entry for entry in packed.infolist() if entry.filename not in libraries | {BOOT_INDEX}]
            for jar in self.jars:
                out.write(jar.file, BOOT_LIB + jar.name)
            for entry in kept:
                out.writestr(entry, packed.read(entry))
            nested = [name for name in out.namelist() if name.startswith(BOOT_LIB) and name.endswith(".jar")]
            out.writestr(BOOT_INDEX, "".join(f'- "{name}"\n' for name in nested))

    def make_tomcat_base(self) -> None:
        base = self.folder / "tomcat"
        shutil.copytree(HERE / "tomcat", base / "conf")
        web_inf = base / "webapps/shop/WEB-INF"
        shutil.copytree(self.application.build / "target/classes", web_inf / "classes")
        pinned = self.jars[:1] if self.first_is_pinned else ()
        link_all(self.jars[len(pinned) :], web_inf / "lib")
        link_all(pinned, base / "first")
        link_all(self.in_container, base / "lib")
        mounts = "".join(
            f'<PreResources className="org.apache.catalina.webresources.FileResourceSet" '
            f'base="{base / "first" / jar.name}" webAppMount="/WEB-INF/lib/{jar.name}"/>'
            for jar in pinned
        )
        (base / "conf/context.xml").write_text(f"<Context><Resources>{mounts}</Resources></Context>\n")

    def class_path(self) -> str:
        return ":".join(str(self.folder / "lib" / jar.name) for jar in self.jars)

    def launch(self) -> list[str]:
        """The arguments of `java`, up to the main class."""
        application = self.application
        class_path = self.class_path()
        match application.shape:
            case "class-path":
                return [*application.options, "-cp", class_path, application.main]
            case "fat-jar" if len(self.jars) == 1:
                return ["-jar", class_path]
            case "fat-jar":
                return launch_like_manifest(application.packed, class_path)
            case "spring-boot":
                return ["-jar", str(self.folder / "app.jar")]
        return [
            f"-Dcatalina.home={TOMCAT_HOME}",
            f"-Dcatalina.base={self.folder / 'tomcat'}",
            *("-cp", f"{TOMCAT_HOME}/bin/bootstrap.jar:{TOMCAT_HOME}/bin/tomcat-juli.jar"),
            "org.apache.catalina.startup.Bootstrap",
        ]

    def target(self, as_folder: bool = False) -> list[str]:
        """What classwalk is told. As a folder, a plain class path has neither its order nor its main class."""
        if as_folder and self.application.shape == "class-path":
            return ["--jdk", str(JDK), str(self.folder / "lib")]
        # In a file, since a class path is too long to read in a list of misses.
        arguments = self.folder / "java-arguments"
        if not arguments.exists():
            arguments.write_text("".join(f'"{argument}"\n' for argument in self.launch()))
        return ["--jdk", str(JDK), "--", "java", f"@{arguments}"]


def launch_like_manifest(jar: Path, class_path: str) -> list[str]:
    """`-jar` ignores the class path, so what the manifest asks for has to be spelled out."""
    with zipfile.ZipFile(jar) as archive:
        manifest = re.sub(r"\r?\n ", "", archive.read("META-INF/MANIFEST.MF").decode())
    headers = dict(re.findall(r"^([\w-]+): (.*?)\r?$", manifest, re.MULTILINE))
    options = [
        f"--{header.lower()}={package}=ALL-UNNAMED"
        for header in ("Add-Exports", "Add-Opens")
        for package in headers.get(header, "").split()
    ]
    return [*options, "-cp", class_path, headers["Main-Class"]]


def link_all(jars: tuple[Jar, ...], folder: Path) -> None:
    folder.mkdir(parents=True)
    for jar in jars:
        try:
            os.link(jar.file, folder / jar.name)
        except OSError:  # The local repository is on another file system.
            shutil.copy(jar.file, folder / jar.name)
