"""The command line's grammar. It imports nothing heavy, so that --help is instant."""

import argparse
import os
from collections.abc import Callable
from typing import TypeVar, get_args

from vsum_core.errors import VsumError
from vsum_core.settings import Order, Preset, Reward, Span, Take, parse_fps, parse_seconds

T = TypeVar("T")
Parser = argparse.ArgumentParser

_EDIT_FORMATS = (
    "the suffix picks the format: .json, .mp4, .otio, .xml, .fcpxml, .edl or .html; may be repeated"
)


def build_parser() -> Parser:
    parser = Parser(prog="vsum", description="Turns raw footage into an edit.")
    parser.add_argument("--version", action=_Version, nargs=0, help="print the version")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, purpose: str, *parts: Callable[[Parser], object]) -> Parser:
        # An option that is not given stays out of the result, so that a retune changes only what is named.
        sub = commands.add_parser(name, help=purpose, description=purpose, argument_default=argparse.SUPPRESS)
        sub.add_argument(
            "-q", "--quiet", action="store_true", default=False, help="no progress bars or summary"
        )
        for add in parts:
            add(sub)
        return sub

    new_edit = (_footage, _edit_outputs, _rate, _selection)
    command(
        "music", "cut the best moments to a song", _song, *new_edit, _pacing, _song_use, _beat_corrections
    )
    command("highlights", "pick the best moments, with their own sound", *new_edit, _pacing)
    command("rushes", "take out junk and retakes", *new_edit, _takes)
    command("demo", "make a few scenes and a song, and cut them").add_argument(
        "-o", "--output", dest="folder", default="vsum-demo", help="the folder to write (default: vsum-demo)"
    )

    saved = (_saved_edit, _edit_outputs)
    command("export", "convert a saved edit", *saved)
    command(
        "retune",
        "rebuild a saved edit",
        *saved,
        _locks,
        _selection,
        _pacing,
        _song_use,
        _beat_corrections,
        _takes,
    )
    command("swap", "swap a clip for the next best moment", *saved, _clip, _step)
    command("slip", "show an earlier or later part of a clip's source", *saved, _clip).add_argument(
        "seconds", type=float
    )
    command("move-cut", "move the cut at a clip's start to another beat", *saved, _clip, _step)
    command("snap", "move every cut to its nearest beat", *saved)
    command("take", "replace a clip with another take of it", *saved, _clip, _step)
    command("restore", "put a rejected shot back", *saved).add_argument(
        "index", type=int, help="its place in `rejected`, from 0"
    )

    command("beats", "find a song's beats, bars and sections", _json_outputs, _beat_corrections).add_argument(
        "song", metavar="SONG"
    )
    command("shots", "find a video's shots", _video, _json_outputs, _thorough)
    command("interest", "score a video's interest over time", _video, _json_outputs, _thorough)
    command("analyze", "scan footage ahead of time", _footage, _thorough)
    command("cache", "list or clear the analysis cache").add_argument(
        "action", choices=("list", "clear"), nargs="?", default="list"
    )
    return parser


def _footage(parser: Parser) -> None:
    parser.add_argument("footage", nargs="+", metavar="FOOTAGE", help="video files, or folders of them")
    parser.add_argument("--scheduler", default=None, metavar="ADDRESS", help="scan on this Dask cluster")


def _video(parser: Parser) -> None:
    parser.add_argument("video", metavar="VIDEO")


def _song(parser: Parser) -> None:
    parser.add_argument("--music", required=True, metavar="SONG")
    parser.add_argument(
        "--music-start",
        type=_checked(parse_seconds),
        default=0.0,
        metavar="TIME",
        help="use the song from here",
    )
    parser.add_argument(
        "--music-end",
        type=_checked(parse_seconds),
        default=None,
        metavar="TIME",
        help="use the song up to here",
    )


def _saved_edit(parser: Parser) -> None:
    parser.add_argument("edit", metavar="EDIT.json")


def _edit_outputs(parser: Parser) -> None:
    parser.add_argument(
        "-o", "--output", dest="outputs", action="append", required=True, metavar="OUT", help=_EDIT_FORMATS
    )


def _json_outputs(parser: Parser) -> None:
    parser.add_argument(
        "-o",
        "--output",
        dest="outputs",
        action="append",
        default=[],
        metavar="OUT.json",
        help="default: print it",
    )


def _rate(parser: Parser) -> None:
    parser.add_argument(
        "--fps",
        type=_checked(parse_fps),
        default=None,
        help="such as 25 or 24000/1001 (default: the footage's)",
    )


def _thorough(parser: Parser) -> None:
    parser.add_argument("--thorough", action="store_true", help="decode every frame")


def _selection(parser: Parser) -> None:
    parser.add_argument("--duration", help="a time (45s, 2m, 1:30) or a share of the footage (15%%)")
    parser.add_argument(
        "--order", choices=get_args(Order), help="by shooting time (default), as given, or as suits the edit"
    )
    for name, purpose in (("--include", "must be in the edit"), ("--exclude", "is never used")):
        parser.add_argument(
            name,
            action="append",
            type=_checked(_span),
            metavar="FILE[@FROM-TO]",
            help=f"footage that {purpose}; may be repeated",
        )
    _thorough(parser)


def _pacing(parser: Parser) -> None:
    parser.add_argument("--preset", choices=get_args(Preset), help="default: balanced")
    parser.add_argument("--pace", type=float, help="2 cuts twice as often, 0.5 half as often")
    parser.add_argument(
        "--weight", dest="weights", action="append", type=_checked(_weight), metavar="REWARD=NUMBER",
        help=f"one of {', '.join(get_args(Reward))}; may be repeated",
    )  # fmt: skip
    parser.add_argument("--variation", type=int, metavar="N", help="each number gives another version")


def _song_use(parser: Parser) -> None:
    switch = argparse.BooleanOptionalAction
    parser.add_argument(
        "--camera-sound", action=switch, help="keep the footage's sound, and duck the music under speech"
    )
    parser.add_argument(
        "--strongest-start", action=switch, help="start a shortened song at its strongest stretch"
    )
    parser.add_argument(
        "--markers", metavar="BEATS.json", help="follow these beats, as written by `vsum beats` and corrected"
    )


def _beat_corrections(parser: Parser) -> None:
    parser.add_argument("--tempo", type=float, metavar="BPM", help="the song's tempo, if it is heard wrongly")
    parser.add_argument("--tempo-factor", type=float, choices=(0.5, 1, 2), help="half or double time")
    parser.add_argument("--bar-shift", type=int, metavar="BEATS", help="move the first beat of the bar")


def _takes(parser: Parser) -> None:
    parser.add_argument("--keep-take", choices=get_args(Take), help="default: the last complete one")


def _locks(parser: Parser) -> None:
    for name in ("lock", "unlock"):
        parser.add_argument(
            f"--{name}",
            action="append",
            type=int,
            default=[],
            metavar="CLIP",
            help=f"{name} a clip, counted from 0; may be repeated",
        )


def _clip(parser: Parser) -> None:
    parser.add_argument("index", type=int, metavar="CLIP", help="its place in `clips`, from 0")


def _step(parser: Parser) -> None:
    parser.add_argument("--step", type=int, default=1, help="1 is the next (default), -1 the one before")


def _span(text: str) -> Span:
    path, _, times = text.rpartition("@")
    if not path or "-" not in times or os.path.lexists(text):
        return Span(text)
    start, _, end = times.partition("-")
    return Span(path, parse_seconds(start or "0"), parse_seconds(end) if end else None)


def _weight(text: str) -> tuple[str, float]:
    name, _, value = text.partition("=")
    if name not in get_args(Reward) or not value.replace(".", "", 1).isdecimal():
        raise VsumError(f"{text!r} must be one of {', '.join(get_args(Reward))}, then = and a number")
    return name, float(value)


def _checked(parse: Callable[[str], T]) -> Callable[[str], T]:
    def parse_argument(text: str) -> T:
        try:
            return parse(text)
        except VsumError as error:
            raise argparse.ArgumentTypeError(error) from None

    return parse_argument


class _Version(argparse.Action):
    def __call__(self, parser: Parser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"vsum {version('vsum-core')}")
        parser.exit()
