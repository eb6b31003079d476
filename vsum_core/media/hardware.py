"""Hardware decoding, used only after it has proved quicker here and given the same pictures."""

import os
import time
from dataclasses import replace
from itertools import islice

import numpy as np
from av.codec.hwaccel import hwdevices_available

from vsum_core.media.frames import Scaler, decode_alone, prepare_decoder
from vsum_core.media.info import VideoInfo
from vsum_core.media.timestamps import packets_from

_TRIAL_KEYFRAMES = 4
_MAX_PICTURE_ERROR = 3.0  # in levels of 255
_CORES_FOR_EACH_ENGINE = 2  # a graphics chip has few decoders, and all workers share them


def quickest_device(info: VideoInfo) -> dict[str, np.ndarray]:
    """FFmpeg's name for the device to decode this kind of video on; empty for the processor."""
    trials = {
        device: trial for device in hwdevices_available() if (trial := _trial(replace(info, device=device)))
    }
    best = ""
    if trials and (software := _trial(info)):
        to_beat = software[0] / max(1.5, (os.cpu_count() or 1) / _CORES_FOR_EACH_ENGINE)
        for device, (seconds, pictures) in trials.items():
            is_right = (
                pictures.shape == software[1].shape
                and np.abs(pictures - software[1]).mean() < _MAX_PICTURE_ERROR
            )
            if is_right and seconds < to_beat:
                best, to_beat = device, seconds
    return {"device": np.array(best)}


def _trial(info: VideoInfo) -> tuple[float, np.ndarray] | None:
    """The time for a few keyframes, and their pictures. None if the device is not there."""
    shrink, pictures, seconds, decoder = Scaler(info, 64, 36), [], [], None
    source = packets_from(info, 0.0)
    for packet in islice((packet for _, packet in source if packet.is_keyframe), _TRIAL_KEYFRAMES):
        decoder = decoder or prepare_decoder(packet, rough=True)
        if info.device and not decoder.is_hwaccel:
            return None
        started = time.perf_counter()
        pictures += [shrink(frame) for frame in decode_alone(decoder, [packet])]
        seconds.append(time.perf_counter() - started)
    return (float(np.median(seconds)), np.array(pictures, np.float32)) if pictures else None
