"""A real Tomcat with three webapps, in a network namespace of its own."""

import os
import shutil
import signal
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

PATIENCE = 300
# It has no connector and no shutdown port, and looks for changed webapps every second.
SERVER_XML = """<Server port="-1"><Service name="Catalina">
<Engine name="Catalina" defaultHost="localhost" backgroundProcessorDelay="1">
<Host name="localhost" appBase="webapps" autoDeploy="true"/>
</Engine></Service></Server>"""


@dataclass(frozen=True)
class Tomcat:
    pid: int
    base: Path

    def wait_for(self, text: str) -> None:
        deadline = time.monotonic() + PATIENCE
        while text not in (output := (self.base / "output").read_text()):
            if time.monotonic() > deadline:
                raise TimeoutError(f"`{text}` never appeared:\n{output}")
            time.sleep(0.2)

    def reload(self, webapp: str) -> None:
        # Tomcat ignores a change that is less than a second old.
        os.utime(self.base / "webapps" / webapp / "WEB-INF/web.xml", (1, 1))
        self.wait_for(f"Reloading Context with name [/{webapp}] is completed")


def prepare(needs: Path, base: Path) -> None:
    shutil.copytree(needs / "tomcat9/conf", base / "conf")
    (base / "conf/server.xml").write_text(SERVER_XML)
    (base / "temp").mkdir()
    for webapp in ("examples", "manager"):
        shutil.copytree(needs / "tomcat9/webapps" / webapp, base / "webapps" / webapp)
    shutil.copytree(needs / "webapp/shop", base / "webapps/shop")
    (base / "webapps/shop/WEB-INF/web.xml").write_text("<web-app/>")


@contextmanager
def running_tomcat(needs: Path) -> Iterator[Tomcat]:
    with TemporaryDirectory() as folder:
        base = Path(folder) / "tomcat"
        prepare(needs, base)
        environment = {
            "PATH": "/usr/sbin:/usr/bin:/sbin:/bin",
            "JAVA_HOME": str((needs / "jdk17").resolve()),
            "CATALINA_BASE": str(base),
            # With no full collection, a stopped webapp's loader stays in memory.
            "CATALINA_OPTS": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:MetaspaceSize=256m",
        }
        isolated = ["unshare", "-n"] if os.geteuid() == 0 else ["unshare", "-cn", "--keep-caps"]
        script = 'ip link set lo up && exec "$0" run'
        command = [*isolated, "sh", "-c", script, str((needs / "tomcat9/bin/catalina.sh").resolve())]
        with (base / "output").open("w") as output:
            process = subprocess.Popen(command, env=environment, stdout=output, stderr=output)
        try:
            tomcat = Tomcat(process.pid, base)
            tomcat.wait_for("Server startup in")
            yield tomcat
        finally:
            process.send_signal(signal.SIGKILL)
            process.wait()
