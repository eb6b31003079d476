import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session", autouse=True)
def scratch_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("VSUM_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def real_data():
    folder = os.environ.get("VSUM_TEST_DATA")
    if not folder:
        pytest.skip("VSUM_TEST_DATA names no folder of real footage and music")
    return Path(folder)
