import contextlib
import itertools

import pytest

from tests import postgres
from tests.servers import Installation


@pytest.fixture
def cluster():
    if postgres.PROGRAMS is None:
        pytest.skip("PostgreSQL is not installed")
    with postgres.running() as running:
        yield running


@pytest.fixture
def install(tmp_path, request):
    """Makes installations, on SQLite or on PostgreSQL, and stops their servers afterwards."""
    numbers = itertools.count()
    with contextlib.ExitStack() as stack:

        def make(database="sqlite", **environment):
            name = f"site{next(numbers)}"
            if database == "postgresql":
                environment["DATABASE_URL"] = request.getfixturevalue("cluster").new_database(name)
            installation = Installation(tmp_path / name, TRASH_LANGUAGE="en", **environment)
            stack.callback(installation.stop)
            return installation

        yield make
