import cv2
import numpy as np
import pytest

from tests.synthetic import scene, write_video
from vsum_core.footage.appearance import colourfulness, edges, sharpness, spatial_saliency, still_features
from vsum_core.footage.motion import motion_features
from vsum_core.footage.scan import MOTION_FEATURES, STILL_FEATURES

WORLD = cv2.cvtColor(scene(0)(0), cv2.COLOR_RGB2GRAY)
FRAME_SECONDS = 1 / 25
PIXEL_A_FRAME = 1 / 160 / FRAME_SECONDS


def view(left=0, top=0, figure_at=None):
    picture = WORLD[40 + top :][:90, 80 + left :][:, :160].copy()
    if figure_at is not None:
        picture[30:54, figure_at : figure_at + 24] = (
            WORLD[150:174, 10:34] // 2 + np.eye(24, dtype=np.uint8) * 120
        )
    return picture


def test_a_pan_is_camera_motion_and_not_subject_motion():
    found = motion_features(view(), view(left=3, top=-1), FRAME_SECONDS)
    assert (found["camera_x"], found["camera_y"]) == pytest.approx(
        (-3 * PIXEL_A_FRAME, PIXEL_A_FRAME), rel=0.05
    )
    assert (found["flow"], found["klt_motion"]) == pytest.approx([10**0.5 * PIXEL_A_FRAME] * 2, rel=0.1)
    assert found["subject_motion"] < found["flow"] / 8


@pytest.mark.parametrize("pan", [0, 2])
def test_a_small_figure_counts_at_its_own_speed_whether_or_not_the_camera_moves(pan):
    found = motion_features(view(figure_at=60), view(left=pan, figure_at=63 - pan), FRAME_SECONDS)
    assert found["camera_x"] == pytest.approx(-pan * PIXEL_A_FRAME, abs=0.2 * PIXEL_A_FRAME)
    assert found["temporal_saliency"] == pytest.approx(3 * PIXEL_A_FRAME, rel=0.3)


def test_a_flash_is_no_motion_and_darkness_hides_none():
    assert motion_features(view() // 2, view() // 2 + 100, FRAME_SECONDS)["flow"] < 0.05 * PIXEL_A_FRAME
    in_the_dark = motion_features(view() // 8, view(left=2) // 8, FRAME_SECONDS)
    assert in_the_dark["camera_x"] == pytest.approx(-2 * PIXEL_A_FRAME, rel=0.1)


@pytest.mark.parametrize("value", [0, 255])
def test_a_blank_picture_has_every_feature_and_no_detail(value):
    blank = np.full((90, 160, 3), value, np.uint8)
    found = still_features(blank, blank) | motion_features(blank[..., 0], blank[..., 0], FRAME_SECONDS)
    assert set(found) == {*STILL_FEATURES, *MOTION_FEATURES}
    assert np.isfinite(list(found.values())).all()
    assert [found[name] for name in ("brightness", "blown", "crushed")] == [value / 255] * 2 + [
        1 - value / 255
    ]
    assert [found[name] for name in ("sharpness", "contrast", "edge_density", "flow")] == pytest.approx(
        [0] * 4
    )


def test_sharpness_falls_with_blur_but_not_with_exposure_and_noise_does_not_restore_it():
    blurred = cv2.GaussianBlur(WORLD, (0, 0), 3)
    noisy = np.uint8((blurred + np.random.default_rng(0).normal(0, 2, WORLD.shape)).clip(0, 255))
    assert sharpness(WORLD // 4) == pytest.approx(sharpness(WORLD), rel=0.05)
    assert max(sharpness(blurred), sharpness(noisy)) < sharpness(WORLD) - 0.05


@pytest.mark.parametrize("blur", [8, 16])
def test_heavy_blur_reads_as_blur_after_compression(blur, tmp_path):
    def sharpness_after_compression(picture):
        path = write_video(tmp_path / "a.mp4", lambda _: picture, 0.1, options={"qp": "26"})
        decoded = cv2.VideoCapture(path).read()[1]
        sizes = [cv2.resize(decoded, size, interpolation=cv2.INTER_AREA) for size in ((480, 270), (160, 90))]
        return still_features(*sizes)["sharpness"]

    picture = scene(0, size=(640, 360))(0)
    assert sharpness_after_compression(cv2.GaussianBlur(picture, (0, 0), blur)) < 0.37
    assert sharpness_after_compression(picture) > 0.42


def test_colourfulness_follows_its_formula():
    assert colourfulness(np.dstack([WORLD] * 3)) == 0
    assert colourfulness(np.full((4, 4, 3), (255, 0, 0), np.uint8)) == pytest.approx(0.3 * np.hypot(1, 0.5))


def test_one_object_on_a_plain_ground_is_salient_and_keeps_the_edges_together():
    texture = np.random.default_rng(0).integers(0, 255, (90, 160), np.uint8)
    lone = np.full_like(texture, 128)
    lone[35:55, 70:90] = texture[35:55, 70:90]
    assert spatial_saliency(lone) > spatial_saliency(texture) + 0.2
    assert edges(texture)[1] == pytest.approx(0.8 * 0.8, abs=0.03)
    assert edges(lone)[1] == pytest.approx(16 * 16 / lone.size, abs=0.005)
