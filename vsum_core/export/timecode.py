"""SMPTE timecode: the label of a frame, and the frame of a label."""

import re
from dataclasses import dataclass
from fractions import Fraction

_LABEL = re.compile(r"(\d\d):(\d\d):(\d\d)([:;.,])(\d{2,3})")


@dataclass(frozen=True)
class Clock:
    """A way of labelling frames. Drop-frame skips some labels, to keep up with real time at NTSC rates."""

    rate: Fraction
    drop: bool = False

    @property
    def base(self) -> int:
        return max(1, round(self.rate))

    @property
    def mode(self) -> str:
        return "DF" if self.drop else "NDF"

    @property
    def _skipped(self) -> int:
        """Labels left out at the start of each minute, except every tenth."""
        return self.base // 15 if self.drop else 0

    def label(self, frame: int) -> str:
        minute = 60 * self.base - self._skipped
        tens, rest = divmod(frame, 10 * minute + self._skipped)
        frame += self._skipped * (9 * tens + max(rest - self._skipped, 0) // minute)
        seconds, frames = divmod(frame, self.base)
        separator = ";" if self.drop else ":"
        return f"{seconds // 3600 % 24:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{separator}{frames:02}"

    def frame(self, label: str | None, *, base: int | None = None) -> int:
        """The frame of a label, or 0 without one. `base` is the label's own, if it has another rate."""
        if not (match := _LABEL.fullmatch(label or "")):
            return 0
        minutes = 60 * int(match[1]) + int(match[2])
        frames = int(match[5]) * self.base // (base or self.base)
        return (60 * minutes + int(match[3])) * self.base + frames - self._skipped * (minutes - minutes // 10)


def clock_for(rate: Fraction, label: str | None) -> Clock:
    """The clock at this rate that counts as the label does, as far as the rate allows."""
    match = _LABEL.fullmatch(label or "")
    can_drop = rate.denominator == 1001 and round(rate) % 30 == 0
    return Clock(rate, drop=can_drop and match is not None and match[4] != ":")


def standard_rate(rate: Fraction) -> Fraction:
    """The nearest rate that timecode can count: a whole number, or an NTSC one."""
    whole = max(1, round(rate))
    return min(Fraction(whole), Fraction(whole * 1000, 1001), key=lambda standard: abs(standard - rate))
