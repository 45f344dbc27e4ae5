"""The clips that every player's class has, and the cloth of those who wear no plate."""

from __future__ import annotations

import math

from cast.outfits import LEATHER, SHADOW, armoured_limbs
from humanoid import KNEELING, SIDES, STEPPED, Humanoid, death, stagger
from rig import Clip, Controls, linear, slowing, speeding
from shapes import Mesh, Paint

SKIN = Paint(0xD9A47E, mottle=0.03)


def dress(mesh: Mesh, body: Humanoid, coat: Paint, boots: Paint, trim: Paint, hem: float) -> None:
    """A face, and a belted coat that reaches down to `hem`."""
    armoured_limbs(mesh, body, boots, coat, trim)
    with mesh.within(bone="hips"):
        mesh.lathe((0, 0, 0), [(hem, 0.5 - hem * 0.35, 0.44 - hem * 0.35), (0.95, 0.19, 0.145)], coat, 8)
        mesh.lathe(
            (0, 0, 0),
            [
                (hem - 0.03, 0.52 - hem * 0.35, 0.46 - hem * 0.35),
                (hem + 0.04, 0.5 - hem * 0.35, 0.44 - hem * 0.35),
            ],
            trim,
            8,
        )
        mesh.lathe((0, 0, 0), [(0.92, 0.215, 0.165), (1.01, 0.205, 0.16)], LEATHER, 8)
    with mesh.within(bone="chest"):
        mesh.lathe((0, 0, 0), [(0.98, 0.18, 0.135), (1.3, 0.24, 0.17), (1.45, 0.12, 0.1)], coat, 8)
    with mesh.within(bone="head"):
        mesh.lathe((0, 0.01, 0), [(1.47, 0.08), (1.56, 0.14), (1.72, 0.145), (1.79, 0.08)], SKIN, 8)
        for side, _ in SIDES:
            mesh.box((side * 0.055, 0.14, 1.65), (0.035, 0.02, 0.04), SHADOW)


def hero_clips(stance: Controls) -> list[Clip]:
    def clip(name: str, length: int) -> Clip:
        return Clip(f"hero-{name}", length, stance)

    tucked = {
        "hips": (0, -0.1, -0.42), "lean": 62, "twist": 0, "nod": 45, "cape": -4, "grip": 0,
        "foot_r": (0.14, 0.1, 0.14), "foot_l": (-0.14, 0.14, 0.14),
        "right": (50, 0.45, 0.95), "weapon": (95, 0, 0), "left": (-35, 0.45, 0.95),
    }  # fmt: skip
    dodge = clip("dodge", 32).travel(1, 22, 3.8)
    dodge.key(4, slowing, **tucked, tumble=(-40, 0, 0), lift=(0, 0, 0.1))
    dodge.key(19, linear, tumble=(-325, 0, 0), lift=(0, 0, 0))
    dodge.key(24, slowing, **STEPPED | {"hips": (0, 0, -0.3)}, tumble=(-360, 0, 0), lean=30, nod=0)
    dodge.key(32, **stance | {"tumble": (-360, 0, 0)})

    drink = clip("drink", 60).key(16, right=(25, 0.42, 1.3), weapon=(0, 90, 90), twist=-5, lean=0, nod=12)
    drink.key(26, speeding, right=(40, 0.34, 1.9), lean=-12, nod=-28, cape=24).recover(42)

    revive = clip("revive", 80).key(18, **KNEELING | {"right": (20, 0.55, 1.5), "weapon": (0, -85, 90)})
    revive.key(48, nod=34).key(56, left=(-40, 0.5, 1.8), nod=-20, lean=5, cape=25).recover(64)

    cowering = {"right": (50, 0.3, 1.55), "weapon": (90, 60, 0), "left": (-50, 0.3, 1.55), "grip": 0}
    stun = clip("stun", 90).key(6, slowing, **cowering, hips=(0, -0.1, -0.25), lean=32, nod=25)
    for frame in range(14, 76, 8):
        stun.key(frame, twist=20 * math.sin(frame / 6), tumble=(0, 0, 5 * math.cos(frame / 6)))

    return [
        dodge,
        drink,
        revive,
        stun.recover(),
        stagger("hero-stagger", 30, stance),
        death("hero-death", 70, stance),
    ]
