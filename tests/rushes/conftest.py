from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from tests.rushes.shooting import bars, flat, performance, reel
from tests.synthetic import scene, write_video
from vsum_core import clean_rushes


@pytest.fixture(scope="session")
def clean():
    """The job, without the wait for worker processes."""
    with ThreadPoolExecutor(2) as executor:
        yield partial(clean_rushes, executor=executor)


@pytest.fixture(scope="session")
def rushes(tmp_path_factory):
    parts = [
        (bars(), 1.5),
        (performance(1, 1, take=1), 5),  # from 1.5 s
        (performance(1, 1, take=2, shake=3), 5.5),  # 6.5
        (flat(), 1.2),  # 12
        (performance(1, 1, take=3, shake=1.5), 5),  # 13.2
        (performance(1, 1, take=4), 1.6),  # 18.2, a false start
        (scene(20), 4.2),  # 19.8
        (scene(21), 0.5),  # 24
        (scene(22), 3.5),  # 24.5 to 28
    ]
    return write_video(tmp_path_factory.mktemp("rushes") / "reel.mp4", *reel(*parts))


@pytest.fixture(scope="session")
def cleaned(clean, rushes):
    return clean(rushes)
