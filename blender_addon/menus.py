"""The sequencer's vsum menu, and the entries under File."""

from bpy.types import Context, Menu

from .operators.base import Run
from .panels import MAIN_BUTTONS


class VSUM_MT_menu(Menu):
    bl_label = "vsum"

    def draw(self, context: Context) -> None:
        self.layout.operator_context = "INVOKE_DEFAULT"
        for name, icon in MAIN_BUTTONS:
            self.layout.operator(name, icon=icon)
        for names in (
            ("retune", "another_version", "show_originals"),
            ("must_include", "never_use"),
            ("beat_markers", "snap_to_beats", "split_at_shots"),
            ("import_edit", "export"),
        ):
            self.layout.separator()
            for name in names:
                self.layout.operator(f"vsum.{name}")


def _header_menu(self: Menu, context: Context) -> None:
    if context.space_data.view_type != "PREVIEW":
        self.layout.menu("VSUM_MT_menu")
        if Run.current:
            row = self.layout.row()
            row.ui_units_x = 11
            row.progress(text=Run.current.label, factor=Run.current.call.done)


def _import_entry(self: Menu, context: Context) -> None:
    self.layout.operator("vsum.import_edit", text="vsum Edit (.json)")


def _export_entry(self: Menu, context: Context) -> None:
    self.layout.operator("vsum.export", text="Timeline, by vsum (.otio, .xml, .fcpxml, .edl)")


CLASSES = (VSUM_MT_menu,)
ENTRIES = {
    "SEQUENCER_MT_editor_menus": _header_menu,
    "TOPBAR_MT_file_import": _import_entry,
    "TOPBAR_MT_file_export": _export_entry,
}
