"""Edits written out by hand, and a way to look at their films."""

from fractions import Fraction

import av

from vsum_core.edit import Clip, Edit

NTSC_FILM, NTSC = Fraction(24000, 1001), Fraction(30000, 1001)


def edit_of(fps, *cuts, **fields):
    """Each cut is a path, a source start and a number of frames."""
    clips, position = [], 0
    for path, source_start, frames in cuts:
        clips.append(Clip(str(path), float(source_start), position, frames))
        position += frames
    return Edit(Fraction(fps), tuple(clips), **fields)


def rendered(edit, folder):
    edit.save(folder / "film.mp4")
    with av.open(folder / "film.mp4") as film:
        return [frame.to_ndarray(format="rgb24") for frame in film.decode(video=0)]
