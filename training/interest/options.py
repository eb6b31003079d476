"""The command line that these scripts share."""

import argparse
import os
from pathlib import Path


def parser_with_data(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    default = os.environ.get("VSUM_TEST_DATA")
    parser.add_argument("--data", type=Path, default=default, required=not default, help="the data folder")
    return parser
