import subprocess
from contextlib import contextmanager

import pytest

from tests.support import COMMAND


@pytest.fixture(scope="session")
def serving():
    @contextmanager
    def serve(*options):
        command = [*COMMAND, "serve", "--port", "0", "--workers", "1", *map(str, options)]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
            try:
                yield next(line for line in process.stderr if "serving on" in line).split()[-1]
            finally:
                process.terminate()

    return serve
