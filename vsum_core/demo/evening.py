"""The scenes after sunset."""

import numpy as np

from vsum_core.demo.canvas import Canvas, Scene, blend, direction, ridge, ring

_LIGHTS = ("ff5d8f", "ffd166", "4be3c2", "62b6ff", "ff8c42", "c792ff")


def fair() -> Scene:
    rng, world = (
        np.random.default_rng(5),
        Canvas.backdrop(760, "14336b", "2a7a9c", "8fd0b5", "ffd98a", horizon=300),
    )
    _stars(world, rng, 110)
    world.oval("fff6d8", 640, 62, 17)
    world.land(ridge(rng, 760, 275, 10, rough=0.35), "2f6285", "1b2c52")
    world.glow("ffdca0", 290, 165, 45)
    for x, size in ((70, 55), (520, 85), (680, 60)):
        _tent(world, x, 325, size)
    world.box("141a38", 0, 325, 760, 35)
    world.add_grain(rng)
    hub, crowd = np.array((290, 165)), rng.uniform((0, 338, -14), (760, 362, 14), (26, 3))

    def draw(time: float) -> np.ndarray:
        shot = world.view(290 + 10 * time, 1.45 - time / 27, towards=0.25)
        spokes = direction(0.3 * time + np.arange(12) * np.pi / 6)
        shot.line("fdf3e1", [(hub, hub + 125 * spoke) for spoke in spokes])
        for radius in (125, 78):
            shot.line("fdf3e1", hub + radius * spokes[np.arange(13) % 12], 2)
        shot.line("e9dcc8", [(235, 326), tuple(hub), (345, 326)], 5)
        shot.oval("ff5d8f", hub[0], hub[1], 10)
        for index, spoke in enumerate(spokes):
            x, y = hub + 125 * spoke
            shot.shape(
                _LIGHTS[index % 6],
                np.add([(0, 0), (12, 7), (13, 18), (8, 25), (-8, 25), (-13, 18), (-12, 7)], (x, y)),
            )
            shot.box("fff7d6", x - 8, y + 8, 16, 6)
            x, y = hub + 78 * spoke
            shot.oval(_LIGHTS[(index + int(3 * time)) % 6], x, y, 3.5)
        for index, (x, y, pace) in enumerate(crowd):
            shot.oval(blend(_LIGHTS[index % 6], "141a38", 0.5), x + pace * time, y - 8, 5.5, 12)
            shot.oval("d9a583", x + pace * time, y - 24 + np.sin(pace * time / 2), 4)
        return shot.picture

    return draw


def _tent(world: Canvas, x: float, ground: float, size: float) -> None:
    eaves = ground - 0.55 * size
    for stripe, left in enumerate(x + size * np.arange(-5, 4) / 4.5 + size / 9):
        colour, right = "fff1dc" if stripe % 2 else "e63950", left + size / 4.5
        world.box(blend(colour, "3a2550", 0.3), left, eaves, right - left, 0.55 * size)
        world.shape(colour, [(x, ground - 1.25 * size), (right, eaves), (left, eaves)])
        world.oval(colour, (left + right) / 2, eaves, size / 9)
    world.shape("ffd166", np.array([(-0.22, 0), (0, -0.42), (0.22, 0)]) * size + (x, ground))
    world.shape(
        "ffd166", np.array([(0, -1.25), (0, -1.48), (0.22, -1.4), (0.02, -1.34)]) * size + (x, ground)
    )


def fireworks() -> Scene:
    rng, world = np.random.default_rng(6), Canvas.backdrop(760, "120f3a", "35206e", "a03f86", horizon=290)
    _stars(world, rng, 200)
    for wall, tallest in (("45297a", 120), ("1a1440", 85)):
        for x, width, height in rng.uniform((-20, 18, 25), (760, 44, tallest), (42, 3)):
            world.box(wall, x, 290 - height, width, height)
            for column, row in np.argwhere(rng.random((int(width / 7), int(height / 9))) < 0.45):
                world.box(
                    blend(wall, "ffd98a", rng.uniform(0.3, 1)),
                    x + 3 + 6 * column,
                    294 - height + 9 * row,
                    1.5,
                    3,
                )
    world.add_grain(rng)
    launches = np.sort(np.append(np.arange(-2, 12, 0.5), rng.uniform(7, 8.5, 6)))
    places = 110 + np.arange(len(launches)) * 205 % 540
    bursts = np.column_stack([launches, places, rng.uniform((55, 50), (150, 105), (len(launches), 2))])

    def draw(time: float) -> np.ndarray:
        shot = world.view(340 + 7 * time)
        for index, (launch, x, y, size) in enumerate(bursts):
            _burst(shot, _LIGHTS[index % 6], time - launch, np.array((x, y)), size)
        for row in range(70):  # the harbour mirrors the sky
            ripple = round((1 + row / 16) * np.sin(0.9 * row - 4 * time))
            shot.picture[290 + row] = np.roll(shot.picture[289 - 3 * row], ripple, axis=0) // 3 * 2
        return shot.picture

    return draw


def _burst(shot: Canvas, colour: str, age: float, centre: np.ndarray, size: float) -> None:
    if -0.6 < age < 0:
        shot.line("ffe9b8", np.add(centre, [(0, 330 * age**2), (0, 330 * age**2 + 14)]))
    if not 0 <= age < 2:
        return
    ages = np.linspace(max(age - 0.5, age / 4), age, 4)[:, None]
    for sparks, reach, paint in ((30, 1, colour), (18, 0.62, "fff4d6")):
        trails = centre + ring(sparks)[:, None] * reach * size * (1 - np.exp(-3 * ages)) + (0, 9) * ages**2
        shot.line(blend(paint, "35206e", (age / 2) ** 3), trails, 2 if age < 1.3 and reach == 1 else 1)


def _stars(world: Canvas, rng: np.random.Generator, lowest: float) -> None:
    for x, y, size in rng.uniform((0, 0, 0.2), (world.width, lowest, 0.8), (110, 3)):
        world.oval("dfe6ff", x, y, size)
