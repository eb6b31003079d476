"""The `vsum` command."""

import os
import signal
import sys
from collections.abc import Sequence
from types import FrameType

from vsum_core.cli.parser import build_parser
from vsum_core.errors import VsumError


def main(argv: Sequence[str] | None = None) -> int:
    arguments = build_parser().parse_args([_as_path_if_a_file(word) for word in argv or sys.argv[1:]])
    signal.signal(signal.SIGTERM, _interrupt)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads would spin on the workers' cores
    from vsum_core.cli import commands
    from vsum_core.cli.console import progress_bars, say

    try:
        with progress_bars(quiet=arguments.quiet) as arguments.progress:
            getattr(commands, arguments.command.replace("-", "_"))(arguments)
    except VsumError as error:
        say(f"vsum: {error}")
        return 1
    except MemoryError:
        say("vsum: out of memory")
        return 1
    except KeyboardInterrupt:
        say("vsum: cancelled")
        return 130
    return 0


def _as_path_if_a_file(word: str) -> str:
    """A file such as -take.mp4 is no option."""
    return f"./{word}" if word.startswith("-") and "." in word and os.path.lexists(word) else word


def _interrupt(_signal: int, _frame: FrameType | None) -> None:
    raise KeyboardInterrupt  # so that drafts and workers are cleared away, as on Ctrl-C
