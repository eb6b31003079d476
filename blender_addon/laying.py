"""Bringing the timeline in line with an edit, touching only the strips that have to change."""

import json
from dataclasses import dataclass, field, replace

from vsum_core.edit import Clip, Edit, Reason
from vsum_core.markers import markers_of
from vsum_core.placement import Block, blocks_of

from . import beat_markers, copies
from .channels import Channels, settle
from .compat import Geometry, Strip, children, geometry
from .live import Live, Unit
from .look import Curves, apply_gains, fingerprint, volume_fingerprint
from .parts import Part, Parts, gains, lane_order, picture_lane
from .record import Tag, new_id, tag_of, write_tag

LOCKED_COLOUR = "COLOR_04"
_REASON_COLOURS: dict[Reason, str] = {
    "short": "COLOR_08", "bars": "COLOR_01", "flat": "COLOR_09", "slate": "COLOR_03",
    "retake": "COLOR_02", "false start": "COLOR_07", "duplicate": "COLOR_06", "over budget": "COLOR_05",
    "excluded": "COLOR_09",
}  # fmt: skip


@dataclass
class _Step:
    """What becomes of one block, or of the song: a unit that stays or moves, and the strips to add."""

    block: Block | None
    unit: Unit | None = None
    moves: list[tuple[Strip, Geometry, str]] = field(default_factory=list)  # with the lane to fall back on
    parts: list[Part] = field(default_factory=list)
    made: list[Strip] = field(default_factory=list)
    needs_fades: bool = False
    sound_offset: float | None = None  # for a song that stays


def lay(live: Live, edit: Edit, *, rebuild: bool, replacing: list[Strip] | None = None) -> list[Strip]:
    """Returns the picture of each clip. Whatever can fail does so before the timeline is changed.

    A rebuild lays the song too, and replaces all that is not locked. `replacing` are other strips to remove.
    """
    scene, record = live.scene, live.record
    steps, dropped = _plan(live, edit, rebuild)
    aside = [member for unit in dropped if unit.treated for member in unit.members]
    removed = [strip for unit in dropped if not unit.treated for strip, _ in unit.members] + (replacing or [])
    moves = [move for step in steps for move in step.moves] + [(s, geometry(s), "aside") for s, _ in aside]
    parts = [part for step in steps for part in step.parts]
    channels = _choose_channels(live, edit, moves, parts, removed)

    adding = [step for step in steps if step.parts]
    recipes = [tuple(part.model for part in step.parts) for step in adding]
    for step, strips in zip(adding, copies.make(scene, recipes), strict=True):
        step.made = strips
    made = [strip for step in adding for strip in step.made]
    copies.remove(scene, removed)
    targets = [move[:2] for move in moves] + [
        (strip, part.shape) for strip, part in zip(made, parts, strict=True)
    ]
    settle([(*target, channel) for target, channel in zip(targets, channels, strict=True)])

    for strip, tag in aside:
        strip.mute, strip.name = True, f"Set aside: {strip.name}"
        write_tag(strip, tag, role="aside", title="Set aside", why="Replaced, and kept for your work on it.")
    record.edit = edit
    _finish(live, steps)
    if scene.vsum.marked_edit == record.id and beat_markers.are_shown(scene):
        show_markers(live)
    return [step.unit.strip if step.unit else step.made[0] for step in steps[: len(edit.clips)]]


def show_markers(live: Live) -> None:
    live.scene.vsum.marked_edit, live.record.markers = live.record.id, markers_of(live.record.edit)
    beat_markers.remove(live.scene)
    beat_markers.add(live.scene, live.record.markers, live.record.origin)


def _plan(live: Live, edit: Edit, rebuild: bool) -> tuple[list[_Step], list[Unit]]:
    parts, steps = Parts(live, edit), [_Step(block) for block in blocks_of(edit)]
    dropped = _match(steps, [unit for unit in live.clips + live.rejects if unit.block], rebuild)
    for step in steps:
        assert step.block
        if step.unit is None:
            step.parts = [parts.picture(step.block), *parts.sounds(step.block)]
            continue
        had_sound = step.unit.tag.role == "clip" and live.record.edit.has_camera_sound
        if had_sound != (step.block.lane == 0 and edit.has_camera_sound):
            dropped += [Unit(strip, tag, treated=step.unit.treated_sound) for strip, tag in step.unit.sounds]
            step.unit.sounds, step.parts = [], parts.sounds(step.block)
        _follow(step, parts)
    if rebuild:
        covered = [unit for unit in live.clips if not unit.block]
        dropped += [unit for unit in covered + live.strays if not unit.locked]
    if rebuild and edit.music and len(live.songs) <= 1:
        steps.append(_song_step(live, parts.song()))
    return steps, dropped


def _match(steps: list[_Step], units: list[Unit], rebuild: bool) -> list[Unit]:
    """Give each block the unit that already shows it, or most of it. Returns the units left over."""

    def content(block: Block | None) -> tuple[object, ...]:
        assert block
        return block.lane == 0, block.item.source, block.offset, block.frames

    for key in (lambda block: (*content(block), block.start), content):
        waiting = {key(step.block): step for step in reversed(steps) if step.unit is None}
        units = [unit for unit in units if not _assign(waiting.pop(key(unit.block), None), unit)]

    def likeness(step: _Step, unit: Unit) -> int:
        old, new = unit.block, step.block
        assert old and new
        if step.unit or old.item.source != new.item.source or not (unit.treated or old.lane == new.lane == 0):
            return 0
        same_place = unit.treated and (old.start, old.frames, old.lane) == (new.start, new.frames, new.lane)
        shared = min(old.offset + old.frames, new.offset + new.frames) - max(old.offset, new.offset)
        return max(shared, 0) + same_place

    def heir(unit: Unit) -> _Step | None:
        best = (
            max(steps, key=lambda step: likeness(step, unit), default=None)
            if unit.treated or not rebuild
            else None
        )
        return best if best and likeness(best, unit) else None

    return [unit for unit in units if not _assign(heir(unit), unit)]


def _assign(step: _Step | None, unit: Unit) -> bool:
    if step:
        step.unit = unit
    return step is not None


def _follow(step: _Step, parts: Parts) -> None:
    """Change each strip of the unit as its block changed, so that sound which the user offset stays so."""
    assert step.unit and step.unit.block and step.block
    old, new = parts.shape(step.unit.block), parts.shape(step.block)
    if old == new and step.unit.block.lane == step.block.lane:
        return
    content, left, right = (after - before for before, after in zip(old, new, strict=True))
    step.needs_fades = not content == left == right
    for strip, tag in step.unit.members:
        now = geometry(strip)
        shape = Geometry(now.content + content, now.left + left, max(now.right + right, now.left + left + 1))
        step.moves.append((strip, shape, "sound 0" if tag.role == "sound" else picture_lane(step.block)))


def _song_step(live: Live, part: Part) -> _Step:
    if not live.songs:
        return _Step(None, parts=[part])
    unit = live.songs[0]
    now, laid = geometry(unit.strip), unit.tag.laid_at
    trimmed = max(0, now.left - now.content - (laid.left - laid.content))
    shape = part.shape._replace(left=min(part.shape.left + trimmed, part.shape.right - 1))
    return _Step(None, unit, [(unit.strip, shape, "song")], needs_fades=True, sound_offset=part.sound_offset)


def _choose_channels(
    live: Live, edit: Edit, moves: list[tuple[Strip, Geometry, str]], parts: list[Part], removed: list[Strip]
) -> list[int]:
    """A channel for each move, and then for each part."""
    record, leaving = live.record, {strip.name for strip in removed} | {strip.name for strip, _, _ in moves}
    staying = [strip for strip in children(live.scene.sequence_editor) if strip.name not in leaving]
    wishes: list[tuple[str, Geometry, int | None]] = []
    for strip, shape, lane in moves:
        tag = tag_of(strip)
        keeps_channel = tag and tag.role != "reject" and lane_order(lane) < lane_order("reject")
        wishes.append((lane, shape, strip.channel if keeps_channel else None))
    wishes += [(part.lane, part.shape, None) for part in parts]
    end = max([record.origin + edit.frames, *(shape.right for _, shape, _ in wishes)])
    channels = Channels(live.scene, staying, record.channels, Geometry(0, record.origin, end))
    chosen = [0] * len(wishes)
    for index, (lane, shape, prefer) in sorted(enumerate(wishes), key=lambda wish: lane_order(wish[1][0])):
        chosen[index] = channels.take(lane, shape, prefer=prefer)
    record.channels = channels.lanes
    return chosen


def _finish(live: Live, steps: list[_Step]) -> None:
    """Name, colour, fade and tag the strips, now that they are in place."""
    edit, origin = live.record.edit, live.record.origin
    for step in steps:
        for strip, part in zip(step.made, step.parts, strict=True):
            strip.mute = False
            if strip.type == "SOUND":
                strip.sound_offset = part.sound_offset
                strip.show_waveform |= part.role == "song"
        if step.unit and step.sound_offset is not None:
            step.unit.strip.sound_offset = step.sound_offset
    if gained_sound := [[step.unit.strip, *step.made] for step in steps if step.unit and step.made]:
        with copies.borrowing_selection(live.scene):
            copies.connect(live.scene, gained_sound)
    curves = Curves(live.scene)
    for step in steps:
        unit_id = step.unit.tag.unit if step.unit else new_id()
        made = zip(step.made, step.parts, strict=True)
        members = step.unit.members if step.unit else []
        for strip, tag in members + [
            (strip, Tag(live.record.id, unit_id, part.role)) for strip, part in made
        ]:
            is_new = not tag.look
            if strip.type == "SOUND" and (is_new or step.needs_fades):
                tag = _faded(
                    strip, tag, gains(edit, origin, step.block.index if step.block else None), curves
                )
            if is_new or (step.needs_fades and step.unit and not step.unit.treated):
                tag = replace(tag, look=fingerprint(strip, curves))
            if step.block and strip.type == "MOVIE":
                tag = _described(strip, tag, step)
            write_tag(strip, tag, laid=geometry(strip))


def _faded(strip: Strip, tag: Tag, envelope: list[tuple[float, float]], curves: Curves) -> Tag:
    if not tag.look:
        tag = replace(tag, volume=strip.volume)
    elif volume_fingerprint(strip, curves) == tag.fades:
        curves.remove_volume(strip)
        strip.volume = tag.volume
    elif curves.volume(strip):
        return tag  # the user has drawn their own
    else:
        tag = replace(tag, volume=strip.volume)
    apply_gains(strip, envelope, curves)
    return replace(tag, fades=volume_fingerprint(strip, curves))


def _described(strip: Strip, tag: Tag, step: _Step) -> Tag:
    assert step.block
    item = step.block.item
    group = -1 if item.group is None else item.group
    tag = replace(
        tag, source=item.source, index=step.block.index, group=group, lane=step.block.lane, why=item.why
    )
    if isinstance(item, Clip):
        locked = item.locked or bool(step.unit and step.unit.locked and tag.role == "clip")
        if tag.role == "reject":
            strip.mute, strip.color_tag, strip.name = False, "NONE", strip.name.removeprefix(f"{tag.title}: ")
        if locked and strip.color_tag == "NONE":
            strip.color_tag = LOCKED_COLOUR
        return replace(tag, role="clip", title="", locked=locked, first_choice=json.dumps(item.first_choice))
    title = item.reason.capitalize()
    if not step.unit or tag.role == "clip":
        strip.mute, strip.name = True, f"{title}: {strip.name}"
    strip.color_tag = _REASON_COLOURS[item.reason]
    return replace(tag, role="reject", title=title, locked=False)
