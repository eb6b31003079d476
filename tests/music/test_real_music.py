import subprocess
import sys

import numpy as np

from tests.music.sounds import share_found
from training.beats.folds import FOLDS, fold_weights_path
from vsum_core.music.analysis import analyse_song
from vsum_core.music.network import WEIGHTS_PATH, load_weights


def test_beats_of_excerpts_that_the_model_never_heard(real_data):
    shares = []
    for path in sorted((real_data / "beats" / "misc").glob("*.opus")):
        labels = np.loadtxt(path.with_suffix(".beats"), ndmin=2)[:, 0]
        shares.append(share_found(labels, analyse_song(str(path)).beats, tolerance=0.07))
    assert np.mean(shares) > 0.75


def test_a_whole_song_has_sections_on_its_bars(real_data):
    song = analyse_song(str(real_data / "songs" / "lets_go_fishin.mp3"))
    assert 3 <= len(song.sections) <= 14
    assert np.isin([section.start for section in song.sections[1:]], song.downbeats).all()


def test_the_weights_are_small_and_the_held_out_models_match_them():
    assert WEIGHTS_PATH.stat().st_size < 2_000_000
    shapes = {name: array.shape for name, array in load_weights().items()}
    for fold in range(FOLDS):
        assert {name: array.shape for name, array in load_weights(fold_weights_path(fold)).items()} == shapes


def test_analysis_imports_nothing_slow(write_sound):
    path = write_sound(np.random.default_rng(0).normal(0, 0.1, 44_100))
    script = (
        "import sys; from vsum_core.music.analysis import analyse_song; analyse_song(sys.argv[1]);"
        "print(*{'scipy', 'librosa', 'torch', 'sklearn'} & set(sys.modules))"
    )
    result = subprocess.run([sys.executable, "-c", script, path], capture_output=True, text=True, check=True)
    assert result.stdout.strip() == ""
