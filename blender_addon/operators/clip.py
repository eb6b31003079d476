"""Actions on the active clip."""

from typing import Any, ClassVar

from bpy.props import BoolProperty, FloatProperty, IntProperty
from bpy.types import Operator, Scene

from vsum_core.errors import VsumError
from vsum_core.nudge import slip

from ..compat import Strip, geometry
from ..edits import apply_answer, focus, update_edit
from ..laying import LOCKED_COLOUR
from ..live import Live, read_live
from ..look import Curves, fingerprint
from ..properties import with_properties
from ..record import Tag, active_strip, strips_of, tag_of, write_tag
from .base import ONE_OFF, Action, EngineAction, Plan, Task, edit_is_missing

STEP = IntProperty(name="Step", description="1 for the next, -1 for the one before", default=1, **ONE_OFF)


def active_tag(scene: Scene) -> Tag | None:
    """The tag of the active strip, or of its picture if it is a clip's sound."""
    tag = tag_of(active_strip(scene))
    if tag and tag.role == "sound":
        return next(
            (t for _, t in strips_of(scene, tag.edit) if t.unit == tag.unit and t.role == "clip"), None
        )
    return tag if tag and tag.edit in scene.vsum.edits else None


def clip_is_missing(scene: Scene, *jobs: str) -> str | None:
    tag = active_tag(scene)
    return edit_is_missing(scene, *jobs) or (
        None if tag and tag.role == "clip" else "Select a clip of the edit"
    )


def read_active(scene: Scene) -> tuple[Live, int]:
    """The edit of the active clip, and the clip's place in it."""
    tag, strip = active_tag(scene), active_strip(scene)
    assert tag and strip
    live = read_live(scene, tag.edit)
    return live, live.index_of(tag.unit, strip.name)


@with_properties(lock=BoolProperty(name="Lock", description="Off: unlock", default=True, **ONE_OFF))
class VSUM_OT_lock(Action, Operator):
    """A locked clip stays when the edit is rebuilt. Unlocked, it may go, along with your work on it"""

    bl_idname, bl_label = "vsum.lock", "Lock"

    @classmethod
    def missing(cls, scene: Scene) -> str | None:
        return edit_is_missing(scene) or (None if _chosen(scene) else "Select clips of the edit")

    def act(self, scene: Scene) -> str:
        curves, chosen = Curves(scene), _chosen(scene)
        for strip, tag in chosen:
            if self.lock:
                write_tag(strip, tag, locked=True)
            else:
                strip.lock = False
                write_tag(
                    strip, tag, locked=False, laid=geometry(strip), released_look=fingerprint(strip, curves)
                )
            if strip.type == "MOVIE" and strip.color_tag in ("NONE", LOCKED_COLOUR):
                strip.color_tag = LOCKED_COLOUR if self.lock else "NONE"
        return ""


def _chosen(scene: Scene) -> list[tuple[Strip, Tag]]:
    """The selected clips with their sound, or else the active one."""
    strips = [each for entry in scene.vsum.edits for each in strips_of(scene, entry.name)]
    strips = [(strip, tag) for strip, tag in strips if tag.role in ("clip", "sound")]
    active = active_strip(scene)
    units = {tag.unit for strip, tag in strips if strip.select} or {t.unit for s, t in strips if s == active}
    return [(strip, tag) for strip, tag in strips if tag.unit in units]


@with_properties(
    seconds=FloatProperty(name="Seconds", description="Later if above 0", default=0.25, **ONE_OFF)
)
class VSUM_OT_slip(Action, Operator):
    """Show a slightly earlier or later part of the footage, between the same cuts"""

    bl_idname, bl_label = "vsum.slip", "Slip"

    @classmethod
    def missing(cls, scene: Scene) -> str | None:
        return clip_is_missing(scene)

    def act(self, scene: Scene) -> str:
        live, index = read_active(scene)
        update_edit(live, slip(live.record.edit, index, self.seconds), rebuild=False)
        return ""


class _Replace(EngineAction):
    call: ClassVar[str]
    step: Any

    def prepare(self, scene: Scene) -> Plan:
        tag, strip = active_tag(scene), active_strip(scene)
        assert tag and strip
        name = strip.name

        def plan(scene: Scene) -> Task:
            live = read_live(scene, tag.edit)
            request = {"edit": live.record.edit, "index": live.index_of(tag.unit, name), "step": self.step}
            return Task({"call": self.call, **request}, lambda answer: _show(live, answer))

        return plan


def _show(live: Live, answer: Any) -> str:
    apply_answer(live, answer, rebuild=False)
    return ""


@with_properties(step=STEP)
class VSUM_OT_swap(_Replace, Operator):
    """Put the next best moment of the same length in this clip's place"""

    bl_idname, bl_label, call = "vsum.swap", "Swap", "swap"

    @classmethod
    def missing(cls, scene: Scene) -> str | None:
        return clip_is_missing(scene, "music", "highlights")


@with_properties(step=STEP)
class VSUM_OT_step_take(_Replace, Operator):
    """Put another take in this one's place. The timeline closes up, and the sound follows"""

    bl_idname, bl_label, call = "vsum.step_take", "Next Take", "step_take"

    @classmethod
    def missing(cls, scene: Scene) -> str | None:
        tag = active_tag(scene)
        return clip_is_missing(scene, "rushes") or (
            "It has no other takes" if tag and tag.group < 0 else None
        )


class VSUM_OT_restore(EngineAction, Operator):
    """Put this rejected shot back into the edit, with its sound"""

    bl_idname, bl_label = "vsum.restore", "Restore"

    @classmethod
    def missing(cls, scene: Scene) -> str | None:
        tag = active_tag(scene)
        return edit_is_missing(scene) or (None if tag and tag.role == "reject" else "Select a rejected shot")

    def prepare(self, scene: Scene) -> Plan:
        tag = active_tag(scene)
        assert tag
        return lambda scene: _restore_task(scene, tag)


def _restore_task(scene: Scene, tag: Tag) -> Task:
    live = read_live(scene, tag.edit)
    index = next((unit.tag.index for unit in live.rejects if unit.tag.unit == tag.unit), None)
    if index is None:
        raise VsumError("The rejected shot has been deleted or unmuted. Only a muted one can be restored")
    shot = live.record.edit.rejected[index]

    def finish(answer: Any) -> str:
        _show(live, answer)
        middle = (shot.source_start + shot.source_end) / 2
        for position, clip in enumerate(live.record.edit.clips):
            if clip.source == shot.source and clip.source_start <= middle < clip.source_end(
                live.record.edit.fps
            ):
                strips = strips_of(scene, tag.edit)
                focus(
                    scene, next(s for s, t in strips if (t.role, t.index) == ("clip", position)), select=True
                )
        return ""

    return Task({"call": "restore", "edit": live.record.edit, "index": index}, finish)


CLASSES = (VSUM_OT_lock, VSUM_OT_slip, VSUM_OT_swap, VSUM_OT_step_take, VSUM_OT_restore)
