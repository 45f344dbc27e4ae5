"""The warden's courtyard: eight walls, six pillars, and a crypt behind a portcullis."""

from __future__ import annotations

from level import Level, edges, ring
from places import props
from places.props import DARK_STONE, IRON, MASONRY, PAVING, STONE
from shapes import Mesh, Paint, place

WALL = 5
NORTH = 17
YARD = [(17, -7), (17, 7), (7, NORTH), (-7, NORTH), (-17, 7), (-17, -7), (-7, -17), (7, -17)]
CRYPT = [(2.5, NORTH), (2.5, 24), (-2.5, 24), (-2.5, NORTH)]
ROOF = Paint(0x4A3558, mottle=0.1)
WINDOW = Paint(0xFFB050, "glow", 0.1)


def plan() -> Level:
    level = Level("keep")
    mesh, dice = level.scenery, level.scenery.dice
    level.floor(YARD[:3] + CRYPT + YARD[3:], WALL)
    mesh.face([(x, y, 0) for x, y in ring(30, 8)], PAVING)
    mesh.face([(x, y, -0.3) for x, y in ring(170, 8)], props.TURF)
    inlay(mesh)

    for index, (frame, length) in enumerate(edges(YARD)):
        if index != 2:
            with mesh.within(frame):
                rampart(mesh, length)
            for x in (-2.4, 2.4):
                level.prop(banner, frame @ place((x, 0.08, 4.4)))
    for x, y in YARD:
        level.prop(tower, place((x * 1.135, y * 1.135, 0), yaw=dice.uniform(0, 90)))
    gatehouse(mesh)
    level.gate("portcullis", (-2.5, NORTH + 0.5), (2.5, NORTH + 0.5), portcullis)
    level.anchor("fire", place((0, 23, 0.4)))

    for index, at in enumerate(ring(11.5, 6, 0)):
        whole = index % 3 != 1
        level.obstacle(ring(0.95, 8, centre=at), 5.4 if whole else 2)
        level.prop(pillar if whole else stump, place((*at, 0)))
        level.prop(props.rubble, place((at[0] + 0.9, at[1] - 0.8, 0), yaw=index * 70))
        for x, y in ring(1.1, 3, dice.random(), at):
            level.prop(props.tuft, place((x, y, 0), yaw=dice.uniform(0, 360)))
    for at in ((-4.2, 15.2), (4.2, 15.2), (-9.5, 5.5), (9.5, 5.5), (-9.5, -5.5), (9.5, -5.5)):
        props.light_brazier(level, at)
    for at in props.scatter(level, 46, 13.5, 16.8):
        level.prop(props.tuft if dice.random() < 0.75 else props.rubble, place(at, yaw=dice.uniform(0, 360)))
    for at in props.scatter(level, 36, 31, 48):
        level.prop(props.pine, place(at, yaw=dice.uniform(0, 360), scale=dice.uniform(1.2, 2)))
    props.mountains(mesh, 120)

    level.marker("crypt", (0, 21), 180)
    level.marker("north", (0, 11), 180)
    level.marker("west", (-13, 4), 90)
    level.marker("east", (13, 4), -90)
    return level


def inlay(mesh: Mesh) -> None:
    """Two rings and a star, set into the middle of the floor."""
    for inner, outer in ((5.6, 6.1), (2.5, 2.7)):
        near, far = ring(inner, 32), ring(outer, 32)
        for i in range(32):
            mesh.face([(*point, 0.012) for point in (near[i - 1], far[i - 1], far[i], near[i])], DARK_STONE)
    for point in range(8):
        with mesh.within(place((0, 0, 0.012), yaw=point * 45)):
            mesh.face(
                [(-0.45, 2.8, 0), (0.45, 2.8, 0), (0, 4.3 if point % 2 else 5.4, 0)],
                Paint(0x857A66, "paving"),
            )


def rampart(mesh: Mesh, length: float) -> None:
    mesh.box((0, -0.8, WALL / 2), (length, 1.6, WALL), MASONRY)
    mesh.box((0, -0.7, 0.3), (length, 1.6, 0.6), DARK_STONE)
    mesh.box((0, -0.7, WALL), (length, 1.9, 0.3), STONE)
    for merlon in range(-3, 4):
        mesh.box((merlon * 1.8, -0.1, WALL + 0.55), (1, 0.6, 0.8), STONE, 0.92)
    for x in (-4.8, 0, 4.8):
        mesh.box((x, -0.2, WALL / 2), (0.9, 0.8, WALL), STONE, 0.8)


def gatehouse(mesh: Mesh) -> None:
    with mesh.within(place((0, NORTH, 0))):
        for side in (-1, 1):
            mesh.box((side * 5, 4, 4.5), (5, 8, 9), MASONRY)
            mesh.box((side * 2.95, 0.1, 2.3), (0.9, 0.6, 4.6), STONE)
            mesh.box((side * 4.6, 0, 6.8), (0.4, 0.1, 1.3), WINDOW, 0.6)
            with mesh.within(place((side * 1.55, 0.05, 5.15), roll=side * 24)):
                mesh.box((0, 0, 0), (3.8, 0.7 + side * 0.02, 0.9), STONE)
        mesh.box((0, 4.02, 7), (5, 8, 4), MASONRY)
        mesh.box((0, 7.5, 2.5), (5, 1, 5), MASONRY)
        mesh.box((0, 3.9, 9.1), (15.6, 8.6, 0.4), STONE)
        for merlon in range(-4, 5):
            mesh.box((merlon * 1.8, -0.1, 9.7), (1, 0.6, 0.9), STONE, 0.92)
        mesh.plate((0, -0.05, 7.3), [(0, 0.9), (0.55, 0), (0, -0.9), (-0.55, 0)], 0.2, props.COALS)
        mesh.box((0, 8, 13), (8, 7, 8), MASONRY, 0.92)
        mesh.box((0, 8, 19.5), (9, 8, 5), ROOF, 0.05)
        for x in (-2, 0, 2):
            mesh.box((x, 4.6, 13.8), (0.55, 0.2, 1.7), WINDOW, 0.6)


def tower(mesh: Mesh) -> None:
    mesh.lathe((0, 0, 0), [(0, 2.6), (7.5, 2.3)], MASONRY, 8)
    mesh.lathe((0, 0, 0), [(7.3, 2.3), (7.9, 2.85), (8.6, 2.85)], STONE, 8)
    mesh.lathe((0, 0, 0), [(8.6, 3.2), (10.2, 1.6), (13.5, 0.02)], ROOF, 8)
    for yaw in range(0, 360, 90):
        with mesh.within(place((0, 0, 6.2), yaw=yaw)):
            mesh.box((0, 2.16, 0), (0.3, 0.1, 0.9), WINDOW, 0.6)


def stump(mesh: Mesh) -> None:
    mesh.lathe((0, 0, 0), [(0, 0.95), (0.4, 0.95), (0.6, 0.72)], DARK_STONE, 8)
    mesh.lathe((0, 0, 0), [(0.5, 0.68), (1.5, 0.66)], STONE, 8)
    mesh.lathe((0, 0, 0), [(1.4, 0.6), (1.9, 0.52)], STONE, 6, rough=0.18)


def pillar(mesh: Mesh) -> None:
    mesh.lathe((0, 0, 0), [(0, 0.95), (0.4, 0.95), (0.6, 0.72)], DARK_STONE, 8)
    for drum in range(4):
        mesh.lathe((0, 0, 0.55 + drum * 1.05), [(0, 0.62), (0.06, 0.68), (0.99, 0.66), (1.05, 0.6)], STONE, 8)
    mesh.lathe((0, 0, 0), [(4.7, 0.66), (5.05, 0.95), (5.4, 0.95)], DARK_STONE, 8)


def banner(mesh: Mesh) -> None:
    mesh.plate((0, 0, 0), [(-0.65, 0), (0.65, 0), (0.65, -3), (0, -2.4), (-0.65, -3)], 0.04, Paint(0x9C1F2E))
    mesh.plate((0, 0.03, -1.1), [(0, 0.55), (0.34, 0), (0, -0.55), (-0.34, 0)], 0.03, Paint(0xD8A048))
    mesh.rod([(-0.85, 0.03, 0), (0.85, 0.03, 0)], [0.05, 0.05], IRON, 4)


def portcullis(mesh: Mesh) -> None:
    for bar in range(-4, 5):
        mesh.rod([(bar * 0.55, 0, z) for z in (0, 0.35, WALL)], [0, 0.07, 0.07], IRON, 4)
    for z in range(1, WALL):
        mesh.box((0, 0, z), (5, 0.1, 0.13), IRON)
