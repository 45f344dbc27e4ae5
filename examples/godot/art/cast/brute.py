"""An ogre with a spiked club."""

from __future__ import annotations

from cast.outfits import BONE, GRAVE_LIGHT, LEATHER, RUST, SHADOW, WOOD, kilt
from humanoid import (
    ANKLE,
    ELBOW,
    HIP,
    KNEE,
    LEG,
    SHOULDER,
    SIDES,
    STANCE,
    WRIST,
    Humanoid,
    chop,
    death,
    locomotion,
    slash,
    stagger,
)
from rig import Clip
from shapes import Mesh, Paint, place, turn

BODY = Humanoid(scale=1.4, shoulders=0.42, weapon=1.15)
HIDE = Paint(0x7F9A78, mottle=0.08)
HULKING = STANCE | {
    "lean": 16, "right": (72, 0.62, 0.95), "weapon": (30, 25, 0), "left": (-70, 0.6, 0.85),
    "foot_r": (0.26, -0.1, 0), "foot_l": (-0.26, 0.12, 0),
}  # fmt: skip


def build() -> None:
    sweep = slash(Clip("brute-sweep", 96, HULKING).travel(30, 43, 0.7), 22, 42, 49, 75, -75)
    BODY.build(model(), locomotion(HULKING) + [
        sweep.recover(70),
        chop(Clip("brute-slam", 120, HULKING), 28, 53, 56, grip=1).recover(92),
        stagger("brute-stagger", 70, HULKING),
        death("brute-death", 90, HULKING),
    ])  # fmt: skip


def model() -> Mesh:
    mesh = Mesh("brute")
    kilt(mesh, Paint(0x9A2F35), 0.33)
    with mesh.within(bone="hips"):
        mesh.lathe((0, 0, 0), [(0.74, 0.22, 0.16), (1.02, 0.33, 0.26, 0.03)], HIDE, 8)
    with mesh.within(bone="chest"):
        torso = [
            (0.96, 0.3, 0.25, 0.04),
            (1.1, 0.35, 0.3, 0.05),
            (1.36, 0.42, 0.27),
            (1.52, 0.3, 0.2, -0.05),
            (1.58, 0.12, 0.1, -0.05),
        ]
        mesh.lathe((0, 0, 0), torso, HIDE, 8, rough=0.012)
        with mesh.within(place((0, 0.015, 1.26), roll=32)):
            mesh.lathe((0, 0, 0), [(-0.04, 0.45, 0.31), (0.04, 0.45, 0.31)], LEATHER, 8)
        for z, y in ((1.5, -0.2), (1.36, -0.25), (1.2, -0.24)):
            mesh.rod([(0, y + 0.04, z), (0, y - 0.17, z + 0.12)], [0.06, 0], BONE, 4)
    with mesh.within(place((0, 0.15, 1.45)), "head"):
        mesh.lathe(
            (0, 0, 0),
            [(0, 0.14, 0.15, 0.03), (0.1, 0.17, 0.17, 0.02), (0.24, 0.135, 0.14), (0.3, 0.07, 0.08)],
            HIDE,
            8,
        )
        mesh.box((0, 0.13, 0.175), (0.21, 0.06, 0.05), SHADOW)
        for side, _ in SIDES:
            mesh.box((side * 0.055, 0.155, 0.175), (0.04, 0.03, 0.028), GRAVE_LIGHT)
            mesh.rod(
                [(side * 0.09, 0.16, 0.04), (side * 0.13, 0.23, 0.1), (side * 0.13, 0.23, 0.2)],
                [0.03, 0.024, 0],
                BONE,
                4,
            )
            mesh.rod([(side * 0.13, 0, 0.17), (side * 0.28, -0.05, 0.24)], [0.05, 0], HIDE, 4)
    for side, s in SIDES:
        arm, leg = (side * BODY.shoulders, 0, 0), (side * LEG * 1.2, 0, 0)
        with mesh.within(bone=f"arm.{s}"):
            mesh.lathe(arm, [(ELBOW - 0.03, 0.1), (SHOULDER - 0.04, 0.16), (SHOULDER + 0.12, 0.09)], HIDE)
        with mesh.within(bone=f"forearm.{s}"):
            mesh.lathe(arm, [(WRIST + 0.1, 0.105), (ELBOW - 0.06, 0.135), (ELBOW + 0.05, 0.08)], HIDE)
            mesh.lathe(arm, [(WRIST + 0.05, 0.12), (WRIST + 0.15, 0.13)], RUST)
        with mesh.within(bone=f"hand.{s}"):
            mesh.box(BODY.fist(side), (0.18, 0.19, 0.18), HIDE, 0.85)
        with mesh.within(bone=f"thigh.{s}"):
            mesh.lathe(leg, [(KNEE - 0.03, 0.11), (HIP, 0.16)], HIDE)
        with mesh.within(bone=f"shin.{s}"):
            mesh.lathe(leg, [(ANKLE, 0.1), (KNEE + 0.03, 0.125)], LEATHER)
        with mesh.within(bone=f"foot.{s}"):
            mesh.box((leg[0], 0.06, 0.06), (0.22, 0.34, 0.12), HIDE, 0.7)
    with mesh.within(place((-BODY.shoulders - 0.03, 0, SHOULDER + 0.04), roll=-28), "arm.l"):
        mesh.lathe((0, 0, 0), [(-0.02, 0.22), (0.1, 0.16), (0.14, 0.05), (0.32, 0.002)], RUST)
    with mesh.within(place(BODY.fist(1)), "weapon"):
        mesh.rod([(0, y, 0) for y in (-0.25, 0.35, 1, BODY.weapon)], [0.04, 0.055, 0.16, 0.09], WOOD, 6)
        for spike in range(8):
            with mesh.within(place((0, 0.72 + 0.22 * (spike % 2), 0)) @ turn(roll=spike * 45)):
                mesh.rod([(0, 0, 0.08), (0, 0, 0.27)], [0.04, 0], BONE, 4)
    return mesh
