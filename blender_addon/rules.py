"""Must Include and Never Use. They belong to the scene, so they hold for new edits and for retunes."""

import math
from collections.abc import Iterable
from pathlib import Path

from bpy.types import Scene

from vsum_core.edit import Source
from vsum_core.limits import MAX_VIDEO_SECONDS
from vsum_core.settings import Span

_ROUNDING_SECONDS = 0.002


def add_rule(scene: Scene, span: Span, *, include: bool) -> None:
    """The new rule replaces any that it covers."""
    rules, identity = scene.vsum.rules, _identity(span.path)
    end = MAX_VIDEO_SECONDS if span.end is None else span.end
    for index, rule in reversed(list(enumerate(rules))):
        is_covered = span.start - _ROUNDING_SECONDS <= rule.start and rule.end <= end + _ROUNDING_SECONDS
        if (rule.file, rule.size) == identity and is_covered:
            rules.remove(index)
    rule = rules.add()
    (rule.file, rule.size), rule.start, rule.end, rule.include = identity, span.start, end, include


def rules_for(scene: Scene, sources: Iterable[Source]) -> dict[str, list[Span]]:
    """As the engine's settings, for the rules that bear on these sources."""
    settings: dict[str, list[Span]] = {"include": [], "exclude": []}
    by_identity: dict[tuple[str, str], list[Source]] = {}
    for source in sources if scene.vsum.rules else ():
        by_identity.setdefault(_identity(source.path), []).append(source)
    for rule in scene.vsum.rules:
        start, end = round(rule.start, 4), round(rule.end, 4)
        of_file = by_identity.get((rule.file, rule.size), [])
        for path in dict.fromkeys(s.path for s in of_file if s.start < end and start < (s.end or math.inf)):
            span = Span(path, start, None if end >= MAX_VIDEO_SECONDS else end)
            settings["include" if rule.include else "exclude"].append(span)
    return settings


def _identity(path: str) -> tuple[str, str]:
    file = Path(path)
    return file.name, str(file.stat().st_size if file.is_file() else 0)  # Blender's integers stop at 2 GB
