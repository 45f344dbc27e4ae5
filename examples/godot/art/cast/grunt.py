"""The horde: a skeleton with a rusty helmet and a cleaver."""

from __future__ import annotations

from cast.outfits import LEATHER, RUST, WOOD, kilt, skeleton
from humanoid import SHOULDER, STANCE, Humanoid, death, locomotion, slash, stagger, thrust
from rig import Clip
from shapes import Mesh, Paint, place

BODY = Humanoid(scale=0.96, shoulders=0.25, weapon=1.05)
SLOUCH = STANCE | {"lean": 20, "hips": (0, -0.03, -0.11), "weapon": (25, 18, 0), "left": (-55, 0.44, 0.9)}


def build() -> None:
    mesh = Mesh("grunt")
    skeleton(mesh, BODY)
    kilt(mesh, Paint(0x9A2F35), 0.19)
    with mesh.within(place((0, 0.02, 1.73), pitch=10, roll=8), "head"):
        mesh.lathe((0, 0, 0), [(-0.02, 0.26), (0.02, 0.19), (0.11, 0.15), (0.19, 0.01)], RUST, 7)
    with mesh.within(place((-BODY.shoulders, 0, SHOULDER), roll=-25), "arm.l"):
        mesh.lathe((0, 0, 0), [(-0.03, 0.13), (0.07, 0.09), (0.1, 0.03), (0.2, 0.002)], RUST, 5)
    with mesh.within(place(BODY.fist(1)), "weapon"):
        mesh.rod([(0, -0.14, 0), (0, 0.16, 0)], [0.026, 0.026], LEATHER, 4)
        mesh.blade(
            (0, 0, 0), [(0.14, 0.05), (0.88, 0.1), (BODY.weapon, 0.01)], Paint(0x9A8F88, "metal", 0.15)
        )
    with mesh.within(place(BODY.fist(-1), pitch=-90), "offhand"):
        mesh.lathe((0, 0, 0), [(0.05, 0.21), (0.09, 0.2)], WOOD, 7)
        mesh.lathe((0, 0, 0), [(0.09, 0.08), (0.15, 0.02)], RUST, 5)

    swing = slash(Clip("grunt-swing", 74, SLOUCH).travel(24, 37, 0.6), 16, 36, 40, 55, -55)
    lunge = thrust(Clip("grunt-lunge", 90, SLOUCH).travel(36, 49, 3.6), 18, 40, 49)
    BODY.build(mesh, locomotion(SLOUCH, {"right": (80, 0.45, 1.25), "weapon": (20, 70, 0)}) + [
        swing.recover(54),
        lunge.recover(68),
        stagger("grunt-stagger", 36, SLOUCH),
        death("grunt-death", 60, SLOUCH),
    ])  # fmt: skip
