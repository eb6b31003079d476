"""Fits the interest model and the face head on TVSum, and writes their weights into the package.

uv run --with-requirements training/interest/requirements.txt python -m training.interest --data FOLDER
"""

import numpy as np

from benchmarks.data_folder import parser_with_data
from training.interest.fitting import fit
from training.interest.heads import Heads
from training.interest.tvsum import load_videos
from vsum_core.footage import faces, interest_model


def main() -> None:
    videos = load_videos(parser_with_data(__doc__).parse_args().data)
    heads = Heads(videos)
    np.save(faces.WEIGHTS_PATH, heads.face_weights())
    np.savez(interest_model.WEIGHTS_PATH, **vars(fit(videos, heads)))
    print(f"Fitted on {len(videos)} videos: {interest_model.WEIGHTS_PATH.name}, {faces.WEIGHTS_PATH.name}")


if __name__ == "__main__":
    main()
