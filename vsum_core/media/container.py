"""Opening a media file safely, and naming the cause when that fails."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import av
from av.codec.hwaccel import HWAccel
from av.container import InputContainer
from av.stream import Stream

from vsum_core.errors import VsumError
from vsum_core.limits import MAX_PICTURE_PIXELS
from vsum_core.media.files import require_file

# Formats that hold their own data. Playlists and the like name other files and hosts, so they are left out.
_SELF_CONTAINED = (
    "mov,matroska,avi,mpegts,mpeg,mpegvideo,m4v,mxf,dv,flv,asf,ogg,ivf,nut,rm,yuv4mpegpipe,gif,h264,hevc,"
    "wav,w64,aiff,mp3,aac,flac,ac3,eac3,dts,caf,au,ape,wv,tta,amr"
)
_OPTIONS = {
    "format_whitelist": _SELF_CONTAINED,
    "protocol_whitelist": "file",
    "max_pixels": str(MAX_PICTURE_PIXELS),
    "threads": "1",
}
# FFmpeg decodes a picture whenever it opens a file. The headers of these make that needless.
_WELL_DESCRIBED = (".mp4", ".mov", ".m4v")
_MAX_BAD_READS = 100


@contextmanager
def open_media(path: str, *, trust_headers: bool = True, device: str = "") -> Iterator[InputContainer]:
    """Open a local file. Any fault of FFmpeg's inside the block becomes a `VsumError` that names it."""
    require_file(path)
    headers_suffice = trust_headers and path.lower().endswith(_WELL_DESCRIBED)
    options = _OPTIONS | ({"skip_frame": "all"} if headers_suffice else {})
    try:
        with _opened(f"file:{path}", options, device) as container:
            yield container
    except av.FFmpegError as error:
        raise VsumError(f"{path}: {_cause(path, error)}") from None


def packets(container: InputContainer, stream: Stream) -> Iterator[av.Packet]:
    """The stream's packets from here on, reading past damage."""
    for _ in range(_MAX_BAD_READS):
        try:
            yield from (packet for packet in container.demux(stream) if packet.size)
            return
        except av.InvalidDataError:
            continue
        except av.EOFError:
            return


def _opened(url: str, options: dict[str, str], device: str) -> InputContainer:
    if device:
        with suppress(av.FFmpegError, RuntimeError, ValueError):  # the device is absent or busy
            return av.open(url, "r", options=dict(options), hwaccel=HWAccel(device))
    return av.open(url, "r", options=options)


def _cause(path: str, error: av.FFmpegError) -> str:
    if isinstance(error, OSError):
        return str(error.strerror)
    if _is_unclosed_recording(path):
        return "the recording was never closed, so it has no index (moov atom)"
    return f"not a video or sound file that can be read ({error.strerror})"


def _is_unclosed_recording(path: str) -> bool:
    boxes: list[bytes] = []
    with Path(path).open("rb") as file:
        while len(header := file.read(16)) == 16 and len(boxes) < 64:
            boxes.append(header[4:8])
            size = int.from_bytes(header[:4])
            size = int.from_bytes(header[8:]) if size == 1 else size
            if not 8 <= size < 2**42:
                break
            file.seek(size - 16, 1)
    return boxes[:1] == [b"ftyp"] and b"mdat" in boxes and b"moov" not in boxes
