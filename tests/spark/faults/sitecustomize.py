"""Python imports this on an executor whose PYTHONPATH holds this folder. It brings about the fault in FAULT."""

import os
import platform
import shutil
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

FAULT, _, PATH = os.environ.get("FAULT", "").partition(":")


def stall_a_second_task(event: str, arguments: tuple[Any, ...]) -> None:
    """The first executor to begin a second task names the process in a link, and waits to be killed."""
    if event == "subprocess.Popen" and "spark-task" in arguments[1]:
        has_run = Path(f"{PATH}-{os.getpgrp()}")
        if has_run.exists():
            with suppress(FileExistsError):
                os.symlink(str(os.getpid()), PATH)
                time.sleep(600)
        has_run.touch()


if FAULT == "stall":
    sys.addaudithook(stall_a_second_task)
elif FAULT == "remove":
    shutil.rmtree(PATH, ignore_errors=True)
elif FAULT == "platform":
    platform.machine = lambda: "s390x"
