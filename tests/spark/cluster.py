"""A standalone Spark cluster of one master and two one-core workers, which listens on 127.0.0.1 only.

As a script, it runs a command beside such a cluster, whose address is in $MASTER.
"""

from __future__ import annotations

import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pyspark

HOST = "127.0.0.1"
SPARK_HOME = Path(pyspark.__file__).parent
# Generous, since the machine may be busy. Nothing waits this long unless it is broken.
PATIENCE_SECONDS = 600
PROPERTIES = {
    "spark.driver.host": HOST,
    "spark.driver.memory": "512m",
    "spark.executor.memory": "512m",
    "spark.master.rest.enabled": "false",
    "spark.ui.enabled": "false",
    "spark.worker.timeout": str(PATIENCE_SECONDS),
}


class Cluster:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.daemons: list[subprocess.Popen[bytes]] = []
        self.url = ""
        (folder / "spark-defaults.conf").write_text("".join(f"{key} {value}\n" for key, value in PROPERTIES.items()))
        self.environment = {name: value for name, value in os.environ.items() if "SPARK" not in name} | {
            "SPARK_HOME": str(SPARK_HOME),
            "SPARK_CONF_DIR": str(folder),
            "SPARK_LOCAL_DIRS": str(folder),
            "SPARK_LOCAL_IP": HOST,
            "SPARK_LOCAL_HOSTNAME": HOST,
            "SPARK_DAEMON_MEMORY": "256m",
            "PYSPARK_PYTHON": sys.executable,
            # These JVMs are short-lived, so optimising them costs more than it gains.
            "JAVA_TOOL_OPTIONS": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Djava.net.preferIPv4Stack=true",
        }

    def start(self) -> None:
        self._launch("master", "master.Master")
        self.url = self._await("master", r"Starting Spark master at (spark://\S+)")
        workers = ["worker-1", "worker-2"]
        for name in workers:
            options = ["--cores", "1", "--memory", "512m", "--work-dir", str(self.folder / name)]
            self._launch(name, "worker.Worker", *options, self.url)
        for name in workers:
            self._await(name, "(Successfully registered) with master")

    def stop(self) -> None:
        for daemon in reversed(self.daemons):
            end(daemon)

    def processes(self) -> list[psutil.Process]:
        return [process for daemon in self.daemons for process in family(daemon)]

    def _launch(self, name: str, role: str, *options: str) -> None:
        command = [str(SPARK_HOME / "bin/spark-class"), f"org.apache.spark.deploy.{role}"]
        command += ["--host", HOST, "--port", "0", "--webui-port", "0", *options]
        with (self.folder / f"{name}.log").open("wb") as log:
            self.daemons.append(subprocess.Popen(command, env=self.environment, stdout=log, stderr=log))

    def _await(self, name: str, pattern: str) -> str:
        log, deadline = self.folder / f"{name}.log", time.monotonic() + PATIENCE_SECONDS
        while not (found := re.search(pattern, log.read_text())):
            if time.monotonic() > deadline or any(daemon.poll() is not None for daemon in self.daemons):
                raise RuntimeError(f"Spark's {name} did not start:\n{log.read_text()}")
            time.sleep(0.2)
        return found[1]


def family(child: subprocess.Popen[bytes]) -> list[psutil.Process]:
    """A process that was started here, and all that it has started."""
    with suppress(psutil.NoSuchProcess):
        if child.poll() is None:
            process = psutil.Process(child.pid)
            return [process, *process.children(recursive=True)]
    return []


def end(child: subprocess.Popen[bytes]) -> None:
    for process in family(child):
        with suppress(psutil.NoSuchProcess):
            process.kill()
    child.wait()


def run_beside_cluster(command: list[str]) -> int:
    with tempfile.TemporaryDirectory() as folder:
        cluster = Cluster(Path(folder))
        try:
            cluster.start()
            return subprocess.call(command, env=cluster.environment | {"MASTER": cluster.url})
        finally:
            cluster.stop()


if __name__ == "__main__":
    sys.exit(run_beside_cluster(sys.argv[1:]))
