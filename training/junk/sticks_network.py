"""Fits the network that finds a clapperboard's sticks, each round on the real windows that fool it most."""

from collections.abc import Sequence

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import nn

from training.junk import pictures
from training.junk.patches import drawn_patches
from vsum_core.rushes.sticks import LAYERS, STRIDE, WINDOW, evenly_lit, with_margin

_ROUNDS, _STEPS, _BATCH = 14, 520, 96


def fitted_sticks(frames: Sequence[np.ndarray], rng: Generator) -> dict[str, np.ndarray]:
    torch.manual_seed(0)
    slates, decoys = drawn_patches(frames, 30_000, rng)
    scenes = [*frames, *(draw(rng) for draw in pictures.DRAWN_SCENES for _ in range(50))]
    network = _network()
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, 6e-3, total_steps=_ROUNDS * _STEPS, pct_start=0.1
    )
    labels = torch.arange(_BATCH) < _BATCH // 3
    real: list[np.ndarray] = []
    for _ in range(_ROUNDS):
        network.eval()
        real += [_hardest_window(network, scene, rng) for scene in scenes]
        network.train()
        for _ in range(_STEPS):
            shares = ((slates, _BATCH // 3), (decoys, _BATCH // 12), (real, _BATCH * 7 // 12))
            batch = [
                _relit(pool[row], rng)
                for pool, count in shares
                for row in rng.integers(len(pool), size=count)
            ]
            loss = nn.functional.binary_cross_entropy_with_logits(
                network(_tensor(batch)).ravel(), labels.float()
            )
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
        print(f"sticks: round {len(real) // len(scenes)} of {_ROUNDS}", flush=True)
    return _arrays(network.eval())


def _network() -> nn.Sequential:
    layers: list[nn.Module] = []
    inputs = 3
    for channels, size, stride in LAYERS:
        layers += [nn.Conv2d(inputs, channels, size, stride), nn.BatchNorm2d(channels), nn.ReLU()]
        inputs = channels
    return nn.Sequential(*layers[:-2]).to(memory_format=torch.channels_last)  # type: ignore[call-overload]


def _arrays(network: nn.Sequential) -> dict[str, np.ndarray]:
    *hidden, last = network
    fused = [nn.utils.fuse_conv_bn_eval(*hidden[first : first + 2]) for first in range(0, len(hidden), 3)]
    arrays = {}
    for number, layer in enumerate([*fused, last]):
        arrays[f"kernel{number}"] = layer.weight.detach().permute(2, 3, 1, 0).contiguous().numpy()
        arrays[f"bias{number}"] = layer.bias.detach().numpy()
    return arrays


def _hardest_window(network: nn.Module, scene: np.ndarray, rng: Generator) -> np.ndarray:
    width = int(rng.uniform(90, 330))
    size = (width, int(width * rng.uniform(0.55, 0.8)))
    picture = cv2.resize(scene[:, :: rng.choice([-1, 1])], size, interpolation=cv2.INTER_AREA)
    picture = with_margin(picture)
    with torch.no_grad():
        scores = network(_tensor([picture]))[0, 0].numpy()
    top, left = np.multiply(
        np.unravel_index((scores + rng.gumbel(size=scores.shape) / 2).argmax(), scores.shape), STRIDE
    )
    return picture[top : top + WINDOW, left : left + WINDOW].copy()


def _relit(patch: np.ndarray, rng: Generator) -> np.ndarray:
    saturation = rng.uniform(0.3, 1.2)
    gain: np.ndarray = rng.uniform(0.2, 1.4) * rng.normal(1, 0.1, (3, 1))
    return cv2.transform(patch, gain * (saturation * np.eye(3) + (1 - saturation) / 3))


def _tensor(batch: Sequence[np.ndarray]) -> torch.Tensor:
    return torch.from_numpy(np.array([evenly_lit(picture) for picture in batch])).permute(0, 3, 1, 2)
