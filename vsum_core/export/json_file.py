"""The edit itself, which vsum can read again."""

from vsum_core.edit_json import edit_to_json
from vsum_core.export.output import Output


def write(output: Output) -> None:
    output.write_text(edit_to_json(output.edit))
