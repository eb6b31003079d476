import base64
import re
import shutil
from dataclasses import replace
from html.parser import HTMLParser
from typing import get_args

import cv2
import numpy as np

from tests.export.edits import edit_of
from tests.synthetic import read_number
from vsum_core.edit import Music, Reason, Rejected, Skipped, Source
from vsum_core.settings import Grid


class Page(HTMLParser):
    """The report's tags by section, and its text."""

    def __init__(self, edit, path):
        super().__init__()
        edit.save(path)
        self.tags, self.text, self._section = [], "", None
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        if tag == "section":
            self._section = dict(attrs)["id"]
        self.tags.append((self._section, tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data + "\n"

    def find(self, section, tag):
        return [attrs for within, name, attrs in self.tags if (within, name) == (section, tag)]

    def frames_shown(self, section):
        jpegs = (base64.b64decode(image["src"].partition(",")[2]) for image in self.find(section, "img"))
        return [read_number(cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)) for jpeg in jpegs]


def extent(link):
    return tuple(float(share) for share in re.findall(r"([\d.]+)%", link["style"]))


def test_a_music_cut_shows_its_clips_song_and_interest(counting_video, song, tmp_path):
    video = counting_video(25)
    grid = Grid(beats=tuple(np.arange(0.5, 12, 0.5).tolist()), sections=(0.0, 1.5))
    edit = edit_of(25, (video, 0.2, 10), (video, 2, 40), music=Music(song, start=0.5, grid=grid))
    edit = replace(edit, clips=(replace(edit.clips[0], why="The ball turns"), edit.clips[1]))
    page = Page(edit, tmp_path / "cut.html")
    first, second = page.frames_shown("storyboard")
    assert 5 <= first < 15 and 50 <= second < 90
    assert "The ball turns" in page.text and "120 beats a minute" in page.text
    assert [extent(link) for link in page.find("song-and-cuts", "a")] == [(0, 20), (20, 80)]
    assert [extent(span) for span in page.find("song-and-cuts", "span") if "title" in span] == [
        (0, 50),
        (50, 50),
    ]
    assert {path["class"]: path["d"] for path in page.find("song-and-cuts", "path")}[
        "cuts"
    ] == "M2000.0 0V100"
    assert [extent(link) for link in page.find("interest", "a")] == [(5, 10), (50, 40)]
    assert len(page.find("interest", "path")) == 1


def test_takes_stand_side_by_side_in_shooting_order(counting_video, tmp_path):
    video = counting_video(25)
    rejected = (
        Rejected(video, 3, 4, "retake", 7),
        Rejected(video, 0, 1, "retake", 7),
        Rejected(video, 2, 2.4, "slate"),
    )
    edit = edit_of(25, (video, 1, 25), job="rushes", rejected=rejected, sources=(Source(video),))
    page = Page(replace(edit, clips=(replace(edit.clips[0], group=7),)), tmp_path / "cut.html")
    assert [frame // 25 for frame in page.frames_shown("rejected")] == [0, 1, 3, 2]
    assert [card["class"] for card in page.find("rejected", "figure")] == [
        "card",
        "card kept",
        "card",
        "card",
    ]
    assert page.text.index("Retakes") < page.text.index("Clapperboards")


def test_no_reason_for_a_reject_is_left_out(counting_video, tmp_path):
    video = counting_video(25)
    rejected = tuple(Rejected(video, 0, 1, reason, why=f"because {reason}") for reason in get_args(Reason))
    page = Page(edit_of(25, (video, 1, 25), job="rushes", rejected=rejected), tmp_path / "cut.html")
    assert all(shot.why in page.text for shot in rejected)


def test_the_page_is_offline_and_users_text_stays_text(counting_video, tmp_path):
    trap = "<script src='//x'>\" & 映像"
    video = shutil.copy(counting_video(25), str(tmp_path / "it's 100% &lt; 映像.mov"))
    dead = str(tmp_path / "dead.mp4")
    edit = edit_of(
        25, (video, 0, 25), notices=(f"{video}: {trap}",), skipped=(Skipped(dead, f"{dead}: no index"),)
    )
    page = Page(replace(edit, clips=(replace(edit.clips[0], why=trap),)), tmp_path / "cut.html")
    assert page.text.count(trap) == 2 and "it's 100% &lt; 映像.mov" in page.text
    assert "Skipped dead.mp4: \nno index" in page.text
    assert not [tag for _, tag, _ in page.tags if tag in ("script", "link")]
    targets = [attrs[key] for _, _, attrs in page.tags for key in ("src", "href") if key in attrs]
    assert targets and all(target.startswith(("#", "data:image/jpeg")) for target in targets)
    assert str(tmp_path) not in (tmp_path / "cut.html").read_text(encoding="utf-8")


def test_missing_media_costs_only_its_pictures(counting_video, tmp_path):
    edit = edit_of(
        25,
        (counting_video(25), 0, 25),
        (tmp_path / "gone.mp4", 0, 25),
        music=Music(str(tmp_path / "gone.mp3")),
    )
    page = Page(edit, tmp_path / "cut.html")
    assert len(page.find("storyboard", "figure")) == 2 and len(page.frames_shown("storyboard")) == 1
    assert "gone.mp3: no such file" in page.text and "Could not be read: 1 file" in page.text


def test_many_clips_get_small_pictures(counting_video, tmp_path):
    edit = edit_of(25, *((counting_video(25), index % 90 / 25, 1) for index in range(300)))
    page = Page(edit, tmp_path / "cut.html")
    assert page.frames_shown("storyboard") == [index % 90 for index in range(300)]
    assert (tmp_path / "cut.html").stat().st_size < 300 * 10_000
