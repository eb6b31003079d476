import random
from fractions import Fraction

import pytest
from timecode import Timecode

from vsum_core.export.timecode import Clock, clock_for, standard_rate


@pytest.mark.parametrize(
    ("base", "name", "drop"),
    [(24, "23.976", False), (30, "29.97", True), (30, "29.97", False), (60, "59.94", True)],
)
def test_labels_agree_with_the_timecode_library(base, name, drop):
    clock, minute = Clock(Fraction(base * 1000, 1001), drop), 60 * base
    frames = [*range(minute - 6, minute + 6), *range(10 * minute - 45, 10 * minute + 6)]
    for frame in frames + random.Random(0).sample(range(1400 * minute), 500):
        label = str(Timecode(name, frames=frame + 1, force_non_drop_frame=not drop))
        assert (clock.label(frame), clock.frame(label)) == (label, frame)


def test_only_29_97_and_its_multiples_drop_frames():
    rates = [Fraction(30000, 1001), Fraction(60000, 1001), Fraction(24000, 1001), Fraction(30)]
    assert [clock_for(rate, "01:00:00;00").drop for rate in rates] == [True, True, False, False]


def test_a_label_that_is_no_timecode_counts_from_zero():
    assert Clock(Fraction(25)).frame("reel 7") == 0


def test_a_phones_measured_rate_is_taken_for_the_nearest_standard_one():
    assert standard_rate(Fraction(3002, 100)) == 30
    assert standard_rate(Fraction(2996, 100)) == Fraction(30000, 1001)
