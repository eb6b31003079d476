"""Shots, with the useless content marked: colour bars, flat frames, clapperboards and very short shots."""

from dataclasses import replace

from vsum_core.analysis.analyst import Analyst
from vsum_core.footage.shoot import Shoot
from vsum_core.footage.shots import shots_of
from vsum_core.rushes.junk import junk_reasons
from vsum_core.rushes.pieces import Piece


def shots_without_junk(shoot: Shoot, analyst: Analyst) -> list[Piece]:
    pieces = []
    for index, reel in enumerate(shoot.reels):
        reasons = junk_reasons(reel.scan.samples)
        for shot in shots_of(reel.scan):
            piece = Piece(index, shot.start, shot.end, why="A usable shot.")
            own = reasons[piece.rows(reel.scan.samples)]
            if len(own) and all(own):
                piece = replace(piece, reason=str(own[0]), why="It shows no real picture.")
            elif piece.seconds < 0.99 or not len(own):
                piece = replace(piece, reason="short", why="Shorter than a second.")
            pieces.append(piece)
    return pieces
