"""The sidebar. The three main buttons come first, and the rest appears with a result."""

import textwrap
from typing import Any

from bpy.types import Context, Panel, UILayout

from . import beat_markers
from .compat import sequencer_scene
from .edits import JOB_TITLES
from .live import is_worked_on
from .operators.base import Run
from .operators.clip import active_tag
from .properties import SETTINGS_OF, WEIGHTS
from .record import active_strip, current_entry
from .selection import NO_SONG, what_is_missing

MAIN_BUTTONS = (
    ("vsum.summarize_to_music", "SOUND"),
    ("vsum.clean_rushes", "BRUSH_DATA"),
    ("vsum.highlights", "SOLO_ON"),
)
_RARE_SETTINGS = ("strongest_start", "tempo", "tempo_factor", "bar_shift", "thorough")
_LETTER_PIXELS = 6.2


def _paragraph(layout: UILayout, context: Context, text: str, icon: str = "NONE") -> None:
    """Blender's labels do not wrap."""
    pixels = context.region.width / context.preferences.system.ui_scale - (55 if icon == "NONE" else 80)
    column = layout.column(align=True)
    column.scale_y = 0.8
    for number, line in enumerate(textwrap.wrap(text, max(12, int(pixels / _LETTER_PIXELS)))):
        column.label(text=line, icon="BLANK1" if number and icon != "NONE" else icon, translate=False)


def _button(layout: UILayout, name: str, text: str = "", icon: str = "NONE", **properties: object) -> None:
    operator = layout.operator(f"vsum.{name}", text=text, icon=icon)
    for key, value in properties.items():
        setattr(operator, key, value)


def _stepper(layout: UILayout, label: str, name: str, key: str, step: float, **properties: Any) -> None:
    """The wide button steps forwards."""
    row = layout.row(align=True)
    _button(row, name, "", "TRIA_LEFT", **{key: -step}, **properties)
    _button(row, name, label, "NONE", **{key: step}, **properties)
    _button(row, name, "", "TRIA_RIGHT", **{key: step}, **properties)


def _cut_steppers(layout: UILayout) -> None:
    row = layout.row()
    _stepper(row, "Cut In", "move_cut", "step", 1, edge="start")
    _stepper(row, "Cut Out", "move_cut", "step", 1, edge="end")


def _settings(layout: UILayout, settings: Any, names: tuple[str, ...]) -> None:
    column = layout.column()
    column.use_property_split, column.use_property_decorate = True, False
    for name in names:
        column.prop(settings, name, **({"placeholder": "Automatic"} if name == "duration" else {}))


def _shown_entry(context: Context) -> Any:
    entry = current_entry(sequencer_scene(context))
    return entry if entry and not entry.hidden else None


class _Sidebar:
    bl_space_type, bl_region_type, bl_category = "SEQUENCE_EDITOR", "UI", "vsum"
    layout: UILayout

    @classmethod
    def poll(cls, context: Context) -> bool:
        return context.space_data.view_type != "PREVIEW"


class _Folded(_Sidebar):
    bl_options = {"DEFAULT_CLOSED"}  # noqa: RUF012


class VSUM_PT_main(_Sidebar, Panel):
    bl_label = "vsum"

    def draw(self, context: Context) -> None:
        buttons = self.layout.column(align=True)
        buttons.scale_y = 1.3
        if Run.current:  # as many rows as the buttons, so that nothing below moves from under the mouse
            buttons.label(text="You can go on working")
            buttons.progress(text=Run.current.label, factor=Run.current.call.done)
            buttons.operator("vsum.cancel", text="Cancel (Esc)", icon="X")
            return
        for name, icon in MAIN_BUTTONS:
            buttons.operator(name, icon=icon)
        scene = sequencer_scene(context)
        if not scene.vsum.edits and (missing := what_is_missing(scene, "music")):
            _paragraph(
                self.layout,
                context,
                "For music, select a song too" if missing == NO_SONG else missing,
                "INFO",
            )


class VSUM_PT_options(_Folded, Panel):
    bl_label, bl_parent_id = "Options", "VSUM_PT_main"

    def draw(self, context: Context) -> None:
        names = (
            "duration",
            "preset",
            "pace",
            "order",
            "keep_take",
            "camera_sound",
            "new_scene",
            *_RARE_SETTINGS,
        )
        _settings(self.layout, sequencer_scene(context).vsum.options, names)


class VSUM_PT_edit(_Sidebar, Panel):
    bl_label = ""

    @classmethod
    def poll(cls, context: Context) -> bool:
        return super().poll(context) and bool(sequencer_scene(context).vsum.edits)

    def draw_header(self, context: Context) -> None:
        entry: Any = current_entry(sequencer_scene(context))
        self.layout.label(text=f"{JOB_TITLES.get(entry.job, 'Edit')}: {entry.summary}")

    def draw(self, context: Context) -> None:
        entry: Any = current_entry(sequencer_scene(context))
        notices = entry.notices.splitlines()
        for notice in notices[:3] + (
            [f"And {len(notices) - 3} more, in the Info editor"] if notices[3:] else []
        ):
            _paragraph(self.layout, context, notice, "ERROR")
        if not entry.hidden:
            self._draw_retune(entry)
        row = self.layout.row(align=True)
        away = ("Show Originals", "LOOP_BACK") if entry.has_originals else ("Hide Edit", "HIDE_ON")
        text, icon = ("Show Edit", "HIDE_OFF") if entry.hidden else away
        _button(row, "show_originals", text, icon, show=not entry.hidden)
        _button(row, "export", "Export", "EXPORT")
        _button(row, "remove_edit", icon="TRASH")

    def _draw_retune(self, entry: Any) -> None:
        if entry.job != "rushes":
            self.layout.row().prop(entry.settings, "preset", expand=True)
        _settings(self.layout, entry.settings, ("duration", "keep_take" if entry.job == "rushes" else "pace"))
        row = self.layout.row(align=True)
        row.scale_y = 1.2
        row.operator("vsum.retune", icon="FILE_REFRESH")
        if entry.job != "rushes":
            row.operator("vsum.another_version")


class VSUM_PT_more(_Folded, Panel):
    bl_label, bl_parent_id = "More Settings", "VSUM_PT_edit"

    @classmethod
    def poll(cls, context: Context) -> bool:
        return bool(_shown_entry(context))

    def draw(self, context: Context) -> None:
        entry = _shown_entry(context)
        unused = () if entry.job == "music" else ("weight_dynamics", "weight_beat_cut")
        usable = set(SETTINGS_OF[entry.job]) - set(unused)
        names = ("order", "variation", "camera_sound", *_RARE_SETTINGS)
        _settings(self.layout, entry.settings, tuple(name for name in names if name in usable))
        if weights := tuple(name for name in WEIGHTS if name in usable):
            self.layout.label(text="Weights")
            _settings(self.layout, entry.settings, weights)


class VSUM_PT_clip(_Sidebar, Panel):
    bl_label = "Clip"

    @classmethod
    def poll(cls, context: Context) -> bool:
        return super().poll(context) and bool(_shown_entry(context))

    def draw(self, context: Context) -> None:
        scene, layout, job = sequencer_scene(context), self.layout, _shown_entry(context).job
        tag = active_tag(scene)
        if not tag or tag.role == "song":
            _paragraph(layout, context, "Select a clip to see why it was chosen", "INFO")
            return
        if tag.role == "reject":
            layout.operator("vsum.restore", icon="LOOP_BACK")
        elif tag.role == "clip":
            row = layout.row()
            _stepper(row, *(("Take", "step_take") if job == "rushes" else ("Swap", "swap")), "step", 1)
            _stepper(row, "Slip", "slip", "seconds", 0.25)
            if job == "music":
                _cut_steppers(layout)
        _paragraph(layout, context, tag.why or tag.title)

    def draw_header_preset(self, context: Context) -> None:
        scene = sequencer_scene(context)
        if (tag := active_tag(scene)) and tag.role == "clip":
            locked = tag.locked or is_worked_on(scene, active_strip(scene))
            text, icon = ("Locked", "LOCKED") if locked else ("Lock", "UNLOCKED")
            self.layout.operator("vsum.lock", text=text, icon=icon, depress=locked).lock = not locked
            self.layout.separator()


class VSUM_PT_rules(_Folded, Panel):
    bl_label = "Include and Exclude"

    def draw(self, context: Context) -> None:
        row = self.layout.row(align=True)
        row.operator("vsum.must_include", icon="CHECKMARK")
        row.operator("vsum.never_use", icon="CANCEL")
        column = self.layout.column(align=True)
        for index, rule in enumerate(sequencer_scene(context).vsum.rules):
            row = column.row(align=True)
            text = f"{rule.file}  {rule.start:.1f}–{rule.end:.1f} s"
            row.label(text=text, icon="CHECKMARK" if rule.include else "CANCEL", translate=False)
            row.operator("vsum.remove_rule", text="", icon="X", emboss=False).index = index


class VSUM_PT_tools(_Folded, Panel):
    bl_label = "Beats and Shots"

    def draw(self, context: Context) -> None:
        layout, shown = self.layout, beat_markers.are_shown(sequencer_scene(context))
        column = layout.column(align=True)
        _button(
            column, "beat_markers", f"{'Hide' if shown else 'Show'} Beat Markers", "MARKER", show=not shown
        )
        if shown:
            row = column.row(align=True)
            for kind in beat_markers.NAMES:
                _button(row, "add_beat_marker", kind.capitalize(), "ADD", kind=kind)
        layout.operator("vsum.snap_to_beats", icon="SNAP_ON")
        if not active_tag(sequencer_scene(context)):
            _cut_steppers(layout)
        layout.operator("vsum.split_at_shots", icon="SEQ_STRIP_DUPLICATE")


CLASSES = (
    VSUM_PT_main, VSUM_PT_options, VSUM_PT_edit, VSUM_PT_more, VSUM_PT_clip, VSUM_PT_rules, VSUM_PT_tools,
)  # fmt: skip
