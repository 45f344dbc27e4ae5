"""A player in a white robe and hood, with a staff."""

from __future__ import annotations

from cast.hero import dress, hero_clips
from cast.outfits import GOLD, TEAM, WOOD, cape
from humanoid import COILED, KNEELING, STANCE, STEPPED, Humanoid, locomotion
from rig import Clip, Controls, slowing, speeding
from shapes import Mesh, Paint, place

BODY = Humanoid(shoulders=0.24, weapon=1.05)
ROBE = Paint(0xECE4D2, mottle=0.04)
CRYSTAL = Paint(0x8CFFB0, "glow", 0.1)
CALM = STANCE | {"lean": 2, "right": (55, 0.48, 1.08), "weapon": (0, 80, 0), "left": (-55, 0.36, 0.95)}


def build() -> None:
    BODY.build(model(), clips())


def model() -> Mesh:
    mesh = Mesh("healer")
    dress(mesh, BODY, ROBE, ROBE, GOLD, 0.3)
    cape(mesh, TEAM, 1.05, 0.3)
    with mesh.within(bone="chest"):
        mesh.lathe((0, 0, 0), [(1.27, 0.33, 0.21), (1.42, 0.27, 0.17), (1.5, 0.1, 0.1)], TEAM, 8)
        mesh.plate((0, 0.2, 1.3), [(0, 0.07), (0.05, 0), (0, -0.08), (-0.05, 0)], 0.04, CRYSTAL, 0.4)
    with mesh.within(bone="head"):
        hood = [
            (1.47, 0.17, 0.13, -0.06),
            (1.66, 0.2, 0.16, -0.05),
            (1.76, 0.19, 0.21, 0),
            (1.87, 0.1, 0.13, -0.03),
            (1.9, 0.01, 0.01, -0.24),
        ]
        mesh.lathe((0, 0, 0), hood, ROBE, 8)
    with mesh.within(place(BODY.fist(1)), "weapon"):
        mesh.rod([(0, -0.9, 0), (0, 0.82, 0)], [0.02, 0.03], WOOD)
        for side in (-1, 1):
            prong = [(0, 0.78, 0), (side * 0.14, 0.92, 0), (side * 0.15, 1.1, 0), (side * 0.06, 1.28, 0)]
            mesh.rod(prong, [0.035, 0.03, 0.025, 0], GOLD, 4)
        mesh.rod([(0, 0.9, 0), (0, BODY.weapon, 0), (0, 1.22, 0)], [0, 0.085, 0], CRYSTAL, 4)
    return mesh


def clips() -> list[Clip]:
    def spell(name: str, length: int, cast: int, pose: Controls) -> Clip:
        gathered = COILED | {
            "right": (40, 0.34, 1.3),
            "weapon": (0, 105, 0),
            "left": (0, 0.34, 1.2),
            "nod": 14,
        }
        made = Clip(f"healer-{name}", length, CALM).key(cast * 2 // 3, slowing, **gathered)
        return made.key(cast, speeding, **pose).recover((cast + length) // 2)

    aloft = {"right": (35, 0.35, 1.9), "weapon": (0, 90, 0), "lean": -12, "nod": -22, "cape": 35}
    spread = {
        "right": (85, 0.75, 1.4),
        "weapon": (80, 65, 0),
        "left": (-85, 0.75, 1.4),
        "lean": -8,
        "cape": 45,
    }
    return locomotion(CALM, {"weapon": (10, 35, 0)}) + [
        spell(
            "bolt",
            32,
            11,
            STEPPED | {"right": (14, 0.7, 1.25), "weapon": (-4, 14, 0), "twist": -25, "nod": 0},
        ),
        spell("mend", 50, 22, aloft),
        spell("ward", 44, 16, STEPPED | {"left": (-5, 0.75, 1.4), "twist": 35, "right": (80, 0.5, 1.2)}),
        spell("cleanse", 40, 14, spread),
        spell("bless", 44, 18, aloft | {"left": (-60, 0.6, 1.8)}),
        spell("spring", 56, 24, KNEELING | {"right": (20, 0.6, 1.25), "weapon": (0, 88, 0)}),
        *hero_clips(CALM),
    ]
