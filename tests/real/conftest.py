"""Borrows the fixtures of the end-to-end tests."""

import pathlib
import sys

sys.path.append(str(pathlib.Path(__file__).resolve().parents[1]))

from e2e.conftest import mock_server, saunter, write_config  # noqa: E402, F401
