"""How much people would want to see each moment of the footage.

The model is fitted on edited, silent web video. The other terms are not fitted: they say what such video
cannot teach about raw footage. All are in standard deviations of people's ratings.
"""

from collections.abc import Sequence

import numpy as np

from vsum_core.footage.faces import sigmoid
from vsum_core.footage.interest_features import Features, camera_speed, measured
from vsum_core.footage.interest_model import Model, close_up, shipped_model
from vsum_core.footage.interest_timeline import Timeline
from vsum_core.footage.scan import Scan
from vsum_core.footage.shoot import Shoot
from vsum_core.footage.sound import Sound

_TRUST_BETWEEN_REELS = 0.5  # the model has only ever compared moments of one video
_ORDINARY_SPEED = 0.15  # long sides of the picture a second, like the speeds below
_IDLE_SPEED = 0.05
_BRISK_PAN_SPEED = 0.4
_PEOPLE_WEIGHT = 0.22
_ACCIDENT_COST = 0.6  # on top of all that the moment had gained
_ROUNDING_EDGES = 1 / 255  # what even a smooth picture has
_SOUND_WEIGHT = 0.4
_EVENT_REACH_SECONDS = 0.5
_SCORE_PER_LOG_ODDS = 0.25


def interest_of(shoot: Shoot, sounds: Sequence[Sound | None]) -> list[np.ndarray]:
    """From 0 to 1 for each sample of each reel. 0.5 is the average of this footage."""
    return interest_by(shipped_model(), [reel.scan for reel in shoot.reels], sounds)


def interest_by(model: Model, scans: Sequence[Scan], sounds: Sequence[Sound | None]) -> list[np.ndarray]:
    features = Features.of(scans, model.basis)
    timeline = features.timeline
    learned = model.scores(features)
    learned -= (1 - _TRUST_BETWEEN_REELS) * timeline.reel_means(learned)
    heard = np.concatenate([_heard(scan, sound) for scan, sound in zip(scans, sounds, strict=True)])
    people = _people(close_up(features, model.close_up_bias), timeline)
    scores = timeline.centred(learned + _action(scans, features) + people + _SOUND_WEIGHT * heard)
    scores -= timeline.smoothed(_accident(scans), 0.5) * (np.maximum(scores, 0) + _ACCIDENT_COST)
    return timeline.by_reel(sigmoid(timeline.centred(scores) / _SCORE_PER_LOG_ODDS))


def _action(scans: Sequence[Scan], features: Features) -> np.ndarray:
    """The less a reel's scene varies, the more it is movement that tells one moment from another."""
    timeline = features.timeline
    # The faster the camera turns, the more of what seems to move is parallax and blur.
    speed = measured(scans, "temporal_saliency") / (1 + camera_speed(scans) / _BRISK_PAN_SPEED)
    liveliness = np.log((speed + _IDLE_SPEED) / (_ORDINARY_SPEED + _IDLE_SPEED))
    variety = np.array([sketches.var(0).sum() for sketches in timeline.by_reel(features.sketches)])
    return np.interp(variety, [0.3, 0.55], [0.22, 0.08])[timeline.reels] * timeline.smoothed(liveliness, 1.0)


def _people(close_ups: np.ndarray, timeline: Timeline) -> np.ndarray:
    """In web video a close-up is a presenter, and rated dull. In one's own footage it is somebody dear."""
    return _PEOPLE_WEIGHT * (timeline.smoothed(close_ups, 2.0) + timeline.reel_means(close_ups))


def _accident(scans: Sequence[Scan]) -> np.ndarray:
    """0 to 1. A covered lens, lost focus or a whip pan would otherwise pass for novelty and action."""
    contrast = measured(scans, "contrast")
    blank = np.interp(contrast, [0.005, 0.02], [1.0, 0])
    soft = np.interp(measured(scans, "sharpness"), [0.25, 0.4], [0.6, 0])
    detail = (measured(scans, "edge_density") - _ROUNDING_EDGES) / (contrast + 1e-3)
    shapeless = np.interp(detail, [0.025, 0.06], [1.0, 0])
    whipped = np.interp(camera_speed(scans), [0.8, 2], [0, 0.6])
    return np.maximum.reduce([blank, soft, shapeless, whipped])


def _heard(scan: Scan, sound: Sound | None) -> np.ndarray:
    """The strongest event in and just around the stretch that each sample stands for."""
    times = scan.samples.times
    heard = np.zeros(len(times))
    if sound is not None:
        counts = (sound.event > 0) & (sound.times >= scan.start) & (sound.times < scan.end)
        for shift in (-_EVENT_REACH_SECONDS, 0, _EVENT_REACH_SECONDS):
            nearest = np.searchsorted((times[1:] + times[:-1]) / 2, sound.times[counts] + shift)
            np.maximum.at(heard, nearest, sound.event[counts])
    return heard
