"""A project's `mvnw`. It runs Maven once for each list of arguments, and afterwards copies the reports of that run."""

import hashlib
import re
import shutil
import subprocess
import sys
from pathlib import Path

REPORT_FOLDER = re.compile(r"=(/\S*/classwalk-[^/]+)/")

arguments = " ".join(sys.argv[1:])
reports = REPORT_FOLDER.findall(arguments)[0]
kept = Path("reports") / hashlib.sha256(arguments.replace(reports, "").encode()).hexdigest()[:12]
if kept.exists():
    shutil.copytree(kept, reports, dirs_exist_ok=True)
elif status := subprocess.run(["mvn", *sys.argv[1:]], check=False).returncode:
    sys.exit(status)
else:
    shutil.copytree(reports, kept)
