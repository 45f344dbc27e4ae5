"""A rat. There are 150 at once, so it has few faces, few bones and one material."""

from __future__ import annotations

import math

from rig import Bone, Clip, Controls, Posture, build_creature, cycle, slowing, speeding
from shapes import Mesh, Paint, turn

FUR = Paint(0x86705F, mottle=0.12)
BELLY = Paint(0xB5A28C)
SKIN = Paint(0xE09A94)
EYE = Paint(0xFF2A1A, mottle=0)

BONES = [
    Bone("root", None, (0, 0, 0), (0, 0.1, 0)),
    Bone("body", "root", (0, -0.14, 0.2), (0, 0.12, 0.2)),
    Bone("head", "body", (0, 0.14, 0.21), (0, 0.36, 0.17)),
    Bone("tail", "body", (0, -0.26, 0.17), (0, -0.55, 0.08)),
    Bone("forelegs", "body", (0, 0.1, 0.16), (0, 0.1, 0)),
    Bone("hindlegs", "body", (0, -0.14, 0.18), (0, -0.14, 0)),
]
#: The angles are degrees from rest.
REST: Controls = {"shift": (0, 0, 0), "rear": 0, "roll": 0, "nod": 0, "look": 0, "wag": 0, "stride": 0}


def build() -> None:
    build_creature([model()], BONES, solve, clips(), 1.0)


def model() -> Mesh:
    mesh = Mesh("rat")
    rings = [
        ("body", -0.29, 0.18, 0.05),
        ("body", -0.14, 0.23, 0.16),
        ("body", 0.08, 0.21, 0.12),
        ("head", 0.2, 0.22, 0.095),
        ("head", 0.38, 0.16, 0.018),
    ]
    mesh.trunk(rings, [BELLY, FUR, FUR, FUR, FUR, FUR])
    with mesh.within(bone="tail"):
        mesh.rod([(0, -0.27, 0.18), (0.02, -0.45, 0.08), (-0.03, -0.64, 0.07)], [0.03, 0.02, 0], SKIN, 3)
    for side in (-1, 1):
        with mesh.within(bone="head"):
            mesh.rod([(side * 0.05, 0.18, 0.27), (side * 0.11, 0.17, 0.37)], [0.015, 0.05], SKIN, 3)
            mesh.rod([(side * 0.04, 0.26, 0.23), (side * 0.07, 0.28, 0.26)], [0.028, 0], EYE, 3)
        for bone, x, y in (("forelegs", 0.08, 0.1), ("hindlegs", 0.12, -0.14)):
            with mesh.within(bone=bone):
                mesh.rod([(side * x, y, 0.17), (side * x, y + 0.03, 0)], [0.045, 0.02], SKIN, 3)
    return mesh


def solve(controls: Controls) -> Posture:
    posture = Posture(BONES)
    posture.aim("body", turn(controls["rear"], roll=controls["roll"]), controls["shift"])
    posture.bend("head", turn(-controls["nod"], controls["look"]))
    posture.bend("tail", turn(-controls["rear"], controls["wag"]))
    posture.bend("forelegs", turn(controls["stride"]))
    posture.bend("hindlegs", turn(-controls["stride"] - controls["rear"]))
    return posture


def clips() -> list[Clip]:
    def sniff(phase: float) -> Controls:
        return {"nod": 5 * math.sin(4 * phase), "look": 14 * math.sin(phase), "wag": 16 * math.cos(phase)}

    def bound(phase: float) -> Controls:
        lift = 0.04 + 0.04 * math.sin(phase)
        return {"stride": 60 * math.sin(phase), "rear": 9 * math.cos(phase), "shift": (0, 0, lift)}

    bite = Clip("rat-bite", 66, REST).key(22, slowing, rear=55, nod=35, shift=(0, -0.05, 0)).key(27)
    bite.key(32, speeding, rear=12, nod=-10, stride=60, shift=(0, 0.5, 0.25))
    bite.key(42, rear=-8, nod=10, stride=0, shift=(0, 0.35, 0)).recover()
    death = Clip("rat-death", 30, REST).key(10, slowing, roll=100, stride=50, shift=(0, -0.15, 0.35))
    death.key(22, speeding, roll=170, stride=10, wag=40, shift=(0, -0.25, -0.04)).key(30)
    return [cycle("idle", 120, REST, sniff), cycle("run", 14, REST, bound), bite, death]
