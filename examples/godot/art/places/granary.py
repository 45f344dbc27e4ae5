"""The raid's ruined granary: broken walls to hide behind, round an open yard, with three rats' dens."""

from __future__ import annotations

from level import Level, edges, ring
from places import props
from places.props import BARK, DARK_STONE, MASONRY, STONE
from shapes import Mesh, Paint, Point, place

GROUNDS = [(24, -20), (24, 20), (18, 26), (-18, 26), (-24, 20), (-24, -20), (-18, -26), (18, -26)]
PLANKS = Paint(0x8A6540, mottle=0.12)
#: Each is the middle of a wall, and its size along x and y. The long ones hide the dens.
WALLS = [
    ((-18, 0), (1, 14)), ((18, 0), (1, 14)), ((0, 20), (14, 1)),
    ((-6, -16), (5, 1)), ((6, -16), (5, 1)), ((-13, -11), (1, 4)), ((13, -11), (1, 4)),
    ((-6, 12), (3, 1)), ((-13, 13), (3, 1)), ((-12, 4), (1, 3)), ((12, 4), (1, 3)), ((4, 13), (1, 3)),
]  # fmt: skip
CRATES = [(-5.5, -3), (5.5, 4), (-10, 18), (14, 18), (-15, -19), (15, -19)]


def plan() -> Level:
    level = Level("granary")
    mesh, dice = level.scenery, level.scenery.dice
    level.floor(GROUNDS, 3.4)
    mesh.face([(x, y, 0) for x, y in ring(170, 8)], props.TURF)
    mesh.lathe((0, 0, 0), [(-0.1, 13.1), (0.015, 13)], props.PAVING, 12)
    for frame, length in edges(GROUNDS):
        with mesh.within(frame):
            mesh.box((0, -0.4, 1.7), (length + 0.6, 0.8, 3.4), MASONRY)

    for at, size in WALLS:
        level.obstacle(oblong(at, size), 3)
        ruin(mesh, at, size)
    for at in CRATES:
        level.obstacle(oblong(at, (2, 2)), 2.2)
        level.prop(crates, place((*at, 0), yaw=90 * dice.randrange(4)))
    for at in ((-3, -11), (3, -11), (0, 16), (-14, -3), (14, -3)):
        props.light_brazier(level, at)
    for at in props.scatter(level, 70, 13, 24):
        level.prop(props.tuft if dice.random() < 0.8 else props.rubble, place(at, yaw=dice.uniform(0, 360)))
    for at in props.scatter(level, 50, 36, 55):
        level.prop(props.pine, place(at, yaw=dice.uniform(0, 360), scale=dice.uniform(1.2, 2)))
    props.mountains(mesh, 120)

    for name, at, facing in (
        ("west-den", (-21.3, 0), 90),
        ("east-den", (21.3, 0), -90),
        ("north-den", (0, 23.3), 180),
        ("barracks", (-9, 8), 180),
        ("nook", (-9.5, 15), 180),
        ("store", (10, 16), 180),
    ):
        level.marker(name, at, facing)
    return level


def oblong(at: Point, size: Point) -> list[Point]:
    return [(at[0] + x * size[0] / 2, at[1] + y * size[1] / 2) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))]


def ruin(mesh: Mesh, at: Point, size: Point) -> None:
    """A wall with a broken top."""
    mesh.box((*at, 1.5), (*size, 3), MASONRY)
    mesh.box((*at, 0.15), (size[0] + 0.15, size[1] + 0.15, 0.3), DARK_STONE)
    for _ in range(max(size)):
        spot = [middle + mesh.dice.uniform(-0.5, 0.5) * (side - 0.9) for middle, side in zip(at, size)]
        mesh.box((*spot, 3), (0.85, 0.85, mesh.dice.uniform(0.3, 1.2)), STONE, 0.9)


def crates(mesh: Mesh) -> None:
    for x, y in oblong((0, 0), (1, 1)):
        for z in (0.55, 1.65):
            with mesh.within(place((x, y, z), yaw=mesh.dice.uniform(-5, 5))):
                mesh.box((0, 0, 0), (0.92, 0.92, 1.08), PLANKS)
                for band in (-0.4, 0.4):
                    mesh.box((0, 0, band), (0.97, 0.97, 0.12), BARK)
