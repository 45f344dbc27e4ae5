"""The wyvern's crater: rocks for it to charge into, a chasm before its nest, and a lift to a ledge."""

from __future__ import annotations

from level import Level, edges, pave, ring
from places import props
from places.props import BARK, COALS, MASONRY
from shapes import Mesh, Paint, place

CRATER = [(22, -10), (22, 14), (14, 31), (-14, 31), (-22, 14), (-22, -10), (-12, -20), (12, -20)]
CHASM = [(-12, 14), (-6, 12), (1, 13), (7, 11.5), (12, 14.5), (8, 18), (1, 17.5), (-7, 18)]
LEDGE = [(15, -8), (22, -8), (22, 4), (15, 4)]
LIFT = (13.5, -6.5)
LEDGE_HEIGHT = 4
NEST = (0, 24.5)
ROCK = Paint(0x8A7064, mottle=0.13)
SCRUB = Paint(0x77784A, "turf", 0)
SHELL = Paint(0xE2D8BA)


def plan() -> Level:
    level = Level("eyrie")
    mesh, dice = level.scenery, level.scenery.dice
    level.floor(CRATER, 9, [CHASM])
    pave(mesh, ring(170, 8), [CHASM], SCRUB)
    for frame, length in edges(CRATER):
        with mesh.within(frame):
            cliff(mesh, length)
    chasm(level)

    level.obstacle(LEDGE, LEDGE_HEIGHT)
    mesh.box((18.5, -2, LEDGE_HEIGHT / 2 - 0.1), (7, 12, LEDGE_HEIGHT - 0.2), MASONRY)
    mesh.box((18.5, -2, LEDGE_HEIGHT - 0.1), (7.1, 12.1, 0.2), props.PAVING)
    level.lift("hoist", LIFT, lift)
    level.prop(props.brazier, place((21.3, -7.3, LEDGE_HEIGHT)))
    level.anchor("fire", place((21.3, -7.3, LEDGE_HEIGHT + 1.3)))

    for at in ((-10, 3), (6, -9), (-8, -11)):
        level.obstacle(ring(1.9, 7, centre=at), 5.5)
        level.prop(crag, place((*at, 0), yaw=dice.uniform(0, 360)))
        level.prop(props.rubble, place((at[0] + 2, at[1] - 1, 0), scale=1.5))
    level.prop(nest, place((*NEST, 0)))
    for at in ((-16, 8), (9, 6), (-9, 25)):
        level.prop(ribs, place((*at, 0), yaw=dice.uniform(0, 360)))
    for at in props.scatter(level, 150, 2, 21):
        if at.y < 11 and at.x < 11.5:
            draw = props.tuft if dice.random() < 0.8 else props.rubble
            level.prop(draw, place(at, yaw=dice.uniform(0, 360), scale=dice.uniform(0.9, 1.6)))
    for at in props.scatter(level, 30, 40, 55):
        level.prop(props.pine, place(at, yaw=dice.uniform(0, 360), scale=dice.uniform(1.8, 2.6)))
    props.mountains(mesh, 110)

    level.marker("nest", NEST, 180)
    level.marker("ledge", (17.5, -6.5), -90, LEDGE_HEIGHT)
    level.marker("clearing", (0, 4), 180)
    return level


def cliff(mesh: Mesh, length: float) -> None:
    count = round(length / 3)
    for column in range(count + 1):
        height = mesh.dice.uniform(8.5, 11)
        rings = [(-0.5, 2.6), (height * 0.5, 2.4), (height - 1, 2.2), (height, 1.2)]
        mesh.lathe((length * (column / count - 0.5), -2.2, 0), rings, ROCK, 6, rough=0.3)


def chasm(level: Level) -> None:
    mesh = level.scenery
    mesh.face([(x, y, -3.2) for x, y in CHASM], COALS)
    for frame, length in edges(CHASM):
        with mesh.within(frame):
            for low, high, paint in (
                (-3.2, -1.8, Paint(0xC8481A, "glow")),
                (-1.8, -0.7, Paint(0x6A2414, "glow")),
                (-0.7, 0, ROCK),
            ):
                mesh.box((0, -0.1, (low + high) / 2 - 0.01), (length, 0.3, high - low), paint)
            for stone in range(round(length)):
                rings = [(-0.4, 0.55), (mesh.dice.uniform(0.15, 0.45), 0.3)]
                mesh.lathe((stone - length / 2, 0.1, 0), rings, props.DARK_STONE, 5, rough=0.1)
    for x in (-6, 0, 6):
        level.anchor("fire", place((x, 15, -0.8), scale=2))


def crag(mesh: Mesh) -> None:
    mesh.lathe((0, 0, 0), [(-0.2, 2), (2.2, 1.85), (4.6, 1.6), (5.8, 0.8)], ROCK, 7, rough=0.18)


def nest(mesh: Mesh) -> None:
    mesh.lathe((0, 0, 0), [(-0.1, 4), (0.04, 3.8)], Paint(0xA88A4A, mottle=0.15), 12)
    for stick in range(70):
        with mesh.within(place((0, 0, mesh.dice.uniform(0, 0.35)), yaw=stick * 37)):
            near, far = (mesh.dice.uniform(3.2, 4.4) for _ in range(2))
            mesh.rod([(-1.3, near, 0), (1.3, far, 0.25)], [0.1, 0.05], BARK, 4)
    for x, y in ring(0.6, 3, centre=(1.6, 1.8)):
        mesh.lathe((x, y, 0), [(0, 0.2), (0.3, 0.42), (0.7, 0.36), (1, 0.1)], SHELL, 7)


def ribs(mesh: Mesh) -> None:
    mesh.rod([(0, -1.2, 0.05), (0, 1.2, 0.05)], [0.09, 0.06], SHELL, 4)
    for y in (-0.7, -0.25, 0.2, 0.65):
        for side in (-1, 1):
            mesh.rod([(0, y, 0.05), (side * 0.5, y, 0.2), (side * 0.55, y, 0.7)], [0.05, 0.05, 0], SHELL, 3)


def lift(mesh: Mesh) -> None:
    """A deck on a stone piston, so that no one can stand beneath it."""
    mesh.box((0, 0, -0.09), (3, 3, 0.2), Paint(0x9A6A3C))
    mesh.box((0, 0, -2.3), (2.9, 2.9, 4.2), MASONRY)
    for frame, _ in edges(ring(2, 4)):
        with mesh.within(frame):
            mesh.box((0, 0, -0.04), (2.9, 0.14, 0.13), Paint(0x6CD8FF, "glow", 0))
