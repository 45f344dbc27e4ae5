"""Scenery that levels share. Each function draws one prop round the origin."""

from __future__ import annotations

import math

from mathutils import Vector

from level import Level, ring
from shapes import Mesh, Paint, Point, place

#: The game's shaders draw the joints of `masonry` and `paving`, and the patches of `turf`.
MASONRY = Paint(0x6C7280, "masonry", 0.03)
PAVING = Paint(0x5E666E, "paving", 0)
TURF = Paint(0x4C6650, "turf", 0)
STONE = Paint(0x828792, mottle=0.08)
DARK_STONE = Paint(0x4E5360, mottle=0.1)
IRON = Paint(0x34323E, "metal")
BARK = Paint(0x43343A, mottle=0.12)
NEEDLES = Paint(0x27484A, mottle=0.16)
GRASS = Paint(0x628455, mottle=0.2)
COALS = Paint(0xFF8A2A, "glow", 0.2)


def light_brazier(level: Level, at: Point) -> None:
    """A brazier that stands in the way, with a fire on it."""
    level.obstacle(ring(0.55, 6, centre=at), 1.2)
    level.prop(brazier, place((*at, 0)))
    level.anchor("fire", place((*at, 1.3)))


def brazier(mesh: Mesh) -> None:
    mesh.lathe((0, 0, 0), [(0, 0.55), (0.2, 0.5), (0.25, 0.3), (0.8, 0.22)], DARK_STONE)
    mesh.lathe((0, 0, 0), [(0.8, 0.18), (1.05, 0.5), (1.2, 0.56)], IRON, 8)
    mesh.lathe((0, 0, 0), [(1.2, 0.46), (1.32, 0.2)], COALS, 7, rough=0.03)
    for x, y in ring(0.54, 4):
        mesh.rod([(x, y, 1.1), (x * 1.2, y * 1.2, 1.55)], [0.05, 0], IRON, 4)


def pine(mesh: Mesh) -> None:
    mesh.lathe((0, 0, 0), [(0, 0.35), (2, 0.25)], BARK, 5)
    for z, radius in ((1.5, 2.4), (3.4, 1.9), (5.2, 1.3)):
        mesh.lathe((0, 0, z), [(0, radius), (3.2, 0.03)], NEEDLES, 7, rough=0.14)


def dead_tree(mesh: Mesh) -> None:
    mesh.rod(
        [(0, 0, -0.2), (0.05, 0, 0.6), (0.3, 0.1, 2.2), (-0.1, 0.2, 3.8), (0.3, 0, 5.8)],
        [0.75, 0.42, 0.33, 0.2, 0],
        BARK,
        6,
    )
    for branch in range(6):
        with mesh.within(place((0.15, 0.1, 2.2 + branch * 0.42), yaw=branch * 140, scale=1 - branch * 0.09)):
            mesh.rod(
                [(0, 0, 0), (0.1, 1, 0.4), (-0.2, 1.7, 1.3), (0, 2.5, 1.6)], [0.17, 0.12, 0.07, 0], BARK, 4
            )
            mesh.rod([(0.1, 1, 0.4), (0.8, 1.6, 0.7)], [0.07, 0], BARK, 3)


def boulder(mesh: Mesh) -> None:
    mesh.lathe((0, 0, 0), [(-0.2, 0.9), (0.4, 1), (0.95, 0.55)], DARK_STONE, 6, rough=0.16)


def rubble(mesh: Mesh) -> None:
    for _ in range(5):
        spot = [mesh.dice.uniform(-0.7, 0.7) for _ in range(2)]
        with mesh.within(place((*spot, 0.03), *(mesh.dice.uniform(-40, 40) for _ in range(3)))):
            mesh.box((0, 0, 0), [mesh.dice.uniform(0.12, 0.36) for _ in range(3)], DARK_STONE, 0.8)


def tuft(mesh: Mesh) -> None:
    for x, y in ring(0.14, 5):
        mesh.rod([(x, y, 0), (x * 2.2, y * 2.2, mesh.dice.uniform(0.22, 0.45))], [0.05, 0], GRASS, 3)


def headstone(mesh: Mesh) -> None:
    outline = [(-0.36, -0.2), (-0.36, 0.85), (-0.2, 1.1), (0.2, 1.1), (0.36, 0.85), (0.36, -0.2)]
    mesh.plate((0, 0, 0), outline, 0.2, STONE, 0.94)
    mesh.box((0, 0, 0.06), (0.9, 0.4, 0.16), DARK_STONE)


def cross(mesh: Mesh) -> None:
    mesh.box((0, 0, 0.8), (0.22, 0.18, 1.7), STONE)
    mesh.box((0, 0, 1.2), (0.85, 0.16, 0.22), STONE)
    mesh.box((0, 0, 0.12), (0.6, 0.5, 0.3), DARK_STONE, 0.75)


def mountains(mesh: Mesh, radius: float) -> None:
    """A ring of peaks on the horizon."""
    for x, y in ring(radius, 22):
        far, height = mesh.dice.uniform(0.9, 1.25), mesh.dice.uniform(16, 38)
        rings = [(-2, radius * 0.27), (height * 0.55, radius * 0.12), (height, 0.5)]
        mesh.lathe((x * far, y * far, 0), rings, Paint(0x3A3A5C, mottle=0.1), 5, rough=2)


def scatter(level: Level, count: int, near: float, far: float) -> list[Vector]:
    """Random points on the floor, between two distances from the middle."""
    dice = level.scenery.dice
    spots = [(dice.uniform(0, math.tau), math.sqrt(dice.uniform(near**2, far**2))) for _ in range(count)]
    return [Vector((math.cos(angle) * distance, math.sin(angle) * distance, 0)) for angle, distance in spots]
