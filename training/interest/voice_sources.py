"""Recordings of speech, noise and music from Debian's packages. No test recording is trained on."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import av
import numpy as np

from training.beats.packages import Packages
from vsum_core.footage.sound_spectrum import SAMPLE_RATE

# Each row: a package, a pattern that a file's path must hold, and how many of those files to take.
_Shelf = Sequence[tuple[str, str, int]]

_PROMPTS = r"^(?!.*(beep|tone|silence|monkeys))"
_SPEECH: _Shelf = (
    *((f"asterisk-core-sounds-{language}-g722", _PROMPTS, 90) for language in ("en", "es", "fr", "it", "ru")),
    ("fillets-ng-data-cs", "", 350),
    ("fillets-ng-data-nl", "", 250),
    ("ktuberling-data", "", 700),
    ("tuxpaint-stamps-default", "_desc", 800),
)
_NOISE: _Shelf = (
    ("tuxpaint-stamps-default", r"^(?!.*(_desc|symbols|seasonal|space))", 200),
    ("supertuxkart-data", r"/sfx/(?!Wilhelm|sara|lenautile|ugh|wee|goal)", 200),
    ("btanks-data", r"/sounds/(?!laugh|deadman|kamikaze|zombie)", 200),
    (
        "lincity-ng-data",
        r"/sounds/(?!Market|School|Univ|Resid|Commune|Shanty|Health|Sports|FireStation)",
        200,
    ),
    ("supertux-data", "/sounds/", 200),
    ("sonic-pi-samples", "", 200),
)
_MUSIC: _Shelf = (
    ("asterisk-moh-opsound-g722", "", 5),
    ("btanks-data", "/tunes/", 10),
    ("drascula-music", "", 30),
    ("fretsonfire-songs-sectoid", "", 8),
    ("hyperrogue-music", "/music/", 15),
    ("supertux-data", "/music/", 40),
    ("supertuxkart-data", "/music/", 40),
    ("wesnoth-1.16-music", "", 40),
)
_TEST_SPEECH: _Shelf = (("pocketsphinx-testdata", "librivox|cards", 10),)
_TEST_NOISE: _Shelf = (("scratch", "/(Animal|Effects|Percussion)/|Footsteps", 100),)
_EVENTS: _Shelf = (
    ("lincity-ng-data", "SportsCroud", 3),
    ("scratch", "HandClap|Plunge|DoorClose|CymbalCrash|Scream-female|PartyNoise", 6),
    ("supertuxkart-data", "/sfx/(splash|crash|strike|break|goal_scored)", 7),
)
_MAX_SECONDS = 40


@dataclass(frozen=True)
class Sources:
    speech: list[np.ndarray]
    noise: list[np.ndarray]
    music: list[np.ndarray]


def training_sources(packages: Packages) -> Sources:
    return Sources(*(_read_all(_paths(packages, shelf)) for shelf in (_SPEECH, _NOISE, _MUSIC)))


def held_out_sources(packages: Packages, data: Path) -> Sources:
    speech = [*_paths(packages, _TEST_SPEECH), *sorted((data / "same_setup" / "speakers").iterdir())]
    songs = sorted((data / "songs").iterdir())
    return Sources(_read_all(speech), _read_all(_paths(packages, _TEST_NOISE)), _read_all(songs))


def read_events(packages: Packages) -> list[np.ndarray]:
    """Cheers, impacts and splashes."""
    return _read_all(_paths(packages, _EVENTS))


def _paths(packages: Packages, shelf: _Shelf) -> list[Path]:
    chosen = []
    for package, pattern, count in shelf:
        files = packages.files([package], ".ogg", ".wav", ".flac", ".g722", ".mp3", ".opus")
        files = [file for file in files if re.search(pattern, str(file.relative_to(packages.root(package))))]
        chosen += [files[index] for index in np.random.default_rng(0).permutation(len(files))[:count]]
    return chosen


def _read_all(paths: Sequence[Path]) -> list[np.ndarray]:
    recordings = (_read(path) for path in paths)
    return [samples for samples in recordings if len(samples) > SAMPLE_RATE / 5 and samples.std() > 1e-4]


def _read(path: Path) -> np.ndarray:
    """The product's reader refuses headerless G.722, and a few files here are broken."""
    resampler = av.AudioResampler("flt", "mono", SAMPLE_RATE, frame_size=SAMPLE_RATE)
    seconds = []
    try:
        with av.open(str(path)) as container:
            for frame in container.decode(audio=0):
                seconds += resampler.resample(frame)
                if len(seconds) >= _MAX_SECONDS:
                    break
            seconds += resampler.resample(None)
    except av.FFmpegError:
        return np.zeros(0, np.float32)
    return np.concatenate([np.zeros(0, np.float32), *(second.to_ndarray()[0] for second in seconds)])
