import os
from pathlib import Path

import pytest


@pytest.fixture
def real_data(monkeypatch):
    """The folder of public data sets, which is not part of the repository."""
    folder = Path(os.environ.get("GDLEARN_DATA") or Path(__file__).parents[2] / "shared" / "data")
    if not (folder / "planetoid").is_dir():
        pytest.skip("the public data sets are absent; set GDLEARN_DATA to their folder")
    monkeypatch.setenv("GDLEARN_DATA", str(folder))
    return folder
