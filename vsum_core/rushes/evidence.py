"""Fetches the closer measures of the shots that may be retakes: their words, and their optical flow."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from vsum_core.analysis.analyst import Analyst, Task
from vsum_core.analysis.cache import Arrays
from vsum_core.errors import VsumError
from vsum_core.footage.scanning import CHUNK_SECONDS, run_in_groups
from vsum_core.footage.shoot import Shoot
from vsum_core.footage.shots import is_small
from vsum_core.footage.sound import listen
from vsum_core.rushes.action import BRIEF_SECONDS
from vsum_core.rushes.matching import Match
from vsum_core.rushes.pieces import Piece
from vsum_core.rushes.words import FRAMES_PER_SECOND, spoken

_MIN_SPEECH_SECONDS = 0.6
_FLOW_SHARE = 0.04  # how much of the footage may be decoded for flow, where it is large
_LIKELY_SHARE = 0.5  # the same, for shots that are likely to be takes
_FEW_SECONDS = 8.0
_TINY_JOB_SECONDS = 25.0  # too little footage to be worth sparing


def words_of(pieces: Iterable[Piece], shoot: Shoot, analyst: Analyst) -> dict[Piece, np.ndarray]:
    """What is spoken in each shot where something is."""
    pieces = list(pieces)
    reels = sorted({piece.reel for piece in pieces})
    sounds = dict(
        zip(reels, listen(replace(shoot, reels=tuple(shoot.reels[n] for n in reels)), analyst), strict=True)
    )
    speech = {}
    for piece in pieces:
        if sound := sounds[piece.reel]:
            times = np.arange(piece.start, piece.end, 1 / FRAMES_PER_SECOND)
            speech[piece] = sound.speech[np.searchsorted(sound.times[:-1], times)]
    speaking = [
        piece for piece, flags in speech.items() if flags.sum() > _MIN_SPEECH_SECONDS * FRAMES_PER_SECOND
    ]
    plans = [_voice_tasks(piece, shoot) for piece in speaking]
    words = {}
    for piece, chunks in zip(speaking, run_in_groups(plans, analyst, "Comparing words"), strict=True):
        if not isinstance(chunks, VsumError):
            levels = np.concatenate([chunk["levels"] for chunk in chunks])
            words[piece] = spoken(levels[np.flatnonzero(speech[piece][: len(levels)])])
    return words


def flows_of(
    matches: Sequence[Match], shoot: Shoot, analyst: Analyst, *, thorough: bool
) -> dict[Piece, Arrays]:
    """The flow of both shots of each match: in large videos the briefest, while the allowance lasts."""

    def cost(piece: Piece) -> float:
        return (
            0.0 if thorough or is_small(shoot.reels[piece.reel].scan) else min(piece.seconds, BRIEF_SECONDS)
        )

    spent, tasks = 0.0, dict[Piece, Task]()
    for match in sorted(matches, key=lambda match: sum(piece.seconds for piece in match.pieces)):
        new = [piece for piece in match.pieces if piece not in tasks]
        share = (
            1 if shoot.seconds <= _TINY_JOB_SECONDS else _LIKELY_SHARE if _is_likely(match) else _FLOW_SHARE
        )
        if not any(map(cost, new)) or spent + sum(map(cost, new)) <= share * shoot.seconds:
            spent += sum(map(cost, new))
            for piece in new:
                span = round(piece.start, 6), round(min(piece.end, piece.start + BRIEF_SECONDS), 6)
                info = shoot.reels[piece.reel].scan.info
                tasks[piece] = Task("vsum_core.rushes.measuring:movement", info, span, piece.seconds)
    outcomes = zip(tasks, analyst.run(list(tasks.values()), "Comparing takes"), strict=True)
    return {
        piece: found
        for piece, found in outcomes
        if not isinstance(found, VsumError) and len(found["flow"]) > 2
    }


def _is_likely(match: Match) -> bool:
    """A few seconds of action in a fixed view: mostly takes, and with too few samples to tell."""
    is_fixed = not (match.shorter.ends_elsewhere and match.longer.ends_elsewhere)
    return match.shorter.piece.seconds <= _FEW_SECONDS and is_fixed and not match.addresses_the_camera


def _voice_tasks(piece: Piece, shoot: Shoot) -> list[Task]:
    starts = np.arange(piece.start, piece.end - 0.1, CHUNK_SECONDS).round(6).tolist()
    spans = [(start, min(start + CHUNK_SECONDS, round(piece.end, 6))) for start in starts]
    return [Task("vsum_core.rushes.measuring:voice", shoot.reels[piece.reel].info, span) for span in spans]
