"""The option by which every benchmark and training script finds the real data."""

import argparse
import os
from pathlib import Path


def parser_with_data(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    default = os.environ.get("VSUM_TEST_DATA")
    purpose = "the folder of real footage, music and labels (default: $VSUM_TEST_DATA)"
    parser.add_argument("--data", type=Path, default=default, required=not default, help=purpose)
    return parser
