"""A player in plate armour, a sword and a shield, in the player's own colour."""

from __future__ import annotations

from cast.hero import hero_clips
from cast.outfits import DARK_STEEL, GOLD, LEATHER, SHADOW, STEEL, TEAM, armoured_limbs, cape
from humanoid import (
    COILED,
    SHOULDER,
    SIDES,
    STANCE,
    STEPPED,
    Humanoid,
    chop,
    level_cut,
    locomotion,
    slash,
)
from rig import Clip, linear, slowing, speeding
from shapes import Mesh, Paint, place

BODY = Humanoid(weapon=1.3)
SHIELD = [(-0.24, 0.26), (0, 0.32), (0.24, 0.26), (0.22, -0.1), (0, -0.42), (-0.22, -0.1)]


def build() -> None:
    BODY.build(model(), clips())


def model() -> Mesh:
    mesh = Mesh("knight")
    armoured_limbs(mesh, BODY, STEEL, DARK_STEEL, GOLD)
    cape(mesh, TEAM, 0.88, 0.32)
    with mesh.within(bone="hips"):
        mesh.lathe((0, 0, 0), [(0.66, 0.28, 0.2), (0.95, 0.2, 0.15)], TEAM, 8)
        mesh.lathe((0, 0, 0), [(0.92, 0.22, 0.165), (1.01, 0.21, 0.16)], LEATHER, 8)
        mesh.box((0, 0.16, 0.965), (0.09, 0.03, 0.09), GOLD)
    with mesh.within(bone="chest"):
        mesh.lathe(
            (0, 0, 0),
            [(0.98, 0.18, 0.14), (1.25, 0.27, 0.2, 0.015), (1.4, 0.24, 0.15), (1.46, 0.11, 0.1)],
            STEEL,
            8,
        )
        mesh.lathe((0, 0, 0), [(1.41, 0.2, 0.18), (1.49, 0.15, 0.14)], TEAM, 8)
        mesh.plate((0, 0.2, 1.25), [(0, 0.08), (0.06, 0), (0, -0.1), (-0.06, 0)], 0.03, GOLD, 0.5)
    with mesh.within(place((0, 0.01, 1.47)), "head"):
        mesh.lathe(
            (0, 0, 0),
            [(0, 0.155, 0.17), (0.14, 0.175, 0.195), (0.27, 0.165, 0.18), (0.36, 0.08, 0.09)],
            STEEL,
            8,
        )
        mesh.box((0, 0.135, 0.18), (0.24, 0.1, 0.04), SHADOW)
        mesh.box((0, 0.18, 0.17), (0.035, 0.03, 0.28), GOLD)
        plume = [(0, 0.06, 0.32), (0, 0, 0.46), (0, -0.15, 0.49), (0, -0.29, 0.38), (0, -0.34, 0.2)]
        mesh.rod(plume, [0.025, 0.06, 0.075, 0.055, 0], TEAM)
    for side, s in SIDES:
        with mesh.within(place((side * (BODY.shoulders + 0.02), 0, SHOULDER), roll=side * 22), f"arm.{s}"):
            mesh.lathe((0, 0, 0), [(-0.07, 0.15), (-0.035, 0.152)], GOLD, 7)
            mesh.lathe((0, 0, 0), [(-0.035, 0.145), (0.06, 0.125), (0.115, 0.05)], STEEL, 7)
    with mesh.within(place(BODY.fist(1)), "weapon"):
        mesh.rod(
            [(0, -0.2, 0), (0, -0.16, 0), (0, -0.11, 0), (0, 0.1, 0)], [0.01, 0.045, 0.022, 0.022], GOLD, 4
        )
        mesh.box((0, 0.11, 0), (0.05, 0.05, 0.3), GOLD)
        mesh.blade((0, 0, 0), [(0.13, 0.055), (1.1, 0.065), (BODY.weapon, 0.002)], Paint(0xE6F0FF, "metal"))
    with mesh.within(place(BODY.fist(-1)), "offhand"):
        mesh.plate((0, 0.09, 0), SHIELD, 0.04, STEEL)
        mesh.plate((0, 0.115, 0), [(x * 0.86, z * 0.87) for x, z in SHIELD], 0.03, TEAM, 0.9)
        mesh.box((0, 0.135, -0.02), (0.05, 0.02, 0.5), GOLD)
        mesh.box((0, 0.134, 0.08), (0.32, 0.02, 0.05), GOLD)
    return mesh


def clips() -> list[Clip]:
    def clip(name: str, length: int) -> Clip:
        return Clip(f"knight-{name}", length, STANCE)

    whirl = clip("whirl", 58).travel(16, 32, 0.8)
    whirl.key(12, slowing, **level_cut(120, 1) | COILED | {"weapon": (165, 12, 90), "hips": (0, 0, -0.24)})
    whirl.key(16, weapon=(175, 8, 90))
    whirl.key(20, speeding, **level_cut(60, 1) | {"tumble": (0, 60, 0), "cape": 50, "hips": (0, 0, -0.12)})
    whirl.key(32, linear, tumble=(0, -300, 0))
    whirl.key(40, slowing, **level_cut(-30, 1) | STEPPED, tumble=(0, -360, 0))
    whirl.key(58, **STANCE | {"tumble": (0, -360, 0)})

    braced = (
        STANCE
        | COILED
        | {"left": (-4, 0.52, 1.2), "offhand": (0, 6, 0), "twist": 32, "lean": 14, "hips": (0, 0, -0.16)}
    )
    braced |= {"right": (100, 0.42, 1.05), "weapon": (5, 14, 0)}

    parry = clip("parry", 36).key(2, slowing, **braced | {"left": (20, 0.5, 1.2), "offhand": (30, 0, 0)})
    parry.key(12, slowing, left=(-60, 0.8, 1.4), offhand=(-65, 20, -25), twist=-10, lean=-4).recover(20)

    raised = COILED | {"right": (70, 0.3, 1.7), "weapon": (10, 140, 0), "twist": 30, "lean": -8, "grip": 1}
    charge = clip("charge", 70).key(10, slowing, **raised)
    for shake in range(1, 16):
        charge.key(10 + shake * 4, hips=(0, -0.1, -0.1 - shake * 0.012), weapon=(10 + shake % 2 * 6, 150, 0))
    cleave = Clip("knight-cleave", 52, charge.controls(70)).travel(2, 12, 1.6)
    chop(cleave, 4, 11, 15, grip=1).key(34).key(52, **STANCE)

    taunt = clip("taunt", 50).key(8, slowing, **braced | {"right": (60, 0.5, 1.5), "weapon": (-20, 80, 0)})
    taunt.key(14, speeding, right=(30, 0.5, 1.3), weapon=(-60, 30, 0))
    taunt.key(22, slowing, right=(80, 0.6, 1.8), weapon=(40, 80, 0), left=(-80, 0.7, 1.3), lean=-16, nod=-15)

    return locomotion(STANCE, {"right": (85, 0.42, 0.95), "weapon": (35, 25, 0), "offhand": (-70, 0, 0)}) + [
        slash(clip("strike", 32).travel(3, 10, 0.6), 5, 9, 13, 66, -66).recover(),
        slash(clip("backhand", 32).travel(3, 10, 0.6), 5, 9, 13, -66, 66).recover(),
        chop(clip("finisher", 44).travel(5, 16, 1), 9, 15, 19).recover(28),
        whirl,
        charge,
        cleave,
        taunt.recover(36),
        Clip("knight-guard", 40, braced),
        parry,
        *hero_clips(STANCE),
    ]
