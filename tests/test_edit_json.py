import json
from fractions import Fraction

import pytest

from vsum_core import Clip, Edit, VsumError
from vsum_core.limits import MAX_EDIT_JSON_BYTES

# The least that version 1 needs. Every later release has to open it.
VERSION_1 = {
    "format": "vsum-edit",
    "version": 1,
    "fps": "30000/1001",
    "music": {"path": "/music/song.mp3"},
    "clips": [{"path": "/card/été.MP4", "source_start": 12.012, "start": 0, "frames": 58}],
    "rejected": [{"path": "b.MP4", "source_start": 0.0, "source_end": 9.5, "reason": "retake", "group": 3}],
    "skipped": [{"path": "/card/dead.mp4", "error": "empty"}],
}
CLIP = VERSION_1["clips"][0]


def load(folder, text, encoding="utf-8"):
    (folder / "edit.json").write_bytes(text.encode(encoding))
    return Edit.load(folder / "edit.json")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_version_1_opens_whole(encoding, tmp_path):
    edit = load(tmp_path, json.dumps(VERSION_1, ensure_ascii=False, indent=1).replace("\n", "\r\n"), encoding)
    assert edit.fps == Fraction(30000, 1001) and edit.music.path == "/music/song.mp3"
    assert edit.clips == (Clip("/card/été.MP4", 12.012, 0, 58),)
    assert edit.sources[edit.rejected[0].source].path == edit.rejected[0].path == str(tmp_path / "b.MP4")
    edit.save(tmp_path / "again.json")
    assert Edit.load(tmp_path / "again.json") == edit


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"format": "other"}, "`format`"),
        ({"version": 2}, "`version` is 2"),
        ({"version": "1"}, "`version`"),
        ({"fps": "1/0"}, "`fps`"),
        ({"fps": 1e9}, "`fps`"),
        ({"clips": []}, "`clips` is empty"),
        ({"clips": [CLIP, CLIP]}, "`clips[1].start` must be 58"),
        ({"clips": [CLIP | {"frames": 0}]}, "`clips[0].frames`"),
        ({"clips": [CLIP | {"frames": 10**15}]}, "`clips[0].frames`"),
        ({"clips": [CLIP | {"source_start": float("nan")}]}, "`clips[0].source_start`"),
        ({"clips": [{"path": "a"}]}, "`source_start`"),
        ({"music": {"path": 3}}, "`music.path`"),
        ({"settings": {"order": "random"}}, "`settings.order`"),
        ({"settings": {"duration": "soon"}}, "duration"),
    ],
)
def test_a_fault_names_its_file_and_field(change, named, tmp_path):
    with pytest.raises(VsumError, match=r"edit\.json") as error:
        load(tmp_path, json.dumps(VERSION_1 | change))
    assert named in str(error.value)


@pytest.mark.parametrize("text", ["", "{", "[" * 100_000, " " * (MAX_EDIT_JSON_BYTES + 1)], ids=len)
def test_what_is_not_json_or_too_large_is_refused(text, tmp_path):
    with pytest.raises(VsumError, match=r"edit\.json: (not valid JSON|larger than the limit)"):
        load(tmp_path, text)
