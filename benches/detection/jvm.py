"""Runs a copy's workload on a real JVM, once: the verdict and the log are kept beside the copy."""

import fcntl
import http.client
import json
import re
import shutil
import socket
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from applications import HERE, JDK, TOMCAT_HOME
from copies import Copy

QUICK_START = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"]
# Generous, since a slow machine must not turn into a crash. Running out of it stops the benchmark.
TIMEOUT_SECONDS = 400
LOADING_ERROR = re.compile(
    r"java\.lang\.(ClassNotFoundException|ClassCastException|(NoClassDefFound|NoSuchMethod|NoSuchField|AbstractMethod"
    r"|IncompatibleClassChange|IllegalAccess|Instantiation|Verify|Linkage)Error)\b.*"
    r"|java\.util\.ServiceConfigurationError.*|The following method did not exist"
)


@dataclass(frozen=True)
class Run:
    works: bool
    log: Path

    def loading_errors(self) -> list[str]:
        return [found.group() for found in LOADING_ERROR.finditer(self.log.read_text(errors="replace"))]

    def summary(self) -> str:
        lines = self.log.read_text(errors="replace").splitlines()
        messages = [line for line in lines if re.search("SEVERE|ERROR|Caused by", line)]
        return next(iter(self.loading_errors() or messages or lines[-1:]), "no output").strip()[:220]


def run(copy: Copy) -> Run:
    verdict = copy.folder / "verdict.json"
    log = copy.folder / "log.txt"
    copy.folder.parent.mkdir(parents=True, exist_ok=True)
    with copy.folder.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not verdict.exists():
            copy.lay_out()
            verdict.write_text(json.dumps({"works": run_workload(copy, log)}))
    return Run(json.loads(verdict.read_text())["works"], log)


def loaded_classes(healthy: Copy) -> set[str]:
    """The entries of the classes that the workload loads."""
    if not run(healthy).works:
        raise SystemExit(f"{healthy.application.name} does not work as shipped: see {run(healthy).log}")
    names = (healthy.folder / "classes.txt").read_text().splitlines()
    return {name.split()[0].replace(".", "/") + ".class" for name in names if name.strip()}


def run_workload(copy: Copy, log: Path) -> bool:
    application = copy.application
    port = free_port()
    command = [str(JDK / "bin/java"), *QUICK_START, f"-Dport={port}"]
    if copy == Copy.healthy(application):
        command.append(f"-Xlog:class+load:file={copy.folder / 'classes.txt'}:none:filecount=0")
    command += copy.launch() + [argument.format(port=port, tomcat=TOMCAT_HOME) for argument in application.arguments]
    with tempfile.TemporaryDirectory() as scratch, log.open("wb") as output:
        folder = shutil.copytree(HERE / "inputs", Path(scratch) / "work")
        java = subprocess.Popen(command, cwd=folder, env={}, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
        try:
            if application.requests:
                return all(application.expect in answer(java, port, path, log) for path in application.requests)
            succeeded = java.wait(TIMEOUT_SECONDS) == 0
        finally:
            java.kill()
            java.wait()
        created = application.creates is None or (folder / application.creates).exists()
        return succeeded and created and application.expect in log.read_text(errors="replace")


def provoked_errors(healthy: Copy) -> list[str]:
    """The class-loading errors that other uses of the application as shipped run into."""
    errors = []
    for provocation in healthy.application.provocations:
        arguments = [argument.format(sources=HERE / "sources") for argument in provocation]
        with tempfile.TemporaryDirectory() as scratch:
            folder = shutil.copytree(HERE / "inputs", Path(scratch) / "work")
            command = [str(JDK / "bin/java"), *QUICK_START, "-cp", healthy.class_path(), *arguments]
            done = subprocess.run(
                command, cwd=folder, env={}, capture_output=True, timeout=TIMEOUT_SECONDS, check=False
            )
        errors += [found.group() for found in LOADING_ERROR.finditer(done.stderr.decode(errors="replace"))]
    return errors


def answer(server: subprocess.Popen[bytes], port: int, path: str, log: Path) -> str:
    """The body of a good response, else nothing."""
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while server.poll() is None:
        connection = http.client.HTTPConnection("127.0.0.1", port, timeout=TIMEOUT_SECONDS)
        try:
            connection.request("GET", path)
            response = connection.getresponse()
            body = response.read().decode(errors="replace")
        except (ConnectionError, http.client.HTTPException):
            if time.monotonic() > deadline:
                raise SystemExit(f"the server neither answers nor ends: see {log}") from None
            time.sleep(0.5)
            continue
        finally:
            connection.close()
        if response.status == http.client.OK:
            return body
        time.sleep(1)  # A server may log the failure after it has answered.
        break
    return ""


def free_port() -> int:
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return int(listener.getsockname()[1])
