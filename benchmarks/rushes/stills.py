"""The junk detectors on single pictures: every real slate, and false alarms on real footage."""

import cv2
import numpy as np

from benchmarks.rushes.material import Material
from training.junk.staging import real_frames
from vsum_core.analysis.analyst import Analyst
from vsum_core.footage.shoot import scan_footage
from vsum_core.rushes.junk import junk_reasons
from vsum_core.rushes.slate_check import slate_evidence
from vsum_core.rushes.slates import LIKELY
from vsum_core.settings import Settings


def report_stills(real: Material) -> None:
    def looks_like_a_slate(picture: np.ndarray) -> bool:
        return slate_evidence(cv2.resize(picture, (640, 360), interpolation=cv2.INTER_AREA)) > LIKELY

    slates = [looks_like_a_slate(np.asarray(cv2.imread(str(path)))[..., ::-1]) for path in real.slates]
    print(f"Photos of slates found: {sum(slates)}/{len(slates)}")
    others = [looks_like_a_slate(frame) for frame in real_frames([*real.footage, *real.web_videos], 25)]
    print(f"Other frames taken for slates: {sum(others)}/{len(others)}")
    with Analyst() as analyst:
        shoot = scan_footage([*real.footage, *real.speakers, *real.signs], analyst, Settings())
    reasons = np.concatenate([junk_reasons(reel.scan.samples) for reel in shoot.reels])
    print(f"Samples of unedited footage marked as junk: {np.count_nonzero(reasons != '')}/{len(reasons)}")
