"""A hooded skeleton with a bow."""

from __future__ import annotations

from cast.outfits import BONE, GRAVE_LIGHT, LEATHER, WOOD, cape, kilt, skeleton
from humanoid import COILED, STANCE, Humanoid, death, locomotion, stagger
from rig import Clip, slowing
from shapes import Mesh, Paint, place

BODY = Humanoid(scale=0.96, shoulders=0.24, weapon=0.75)
CLOAK = Paint(0x6A3F9A, mottle=0.1)
READY = STANCE | {"lean": 10, "left": (-40, 0.45, 0.98), "offhand": (-15, -25, 20), "weapon": (-20, -25, 0)}


def build() -> None:
    mesh = Mesh("archer")
    skeleton(mesh, BODY)
    kilt(mesh, CLOAK, 0.19)
    cape(mesh, CLOAK, 0.85, 0.3, rags=0.2)
    with mesh.within(bone="head"):
        hood = [
            (1.46, 0.19, 0.14, -0.06),
            (1.66, 0.235, 0.2, -0.05),
            (1.77, 0.22, 0.25, 0.01),
            (1.89, 0.12, 0.15, -0.03),
            (2, 0.01, 0.01, -0.2),
        ]
        mesh.lathe((0, 0, 0), hood, CLOAK, 8)
    with mesh.within(bone="chest"):
        mesh.lathe((0, 0, 0), [(1.27, 0.33, 0.2), (1.42, 0.27, 0.16), (1.5, 0.1, 0.1)], CLOAK, 8)
        mesh.rod([(-0.1, -0.26, 1.05), (0.2, -0.26, 1.55)], [0.055, 0.075], LEATHER)
        mesh.rod([(0.2, -0.26, 1.55), (0.28, -0.26, 1.7)], [0.035, 0.07], BONE, 4)
    with mesh.within(place(BODY.fist(-1)), "offhand"):
        limb = [(0, -0.2, -0.68), (0, -0.03, -0.4), (0, 0.02, 0), (0, -0.03, 0.4), (0, -0.2, 0.68)]
        mesh.rod(limb, [0.012, 0.032, 0.036, 0.032, 0.012], WOOD, 4)
        mesh.rod([limb[0], limb[-1]], [0.007, 0.007], GRAVE_LIGHT, 3)
    with mesh.within(place(BODY.fist(1)), "weapon"):
        mesh.rod([(0, -0.05, 0), (0, 0.62, 0)], [0.012, 0.012], BONE, 3)
        mesh.rod([(0, 0.6, 0), (0, BODY.weapon, 0)], [0.04, 0], GRAVE_LIGHT, 4)

    shot = Clip("archer-shot", 84, READY)
    shot.key(
        16,
        **COILED,
        left=(0, 0.7, 1.38),
        offhand=(0, 0, 8),
        right=(12, 0.42, 1.38),
        weapon=(-6, 0, 0),
        twist=50,
        lean=0,
    )
    shot.key(42, slowing, right=(80, 0.14, 1.4), twist=72, lean=-6).key(51)
    shot.key(55, slowing, right=(140, 0.45, 1.4), weapon=(150, 50, 0), offhand=(0, -14, 8))
    BODY.build(mesh, locomotion(READY) + [
        shot.recover(64),
        stagger("archer-stagger", 36, READY),
        death("archer-death", 60, READY),
    ])  # fmt: skip
