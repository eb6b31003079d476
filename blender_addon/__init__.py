"""vsum in Blender's Video Sequencer: it reads strips, runs the engine, and lays strips."""

import atexit
from typing import Any

import bpy
from bpy.app.handlers import persistent
from bpy.props import PointerProperty

from . import command, menus, operators, panels, properties
from .operators.base import stop_run

_CLASSES = (*properties.CLASSES, *operators.CLASSES, *panels.CLASSES, *menus.CLASSES)
_commands: list[Any] = []


@persistent
def _before_loading(*_: object) -> None:
    stop_run()


def register() -> None:
    for cls in _CLASSES:
        bpy.utils.register_class(cls)
    bpy.types.Scene.vsum = PointerProperty(type=properties.VsumScene)
    bpy.app.handlers.load_pre.append(_before_loading)
    for menu, entry in menus.ENTRIES.items():
        getattr(bpy.types, menu).append(entry)
    _commands.append(bpy.utils.register_cli_command("vsum", command.main))
    if not bpy.app.binary_path:  # as a module, bpy 4.5 hangs or crashes on exit with an add-on still enabled
        atexit.register(unregister)


def unregister() -> None:
    if not _commands:  # done already, on exit
        return
    atexit.unregister(unregister)
    stop_run()
    bpy.utils.unregister_cli_command(_commands.pop())
    for menu, entry in menus.ENTRIES.items():
        getattr(bpy.types, menu).remove(entry)
    bpy.app.handlers.load_pre.remove(_before_loading)
    del bpy.types.Scene.vsum
    for cls in reversed(_CLASSES):
        bpy.utils.unregister_class(cls)
