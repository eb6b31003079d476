"""One operator, from the click to the strips: `python -m benchmarks.speed.in_blender JOB OUT SONG FILE...`.

The engine's process start is counted. Starting Blender and filling its timeline are not.
"""

import sys
import time
from pathlib import Path

import bpy

import blender_addon
from benchmarks.speed.inputs import RATE
from benchmarks.speed.measure import OWN_TIME
from blender_addon.compat import geometry


def main(job: str, output: str, song: str, *files: str) -> None:
    blender_addon.register()
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    bpy.context.scene.render.fps = RATE
    strips, frame = bpy.context.scene.sequence_editor_create().strips, 1
    if job in ("retune", "export"):
        bpy.ops.vsum.import_edit(filepath=files[0])
    else:
        for file in files:
            strip = strips.new_movie(Path(file).name, file, 2, frame)
            strip.select, frame = True, geometry(strip).right
        if job == "music":
            strips.new_sound("song", song, 1, 1).select = True
    operators = {
        "music": bpy.ops.vsum.summarize_to_music,
        "highlights": lambda: bpy.ops.vsum.highlights(duration="5%"),
        "rushes": bpy.ops.vsum.clean_rushes,
        "shots": bpy.ops.vsum.split_at_shots,
        "retune": lambda: bpy.ops.vsum.retune(pace=1.5),
        "export": lambda: bpy.ops.vsum.export(filepath=output),
    }
    started = time.perf_counter()
    assert operators[job]() == {"FINISHED"}
    print(OWN_TIME, time.perf_counter() - started, flush=True)
    blender_addon.unregister()


if __name__ == "__main__":
    main(*sys.argv[1:])
