"""How much people would want to see each moment of the footage."""

from collections.abc import Sequence

import numpy as np

from vsum_core.footage.faces import sigmoid
from vsum_core.footage.interest_features import Features
from vsum_core.footage.interest_model import Model
from vsum_core.footage.shoot import Shoot
from vsum_core.footage.sound import Sound


def interest_of(shoot: Shoot, sounds: Sequence[Sound | None]) -> list[np.ndarray]:
    """From 0 to 1 for each sample of each reel. 0.5 is the footage's own average."""
    model = Model.shipped()
    features = Features.of([reel.scan for reel in shoot.reels], model.basis)
    timeline = features.timeline
    action = timeline.smoothed(features.columns["temporal_saliency"], 1.0)
    heard = [
        np.zeros(len(reel.scan.samples))
        if sound is None
        else np.interp(reel.scan.samples.times, sound.times, sound.event)
        for reel, sound in zip(shoot.reels, sounds, strict=True)
    ]
    scores = timeline.centred(model.scores(features) + 0.1 * action + 0.3 * np.concatenate(heard))
    return timeline.by_reel(sigmoid(scores / 0.25))
