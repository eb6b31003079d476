"""Run by test_package.py in a Python that has bpy and nothing else: ZIP FOLDER SONG VIDEO..."""

import json
import runpy
import sys
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import bpy

archive, folder, song, *videos = sys.argv[1:]
assert not find_spec("vsum_core") and not find_spec("av")
bpy.ops.extensions.package_install_files(filepath=archive, repo="user_default", enable_on_install=True)
addon = "bl_ext.user_default.vsum"
compat = import_module(f"{addon}.compat")

scene = bpy.context.scene
scene.render.fps, scene.render.resolution_x, scene.render.resolution_y = 30, 320, 180
scene.sequence_editor_create().use_cache_raw = False
sys.argv = ["blender", "--", f"{folder}/cut.blend", song, *videos]
runpy.run_path(f"{folder}/cut.py")


def clips_of(scene):
    strips = [strip for strip in compat.all_strips(scene) if strip.type == "MOVIE" and "vsum" in strip]
    return sorted((*compat.geometry(strip)[::-1], Path(strip.filepath).name) for strip in strips)


clips = clips_of(scene)
for right, left, _, _ in clips:
    for frame in (left, right - 1):
        scene.frame_set(frame)
        scene.render.filepath = f"{folder}/{frame}.png"
        bpy.ops.render.render(write_still=True)

arguments = [
    "highlights",
    *videos,
    "--duration",
    "4s",
    "-o",
    f"{folder}/cli.blend",
    "-o",
    f"{folder}/cli.otio",
]
status = import_module(f"{addon}.command").main(arguments)
bpy.ops.wm.open_mainfile(filepath=f"{folder}/cli.blend")
found = {
    "clips": clips,
    "status": status,
    "command_clips": clips_of(bpy.context.scene),
    "heavy": [name for name in ("av", "cv2", "scipy", "opentimelineio") if name in sys.modules],
}
Path(folder, "found.json").write_text(json.dumps(found))
