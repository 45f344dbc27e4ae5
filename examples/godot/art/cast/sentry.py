"""A skeleton of the watch, with a spear and a horn."""

from __future__ import annotations

from cast.outfits import BONE, DARK_STEEL, GOLD, STEEL, WOOD, cape, kilt, skeleton
from humanoid import STANCE, Humanoid, death, locomotion, stagger, thrust
from rig import Clip, slowing
from shapes import Mesh, Paint, place

BODY = Humanoid(shoulders=0.25, weapon=1.4)
LIVERY = Paint(0xD8862A, mottle=0.1)
UPRIGHT = STANCE | {"lean": 2, "weapon": (8, 70, 0), "left": (-70, 0.4, 0.9)}


def build() -> None:
    mesh = Mesh("sentry")
    skeleton(mesh, BODY)
    kilt(mesh, LIVERY, 0.19)
    cape(mesh, LIVERY, 0.7, 0.3, rags=0.15)
    with mesh.within(place((0, 0.02, 1.74)), "head"):
        mesh.lathe((0, 0, 0), [(-0.02, 0.3), (0.03, 0.19), (0.14, 0.14), (0.3, 0.01)], DARK_STEEL, 7)
    with mesh.within(place(BODY.fist(1)), "weapon"):
        mesh.rod([(0, -0.6, 0), (0, 1.1, 0)], [0.022, 0.022], WOOD, 4)
        mesh.blade((0, 0, 0), [(1.05, 0.02), (1.15, 0.07), (BODY.weapon, 0.002)], STEEL)
    with mesh.within(place(BODY.fist(-1)), "offhand"):
        mesh.rod([(0, -0.18, 0), (0, 0.1, 0), (0, 0.32, 0.12)], [0.015, 0.05, 0.09], BONE)
        mesh.rod([(0, 0.32, 0.12), (0, 0.38, 0.18)], [0.095, 0.14], GOLD)

    horn = Clip("sentry-horn", 150, UPRIGHT)
    horn.key(30, slowing, left=(-5, 0.34, 1.66), offhand=(0, 25, 0), twist=0, lean=-14, nod=-20)
    horn.key(120, lean=-22, cape=25).recover(130)
    BODY.build(mesh, locomotion(UPRIGHT) + [
        thrust(Clip("sentry-thrust", 80, UPRIGHT).travel(30, 41, 0.8), 18, 36, 41).recover(58),
        horn,
        stagger("grunt-stagger", 36, UPRIGHT),
        death("grunt-death", 60, UPRIGHT),
    ])  # fmt: skip
