"""The horde's graveyard: open turf inside a low wall, round a ring of standing stones."""

from __future__ import annotations

from level import Level, edges, ring
from places import props
from places.props import DARK_STONE, IRON, MASONRY, STONE
from shapes import Mesh, Paint, place

FIELD = ring(25, 12)
RUNE = Paint(0x6CFFC0, "glow", 0)


def plan() -> Level:
    level = Level("barrow")
    mesh, dice = level.scenery, level.scenery.dice
    level.floor(FIELD, 2.4)
    mesh.face([(x, y, 0) for x, y in ring(170, 8)], props.TURF)
    mesh.lathe((0, 0, 0), [(-0.1, 6.6), (0.015, 6.5)], props.PAVING, 14)
    for frame, _ in edges(FIELD):
        level.prop(railing, frame)

    for index, at in enumerate(ring(9, 6, 0)):
        level.obstacle(ring(0.85, 6, centre=at), 3.4)
        level.prop(menhir, place((*at, 0), yaw=-90 - index * 60))
    for at in ring(7.2, 4):
        props.light_brazier(level, at)
    for at in ring(20, 4, 0.42):
        level.obstacle(ring(0.7, 6, centre=at), 4)
        level.prop(props.dead_tree, place((*at, 0), yaw=dice.uniform(0, 360), scale=1.15))
    for index, at in enumerate(ring(15, 8) + ring(22.3, 16)):
        level.obstacle(ring(0.5, 4, centre=at), 1.1)
        lean = place((*at, 0), dice.uniform(-8, 8), dice.uniform(-30, 30), dice.uniform(-8, 8))
        level.prop(props.headstone if index % 3 else props.cross, lean)

    for at in props.scatter(level, 130, 7, 24):
        level.prop(
            props.tuft if dice.random() < 0.9 else props.rubble,
            place(at, yaw=dice.uniform(0, 360), scale=dice.uniform(0.8, 1.4)),
        )
    for draw, count in ((props.pine, 60), (props.dead_tree, 8), (props.boulder, 12)):
        for at in props.scatter(level, count, 29, 50):
            level.prop(draw, place(at, yaw=dice.uniform(0, 360), scale=dice.uniform(1, 1.9)))
    props.mountains(mesh, 120)

    for name, at, facing in (
        ("north", (0, 17), 180),
        ("south", (0, -17), 0),
        ("west", (-17, 0), 90),
        ("east", (17, 0), -90),
    ):
        level.marker(name, at, facing)
    return level


def railing(mesh: Mesh) -> None:
    length = edges(FIELD)[0][1]
    mesh.box((0, -0.3, 0.45), (length, 0.6, 0.9), MASONRY)
    mesh.box((0, -0.3, 1.9), (length, 0.06, 0.08), IRON)
    for bar in range(-10, 11):
        mesh.rod([(bar * 0.6, -0.3, 0.9), (bar * 0.6, -0.3, 2.5)], [0.06, 0.015], IRON, 3)
    for x in (0, length / 2):
        mesh.box((x, -0.4, 1.25), (0.85, 0.85, 2.5), STONE, 0.9)
        mesh.box((x, -0.4, 2.75), (1.05, 1.05, 0.5), DARK_STONE, 0.1)


def menhir(mesh: Mesh) -> None:
    mesh.lathe(
        (0, 0, 0),
        [(-0.1, 0.85, 0.62), (1.8, 0.8, 0.55), (3.1, 0.55, 0.4), (3.5, 0.25, 0.2)],
        STONE,
        6,
        rough=0.05,
    )
    for z, roll in ((1.3, 35), (1.65, -35), (2, 35), (1.65, 0)):
        with mesh.within(place((0, 0.5, z), roll=roll)):
            mesh.box((0, 0, 0), (0.06, 0.1, 0.45 if roll else 1.3), RUNE)
