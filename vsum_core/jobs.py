"""What every job does before it decides anything."""

import os
from dataclasses import replace
from fractions import Fraction
from typing import Any

from vsum_core.edit_json import from_plain, to_plain
from vsum_core.errors import VsumError
from vsum_core.media.files import absolute
from vsum_core.settings import Settings, Span, parse_fps

Rate = Fraction | float | str | None


def settings_from(changes: dict[str, Any], base: Settings | None = None) -> Settings:
    """Check a caller's keyword arguments, and lay them over `base`."""
    if unknown := sorted(set(changes) - set(Settings.__annotations__)):
        raise VsumError(
            f"{unknown[0]!r} is not a setting; the settings are {', '.join(Settings.__annotations__)}"
        )
    changes = dict(changes)
    if isinstance(changes.get("duration"), int | float):
        changes["duration"] = f"{changes['duration']:f}".rstrip("0").rstrip(".") + "s"
    for name in {"include", "exclude"} & set(changes):
        spans = [changes[name]] if isinstance(changes[name], str | os.PathLike | Span) else changes[name]
        changes[name] = [
            Span(os.fspath(span)) if isinstance(span, str | os.PathLike) else span for span in spans
        ]
        for span in changes[name]:
            # A slip in the name would let through the very footage that was not to be used.
            if (
                isinstance(span, Span)
                and not os.path.lexists(span.path)
                and span not in getattr(base, name, ())
            ):
                raise VsumError(f"cannot {name} {span.path}: no such file")
    settings = from_plain(to_plain(base or Settings()) | to_plain(changes), Settings)
    return replace(settings, include=_located(settings.include), exclude=_located(settings.exclude))


def rate_from(fps: Rate) -> Fraction | None:
    return None if fps is None else parse_fps(fps)


def _located(spans: tuple[Span, ...]) -> tuple[Span, ...]:
    for span in spans:
        if span.end is not None and span.end <= span.start:
            raise VsumError(f"{span.path}: the range from {span.start:g} s to {span.end:g} s is empty")
    return tuple(replace(span, path=absolute(span.path)) for span in spans)
