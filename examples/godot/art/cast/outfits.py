"""Paints and body parts that several characters share."""

from __future__ import annotations

from humanoid import ANKLE, ELBOW, HIP, KNEE, LEG, SHOULDER, SIDES, WRIST, Humanoid
from shapes import Mesh, Paint, place

STEEL = Paint(0xB4C0D0, "metal")
DARK_STEEL = Paint(0x58627A, "metal")
GOLD = Paint(0xE8B04A, "metal")
RUST = Paint(0x8C5A40, "metal", 0.14)
LEATHER = Paint(0x5E3D2A)
WOOD = Paint(0x7A5232, mottle=0.12)
BONE = Paint(0xE2D8BA)
SHADOW = Paint(0x14111C, mottle=0)
GRAVE_LIGHT = Paint(0x6CFFC0, "glow", 0)
#: The game multiplies this by each player's colour.
TEAM = Paint(0xF0F0F0, "team")


def armoured_limbs(mesh: Mesh, body: Humanoid, plate: Paint, mail: Paint, trim: Paint) -> None:
    for side, s in SIDES:
        arm, leg = (side * body.shoulders, 0, 0), (side * LEG, 0, 0)
        with mesh.within(bone=f"arm.{s}"):
            mesh.lathe(arm, [(ELBOW - 0.02, 0.065), (SHOULDER, 0.085)], mail)
        with mesh.within(bone=f"forearm.{s}"):
            mesh.lathe(arm, [(WRIST + 0.04, 0.062), (ELBOW - 0.05, 0.095), (ELBOW + 0.04, 0.06)], plate)
        with mesh.within(bone=f"hand.{s}"):
            mesh.box(body.fist(side), (0.12, 0.13, 0.13), mail, 0.85)
        with mesh.within(bone=f"thigh.{s}"):
            mesh.lathe(leg, [(KNEE, 0.08), (HIP, 0.115)], mail)
        with mesh.within(bone=f"shin.{s}"):
            mesh.lathe(leg, [(ANKLE, 0.075), (KNEE - 0.1, 0.105), (KNEE, 0.085)], plate)
            mesh.rod([(leg[0], 0.02, KNEE), (leg[0], 0.14, KNEE + 0.03)], [0.09, 0.025], trim)
        with mesh.within(bone=f"foot.{s}"):
            mesh.lathe(leg, [(0, 0.1, 0.18, 0.06), (0.06, 0.095, 0.17, 0.06), (0.15, 0.07, 0.08, 0)], plate)


def cape(mesh: Mesh, paint: Paint, length: float, width: float, rags: float = 0) -> None:
    """A cape of five folds, whose hem is torn by up to `rags`."""
    with mesh.within(bone="cape"):
        for fold in range(5):
            rings = []
            for share, spread in ((1, 1), (0.25, 0.8), (0, 0.5)):
                corners = []
                for edge in (fold, fold + 1):
                    across = edge / 2.5 - 1
                    y = -0.19 - share * (0.06 + 0.04 * (edge % 2)) + 0.08 * across**2
                    corners.append((across * width * spread, y, 1.43 - share * (length - rags * (edge % 2))))
                rings.append(corners + [(x, y + 0.02, z) for x, y, z in reversed(corners)])
            mesh.skin(rings, paint)


def skeleton(mesh: Mesh, body: Humanoid) -> None:
    """Bare bones, with eyes that glow."""
    with mesh.within(bone="hips"):
        mesh.lathe((0, 0, 0), [(0.78, 0.09, 0.06), (0.93, 0.17, 0.1)], BONE)
        mesh.rod([(0, -0.03, 0.9), (0, -0.04, 1.1)], [0.04, 0.04], BONE, 4)
    with mesh.within(bone="chest"):
        mesh.lathe((0, 0, 0), [(1.06, 0.09, 0.06), (1.36, 0.15, 0.09)], SHADOW, 5)
        for z, wide in ((1.08, 0.14), (1.18, 0.185), (1.28, 0.205)):
            mesh.lathe((0, 0, z), [(0, wide, wide * 0.68), (0.055, wide + 0.01, wide * 0.72)], BONE)
        mesh.box((0, 0, 1.385), (body.shoulders * 2, 0.09, 0.055), BONE)
        mesh.box((0, 0.13, 1.24), (0.05, 0.03, 0.28), BONE)
        mesh.rod([(0, 0, 1.38), (0, 0.02, 1.52)], [0.04, 0.04], BONE, 4)
    with mesh.within(place((0, 0.03, 1.47)), "head"):
        mesh.lathe(
            (0, 0, 0),
            [(0.07, 0.12, 0.12, 0.02), (0.15, 0.175, 0.175), (0.28, 0.175, 0.175), (0.36, 0.1, 0.11)],
            BONE,
            8,
        )
        mesh.box((0, 0.07, 0.015), (0.16, 0.15, 0.06), BONE, 1.15)
        for side, _ in SIDES:
            mesh.box((side * 0.07, 0.145, 0.19), (0.095, 0.05, 0.085), SHADOW)
            mesh.box((side * 0.07, 0.165, 0.19), (0.05, 0.03, 0.04), GRAVE_LIGHT)
    for side, s in SIDES:
        arm, leg = (side * body.shoulders, 0, 0), (side * LEG, 0, 0)
        for bone, at, low, high in (
            ("arm", arm, ELBOW, SHOULDER), ("forearm", arm, WRIST, ELBOW),
            ("thigh", leg, KNEE, HIP), ("shin", leg, ANKLE, KNEE),
        ):  # fmt: skip
            with mesh.within(bone=f"{bone}.{s}"):
                mesh.lathe(at, [(low, 0.05), (high - 0.1, 0.036), (high + 0.02, 0.07)], BONE, 4)
        with mesh.within(bone=f"hand.{s}"):
            mesh.box(body.fist(side), (0.09, 0.1, 0.1), BONE)
        with mesh.within(bone=f"foot.{s}"):
            mesh.box((leg[0], 0.06, 0.045), (0.12, 0.25, 0.09), BONE, 0.6)


def kilt(mesh: Mesh, paint: Paint, waist: float) -> None:
    """A belt, with a torn cloth before and behind."""
    with mesh.within(bone="hips"):
        mesh.lathe((0, 0, 0), [(0.86, waist, waist * 0.72), (0.94, waist, waist * 0.7)], LEATHER, 8)
        hem = [(-0.7, 0), (0.7, 0), (0.75, -1.5), (0.3, -1.2), (0, -1.9), (-0.35, -1.3), (-0.7, -1.6)]
        for side, _ in SIDES:
            with mesh.within(place((0, side * waist * 0.68, 0.88), pitch=side * 12)):
                mesh.plate((0, 0, 0), [(x * waist, z * 0.2) for x, z in hem], 0.02, paint)
