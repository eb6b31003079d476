"""One job through the Python interface: `python -m benchmarks.speed.in_python JOB OUT SONG FILE...`."""

import sys

import vsum_core


def main(job: str, output: str, song: str, *files: str) -> None:
    if job == "shots":
        for file in files:
            vsum_core.find_shots(file)
        return
    jobs = {
        "music": lambda: vsum_core.summarize_to_music(files, song),
        "highlights": lambda: vsum_core.highlights(files, duration="5%"),
        "rushes": lambda: vsum_core.clean_rushes(files),
        "retune": lambda: vsum_core.retune(vsum_core.Edit.load(files[0]), pace=1.5),
        "export": lambda: vsum_core.Edit.load(files[0]),
    }
    jobs[job]().save(output)


if __name__ == "__main__":
    main(*sys.argv[1:])
