"""The scenes from dawn to afternoon. Each paints its backdrop once, and returns what draws a frame."""

import numpy as np

from vsum_core.demo.canvas import Canvas, Scene, blend, direction, ridge, ring


def balloons() -> Scene:
    rng, world = (
        np.random.default_rng(1),
        Canvas.backdrop(900, "3b3a86", "c8609a", "ff9e6b", "ffe2a0", horizon=230),
    )
    _clouds(world, rng, 11, "c97ab4", "ffc9a6")
    world.glow("fff3c4", 300, 172, 70)
    world.oval("fffbe8", 300, 172, 24)
    for level, top, foot in (
        (205, "b0659c", "f5a58c"),
        (240, "7a4b92", "d67f95"),
        (285, "463573", "8d5590"),
        (335, "211d4a", "2b2356"),
    ):
        skyline = ridge(rng, 900, level, 21, rough=0.55)
        world.land(skyline, top, foot)
        for x, y in skyline[rng.integers(len(skyline), size=max(level - 240, 0) * 2)]:
            world.pine(top, x, y + 3, rng.uniform(0.6, 1.3) * (level - 220) / 3.5)
    world.add_grain(rng)
    fleet = [
        (300, 150, 13, "ffd166"),
        (690, 190, 17, "7bdff2"),
        (560, 170, 24, "9b5de5"),
        (210, 200, 31, "06b6a0"),
        (400, 215, 50, "ef3e5c"),
    ]

    def draw(time: float) -> np.ndarray:
        shot = world.view(420 + 8 * time, 1.45 - time / 27)
        for x, y, size, colour in fleet:
            _balloon(shot, colour, x + time * size / 3.5, y - time * size / 5.5, size)
        return shot.picture

    return draw


def _clouds(world: Canvas, rng: np.random.Generator, count: int, high: str, low: str) -> None:
    for x, y, size in rng.uniform((0, 30, 8), (world.width, 130, 22), (count, 3)):
        world.cloud(blend(high, low, y / 130), x, y, size)


def _balloon(shot: Canvas, colour: str, x: float, y: float, size: float) -> None:
    angles = np.linspace(0, 2.2, 16)
    half = np.vstack([np.column_stack([np.sin(angles), -np.cos(angles)]), [(0.2, 1.25)]])
    for stripe, share in enumerate((1, 0.82, 0.54, 0.19)):
        outline = np.vstack([half, half[::-1] * (-1, 1)]) * (share, 1)
        shot.shape("fff1dc" if stripe % 2 else colour, outline * size + (x, y))
    shot.line("3a2440", np.array([(-0.2, 1.25), (-0.1, 1.5), (0.1, 1.5), (0.2, 1.25)]) * size + (x, y))
    shot.box("6b3b2a", x - 0.12 * size, y + 1.48 * size, 0.24 * size, 0.18 * size)


def train() -> Scene:
    rng, world = np.random.default_rng(2), Canvas.backdrop(1500, "3d9be9", "cdeefc", horizon=200)
    _clouds(world, rng, 13, "ffffff", "ffffff")
    world.land(ridge(rng, 1500, 135, 26, rough=0.58), "ffffff", "7fa3cf", "9cc3dd")
    for level, top, foot, trees in ((185, "8fce6b", "4fa866", "3b8a5e"), (265, "b4d94e", "4c9f46", "24704b")):
        skyline = ridge(rng, 1500, level, 16, rough=0.3)
        world.land(skyline, top, foot)
        for x, y in skyline[rng.integers(len(skyline), size=190)]:
            world.pine(trees, x, y + rng.exponential(16), rng.uniform(0.06, 0.11) * level)
    arch = direction(np.linspace(np.pi, 2 * np.pi, 20)) * 37 + (50, 268)
    span = [(0, 214), (0, 360), (17, 360), *arch, (83, 360), (100, 360), (100, 214)]
    for x in range(0, 1500, 100):
        world.shape("d9b68c", np.add(span, (x, 0)))
        world.line("9c7653", np.add(arch, (x, 0)), 3)
        for across, y in rng.uniform((-12, 222), (4, 340), (22, 2)):
            world.box("bd9770", x + across, y, 7, 2)
    world.box("85624a", 0, 211, 1500, 5)
    world.land(ridge(rng, 1500, 335, 8, rough=0.3), "3f9443", "1f6b3c", depth=40)
    for x, y in rng.uniform((0, 340), (1500, 360), (500, 2)):
        world.oval(rng.choice(["ffffff", "ffd93b", "ff6b6b"]), x, y, 1.3)
    world.add_grain(rng)

    def draw(time: float) -> np.ndarray:
        shot, front = world.view(330 + 79 * time, 1 + time / 21), 330 + 92 * time
        for puff in range(13, -1, -1):
            age = (puff + time * 5 % 1) / 5
            size = (4 + 14 * age) * min(1, (2.8 - age) / 1.2)
            shot.oval(blend("ffffff", "d5e3ee", age / 3), front - 14 - 70 * age, 163 - 42 * age**0.6, size)
        _engine_and_coaches(shot, front)
        return shot.picture

    return draw


def _engine_and_coaches(shot: Canvas, front: float) -> None:
    for x in front - 150 - 78 * np.arange(4):
        shot.box("d62f3a", x, 180, 73, 24)
        shot.box("33303f", x - 1, 176, 75, 4)
        for window in range(5):
            shot.box("fff3d1", x + 5 + 13.5 * window, 184, 9, 9)
        for wheel in (10, 21, 52, 63):
            shot.oval("22202b", x + wheel, 206, 4.5)
    for colour, back, top, width, height in (
        ("22202b", 17, 166, 7, 20), ("175a4c", 52, 184, 50, 18), ("175a4c", 72, 174, 22, 28),
        ("22202b", 75, 171, 28, 3), ("fff3d1", 67, 179, 12, 9), ("ffc93c", 35, 179, 7, 23),
    ):  # fmt: skip
        shot.box(colour, front - back, top, width, height)
    for back in (12, 29, 46, 63):
        shot.oval("22202b", front - back, 203, 7.5)
        shot.oval("d62f3a", front - back, 203, 4)


def regatta() -> Scene:
    rng, world = np.random.default_rng(3), Canvas.backdrop(800, "59c3f0", "fdf6dc", horizon=170)
    _clouds(world, rng, 8, "ffffff", "fffaf0")
    world.land(np.array([(0, 160), (800, 160)]), "0e6fb0", "12a9c4", "3fe0cf", depth=200)
    for x, y in rng.uniform((0, 162), (800, 360), (900, 2)):
        world.line(
            blend("1a8cc4", "a5f5ea", rng.random() * (y - 100) / 260), [(x, y), (x + (y - 140) / 11, y)]
        )
    world.shape(
        "8a6a58", [(560, 176), (590, 150), (612, 128), (700, 118), (800, 100), (800, 186), (650, 184)]
    )
    world.shape("5fb04f", [(606, 134), (612, 124), (700, 113), (800, 94), (800, 120), (720, 133), (660, 131)])
    for band in range(5):
        top, half = 46 + 16 * band, 7 + band
        corners = [(-half, top), (half, top), (half + 1, top + 16), (-half - 1, top + 16)]
        world.shape("e63946" if band % 2 else "ffffff", np.add(corners, (650, 0)))
    world.box("ffe066", 645, 35, 10, 10)
    world.shape("263852", [(640, 35), (650, 25), (660, 35)])
    world.add_grain(rng)
    boats = [
        (420, 182, 38, "7b5cd6"),
        (150, 205, 62, "ffc233"),
        (330, 240, 92, "1d4e89"),
        (90, 310, 165, "ff5a47"),
    ]
    crests = rng.uniform((0, 190, 0), (800, 360, 7), (45, 3))

    def draw(time: float) -> np.ndarray:
        shot = world.view(330 + 14 * time, 1 + time / 70, towards=0.3)
        for x, y, phase in crests:
            reach = (y - 150) / 14 * (1 + np.sin(1.7 * time + phase))
            shot.line("e9fffb", np.add([(-reach, 1), (0, -reach / 9), (reach, 1)], (x - 7 * time, y)))
        for x, y, size, colour in boats:
            _boat(
                shot,
                colour,
                x + time * size / 4,
                y + size / 50 * np.sin(2 * time + x),
                size,
                0.07 * np.sin(1.5 * time + y),
            )
        for gull in range(4):
            flap = 5 * np.sin(7 * time + 2 * gull)
            wings = [(-10, flap), (-4, -2), (0, 1), (4, -2), (10, flap)]
            shot.line("2c4a66", np.add(wings, (520 + 37 * gull - 22 * time, 50 + 23 * gull % 50)))
        return shot.picture

    return draw


def _boat(shot: Canvas, colour: str, x: float, y: float, size: float, heel: float) -> None:
    turn = direction([heel, heel + np.pi / 2]) * size
    shot.oval("e9fffb", x - 0.12 * size, y + 0.02 * size, 0.55 * size, 0.025 * size)
    for paint, corners in (
        ("fffdf5", [(-0.02, -1.05), (-0.02, -0.18), (-0.42, -0.18), (-0.26, -0.62)]),
        (colour, [(0.02, -0.98), (0.3, -0.62), (0.44, -0.17), (0.05, -0.22), (0.1, -0.6)]),
        (colour, [(-0.02, -0.55), (-0.02, -0.45), (-0.32, -0.45), (-0.285, -0.55)]),
        ("263852", [(-0.008, -1.08), (0.008, -1.08), (0.008, -0.1), (-0.008, -0.1)]),
        ("263852", [(-0.45, -0.11), (0.5, -0.14), (0.34, 0.02), (-0.38, 0.02)]),
    ):
        shot.shape(paint, corners @ turn + (x, y))


def forest() -> Scene:
    rng, world = np.random.default_rng(4), Canvas.backdrop(2100, "fff3c9", "ffc46b", "f79a4d")
    for nearness, count in ((0.2, 70), (0.5, 36), (1.0, 15)):
        for x in (np.arange(count) + rng.random(count)) * 2100 / count:
            bark, half = blend("f9bd72", "4a2420", nearness), 2 + 8 * nearness
            world.shape(bark, [(x - half * 0.6, 0), (x + half * 0.6, 0), (x + half, 310), (x - half, 310)])
            world.line(bark, [(x - 45 * nearness, 60), (x, 150), (x, 120), (x + 50 * nearness, 40)], half / 2)
            for across, y, size in rng.normal((0, 35, 8), (42, 34, 2), (int(90 * nearness), 3)):
                leaves = blend("fbcb7c", rng.choice(["e8531f", "c22f22", "f7941d", "ffc132"]), nearness)
                world.oval(leaves, x + across, y, abs(size), abs(size) * 0.7)
        world.land(ridge(rng, 2100, 235 + 55 * nearness, 4), blend("f9bd72", "9c3d1c", nearness), "57231c")
    world.box("e9b877", 0, 302, 2100, 20)
    world.oval("5b3425", 1090, 303, 22, 13)
    world.oval("e2a765", 1090, 303, 15, 9)
    for x, y in rng.uniform((0, 322), (2100, 360), (1100, 2)):
        world.oval(rng.choice(["e8531f", "f7941d", "ffc132"]), x, y, 3, 1.5)
    world.add_grain(rng)
    falling = rng.uniform((0, 0), (2100, 360), (70, 2))

    def draw(time: float) -> np.ndarray:
        shot, x = world.view(270 + 124 * time, 1.6 - time / 20, towards=0.9), 200 + 138 * time
        leap = np.clip((x - 1090) / 105, -1, 1)
        shot.oval("c08f55", x, 314, 48, 3)
        _cyclist(shot, x, 290 - 70 * (1 - leap**2), 0.9 * leap * (1 - leap**2), 7 * time)
        for across, y in falling:
            shot.oval("d9381e", across + 14 * np.sin(2 * time + y), (y + 45 * time) % 360, 4, 2.2)
        return shot.picture

    return draw


def _cyclist(shot: Canvas, x: float, y: float, tilt: float, pedal: float) -> None:
    def at(*points: tuple[float, float] | np.ndarray) -> np.ndarray:
        return np.array(points) @ direction([tilt, tilt + np.pi / 2]) + (x, y)

    for hub in at((-33, 0), (33, 0)):
        shot.line("1f1b2d", (ring(24) * 21 + hub)[np.arange(25) % 24], 3)
        shot.line("6b5a5a", [(hub, hub + 20 * spoke) for spoke in direction(pedal + np.arange(7) * 0.9)])
    shot.line(
        "00a6a6",
        at((-3, 1), (-33, 0), (-14, -31), (-3, 1), (23, -32), (-14, -31), (23, -32), (33, 0), (21, -42)),
        3,
    )
    for colour, foot in (("16204a", direction(pedal + np.pi) * 9), ("27387a", direction(pedal) * 9)):
        shot.line(colour, at((-15, -42), (5, -27) + 0.7 * foot, foot - (3, 0)), 6)
    shot.line("1479d6", at((-14, -46), (6, -66)), 13)
    shot.line("f2b58c", at((7, -64), (13, -50), (25, -43)), 4)
    head, helmet = at((17, -77), (16, -82))
    shot.oval("f2b58c", head[0], head[1], 7.5)
    shot.oval("ffffff", helmet[0], helmet[1], 10, 5.5)
