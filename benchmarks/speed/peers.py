"""What vsum is timed against. Each runs as `python -m benchmarks.speed.peers NAME ARGUMENT...`."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor


def pyscenedetect(*paths: str) -> None:
    """Its default detector with its default settings, in one process for all files."""
    from scenedetect import AdaptiveDetector, detect

    for path in paths:
        detect(path, AdaptiveDetector())


def keyframes(*paths: str) -> None:
    """The floor: every keyframe decoded and thrown away, on all cores."""
    import av

    def decode(path: str) -> None:
        with av.open(path, options={"skip_frame": "all"}) as container:
            decoder = container.streams.video[0].codec_context
            decoder.thread_type, decoder.thread_count = "AUTO", 0 if len(paths) == 1 else 1
            for packet in container.demux(video=0):
                if packet.is_keyframe or not packet.size:
                    decoder.decode(packet)

    with ThreadPoolExecutor(os.cpu_count()) as threads:
        list(threads.map(decode, paths))


def ffmpeg_command(edit_file: str, output: str) -> list[str]:
    """The same cuts with the same encoder settings, seeking to each clip."""
    from vsum_core.edit import Edit
    from vsum_core.export.film import AUDIO_CODEC, AUDIO_OPTIONS, VIDEO_CODEC, VIDEO_OPTIONS

    edit = Edit.load(edit_file)
    assert edit.music
    command = ["ffmpeg", "-v", "error", "-nostdin", "-y"]
    for clip in edit.clips:
        command += ["-ss", str(clip.source_start), "-t", str(float(clip.frames / edit.fps)), "-i", clip.path]
    count = len(edit.clips)
    joined = "".join(f"[{index}:v]" for index in range(count)) + f"concat=n={count},format=yuv420p[v]"
    command += [
        "-i",
        edit.music.path,
        "-filter_complex",
        joined,
        "-map",
        "[v]",
        "-map",
        f"{count}:a",
        "-shortest",
    ]
    for track, codec, options in (("v", VIDEO_CODEC, VIDEO_OPTIONS), ("a", AUDIO_CODEC, AUDIO_OPTIONS)):
        command += [
            word for name, value in {"c": codec, **options}.items() for word in (f"-{name}:{track}", value)
        ]
    return [*command, output]


if __name__ == "__main__":
    {"pyscenedetect": pyscenedetect, "keyframes": keyframes}[sys.argv[1]](*sys.argv[2:])
