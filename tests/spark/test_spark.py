"""Holds `--engine spark` to local runs, on a real cluster. `.ci/spark` runs this.

Every application starts JVMs, so each test checks several things with one.
"""

from __future__ import annotations

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
import unittest
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil
from cluster import HOST, PATIENCE_SECONDS, Cluster, end, family

TESTS = Path(__file__).resolve().parents[1]
FUSION = str(TESTS / "cases/fusion")
COUNT = ["-e", "n: output sum of int; n << 1;"]
# One executor, inside the driver's JVM.
IN_ONE_JVM = ["--engine", "spark", "--master", "local[1]"]
FAILING = "n: output sum of int;\nn << 1 / (len(input.name) - len(input.name));"
SLOW = """n: output sum[string] of int;
x := 1;
for (i := 0; i < 2000000; i++) x = (x * 31 + i) % 1000003;
n[input.name] << x;"""
# 20 MB under one index, and so in one partition.
LARGE = """lines: output collection of string;
line := input.name;
while (len(line) < 4096) line = line + line;
for (i := 0; i < 1000; i++) lines << format("%d %s", i, line);"""


class Outcome(NamedTuple):
    status: int
    stdout: str
    stderr: str


class SparkTest(unittest.TestCase):
    folder: Path
    cluster: Cluster
    ingest: list[str]

    @classmethod
    def setUpClass(cls) -> None:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        cls.folder = Path(tempfile.mkdtemp()).resolve()
        cls.addClassCleanup(shutil.rmtree, cls.folder, ignore_errors=True)
        cls.cluster = Cluster(cls.folder)
        cls.addClassCleanup(cls.cluster.stop)
        cls.cluster.start()

        for bundle in (TESTS / "fixture/repos").glob("*.bundle"):
            clone = cls.folder / "clones" / f"{bundle.stem}.git"
            subprocess.run(["git", "clone", "--mirror", bundle, clone], check=True, capture_output=True)
        cls.ingest = ["ingest", "clones", "--metadata", str(TESTS / "fixture/projects.json")]
        subprocess.run([os.environ["BOA_FUSE"], *cls.ingest, "--quiet", "--out", "data"], cwd=cls.folder, check=True)

    def test_a_run_equals_a_local_one_though_an_executor_is_killed(self) -> None:
        programs = [FUSION, str(TESTS / "fixture/programs"), "-e", FAILING, "-e", SLOW]
        arguments = [*programs, "--data", "data", "--workers", "2", "--quiet"]
        # It also teaches the planner that one program is slow, so that the next run has many tasks.
        local = self.boa_fuse([*arguments, "--out", "local"])
        self.assertEqual(local.status, 1)
        self.assertIn("`e` failed", local.stderr)

        stalled, hosts = self.folder / "stalled", set[str]()

        def kill_stalled_executor(submitter: subprocess.Popen[bytes]) -> None:
            """That loses its task, and what an earlier one left for the shuffle."""
            if stalled.is_symlink() and not hosts:
                processes, task = self.cluster.processes(), psutil.Process(int(os.readlink(stalled)))
                hosts.update(host for process in processes + family(submitter) for host in listening(process))
                next(parent for parent in task.parents() if parent in processes and parent.name() == "java").kill()

        options = [*self.on_cluster(), *fault(f"stall:{stalled}")]
        spark = self.boa_fuse([*arguments, "--out", "spark", *options], meanwhile=kill_stalled_executor)
        self.assertEqual(spark, local)
        self.assert_same_files("spark", "local")
        self.assertIn("Lost executor", (self.folder / "spark.log").read_text())
        self.assertEqual(hosts, {HOST})

    def test_tables_are_equal_and_a_large_one_bypasses_the_driver(self) -> None:
        odd = "a \"b\" 'c' \\n $(d) {{e}} é"
        (self.folder / f"{odd}.boa").write_text(LARGE)
        arguments = [f"{odd}.boa", f"{FUSION}/ranks.boa", "--data", "data", "--format", "csv", "--quiet"]
        local = self.boa_fuse([*arguments, "--out", "local tables"])
        self.assertEqual(local, Outcome(0, "", ""))
        self.assertGreater((self.folder / "local tables" / odd / "lines.csv").stat().st_size, 20e6)

        (self.folder / "a cache").symlink_to(os.environ["BOA_FUSE_CACHE"])
        options = ["--spark-conf", "spark.driver.maxResultSize=1m", "--spark-option=--total-executor-cores=1"]
        cache = {"BOA_FUSE_CACHE": str(self.folder / "a cache")}
        self.assertEqual(self.boa_fuse([*arguments, "--out", odd, *self.on_cluster(), *options], cache), local)
        self.assert_same_files(odd, "local tables")

    def test_an_ingest_equals_a_local_one(self) -> None:
        local = self.boa_fuse([*self.ingest, "--out", "local dataset"])
        self.assertEqual(local.status, 0)
        self.assertEqual(self.boa_fuse([*self.ingest, "--out", "spark dataset", *self.on_cluster()]), local)
        self.assert_same_files("spark dataset", "local dataset")

    def test_a_missing_spark_is_named(self) -> None:
        self.assert_fails("Spark is missing", self.on_cluster(), {"SPARK_HOME": str(self.folder / "nowhere")})

    def test_a_missing_java_is_named(self) -> None:
        self.assert_fails("Java is missing", self.on_cluster(), {"JAVA_HOME": str(self.folder / "nowhere")})

    def test_an_unreachable_master_is_named(self) -> None:
        with socket.socket() as closed:
            closed.bind((HOST, 0))
            master = f"spark://{HOST}:{closed.getsockname()[1]}"
            self.assert_fails(f"cannot reach the Spark master {master}", ["--engine", "spark", "--master", master])

    def test_a_dataset_that_executors_cannot_read_is_named(self) -> None:
        data = shutil.copytree(self.folder / "data", self.folder / "not shared")
        options = [*IN_ONE_JVM, *fault(f"remove:{data}")]
        self.assert_fails(f"cannot read the dataset {data}, which every node needs", options, data=str(data))

    def test_an_executor_of_another_platform_is_named(self) -> None:
        self.assert_fails("s390x, but the job was built for", [*IN_ONE_JVM, *fault("platform")])

    def on_cluster(self) -> list[str]:
        return ["--engine", "spark", "--master", self.cluster.url, "--spark-log", "spark.log"]

    def boa_fuse(
        self,
        arguments: list[str],
        environment: Mapping[str, str] = {},
        meanwhile: Callable[[subprocess.Popen[bytes]], None] = lambda _: None,
    ) -> Outcome:
        command, environment = [os.environ["BOA_FUSE"], *arguments], {**self.cluster.environment, **environment}
        stdout, stderr, deadline = self.folder / "stdout", self.folder / "stderr", time.monotonic() + PATIENCE_SECONDS
        with stdout.open("wb") as out, stderr.open("wb") as err:
            child = subprocess.Popen(command, cwd=self.folder, env=environment, stdout=out, stderr=err)
        try:
            while child.poll() is None:
                self.assertLess(time.monotonic(), deadline, stderr.read_text())
                meanwhile(child)
                time.sleep(0.1)
        finally:
            end(child)
        # Whether Spark is slow enough to be warned of depends on the machine.
        said = [line for line in stderr.read_text().splitlines(True) if "Spark has started no task yet" not in line]
        return Outcome(child.returncode, stdout.read_text(), "".join(said))

    def assert_fails(
        self, message: str, options: list[str], environment: Mapping[str, str] = {}, data: str = "data"
    ) -> None:
        outcome = self.boa_fuse([*COUNT, "--data", data, *options], environment)
        self.assertEqual((outcome.status, outcome.stdout), (1, ""), outcome.stderr)
        self.assertIn(message, outcome.stderr)
        self.assertLessEqual(len(outcome.stderr.splitlines()), 2, outcome.stderr)

    def assert_same_files(self, actual: str, expected: str) -> None:
        def contents(name: str) -> dict[Path, bytes | None]:
            paths = (self.folder / name).rglob("*")
            return {it.relative_to(self.folder / name): it.read_bytes() if it.is_file() else None for it in paths}

        actual_files, expected_files = contents(actual), contents(expected)
        self.assertTrue(expected_files)
        self.assertCountEqual(actual_files, expected_files)
        self.assertEqual([path for path in expected_files if actual_files[path] != expected_files[path]], [])


def fault(name: str) -> list[str]:
    """Options that bring about a fault of faults/sitecustomize.py."""
    variables = [f"PYTHONPATH={TESTS / 'spark/faults'}", f"FAULT={name}"]
    return [f"--spark-conf=spark.executorEnv.{variable}" for variable in variables]


def listening(process: psutil.Process) -> list[str]:
    with suppress(psutil.NoSuchProcess):
        return [it.laddr[0] for it in process.net_connections() if it.status == psutil.CONN_LISTEN]
    return []
