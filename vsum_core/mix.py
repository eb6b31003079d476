"""Volume over time, shared by the rendered film and the Blender timeline so that they sound the same.

An envelope is a list of (timeline seconds, linear gain), joined by straight lines.
"""

from bisect import bisect_right

from vsum_core.edit import Edit

Envelope = list[tuple[float, float]]

DUCKED_GAIN = 0.25
DUCK_RAMP_SECONDS = 0.3
CAMERA_GAIN_UNDER_MUSIC = 0.7
CUT_FADE_SECONDS = 0.04


def music_envelope(edit: Edit) -> Envelope:
    assert edit.music
    fades = _faded(0.0, edit.duration, edit.music.fade_in, edit.music.fade_out, 1.0)
    ducks = _ducks(edit.music.speech if edit.has_camera_sound else ())
    times = sorted({time for time, _ in fades + ducks if 0 <= time <= edit.duration})
    return [(time, gain_at(fades, time) * gain_at(ducks, time)) for time in times]


def clip_envelope(edit: Edit, index: int) -> Envelope:
    """The gain of a clip's own sound. Rushes are raw material, and get no fades."""
    clip = edit.clips[index]
    start, end = float(clip.start / edit.fps), float(clip.end / edit.fps)
    # Whole frames, since Blender changes a volume once a frame.
    fade = 0.0 if edit.job == "rushes" else float(max(1, round(CUT_FADE_SECONDS * edit.fps)) / edit.fps)
    return _faded(start, end, fade, fade, CAMERA_GAIN_UNDER_MUSIC if edit.music else 1.0)


def gain_at(envelope: Envelope, time: float) -> float:
    after = bisect_right(envelope, time, key=lambda point: point[0])
    if after in (0, len(envelope)):
        return envelope[max(after - 1, 0)][1] if envelope else 1.0
    (time0, gain0), (time1, gain1) = envelope[after - 1 : after + 1]
    return gain0 + (gain1 - gain0) * (time - time0) / (time1 - time0)


def _faded(start: float, end: float, fade_in: float, fade_out: float, gain: float) -> Envelope:
    half = (end - start) / 2
    head = [(start, 0.0), (start + min(fade_in, half), gain)] if fade_in else [(start, gain)]
    tail = [(end - min(fade_out, half), gain), (end, 0.0)] if fade_out else [(end, gain)]
    return head + tail


def _ducks(speech: tuple[tuple[float, float], ...]) -> Envelope:
    points: Envelope = []
    for start, end in sorted(speech):
        if points and start - DUCK_RAMP_SECONDS <= points[-1][0]:  # too short a pause to come back up
            end = max(end, points[-2][0])
            del points[-2:]
        else:
            points += [(start - DUCK_RAMP_SECONDS, 1.0), (start, DUCKED_GAIN)]
        points += [(end, DUCKED_GAIN), (end + DUCK_RAMP_SECONDS, 1.0)]
    return points
