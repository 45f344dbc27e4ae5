"""The skeleton, controls and common clips of everyone who walks on two legs.

A humanoid is drawn 1.8 m tall with its arms down, and is scaled on export. What it holds points
along +y from its fist, at `Humanoid.fist(side)`.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

from mathutils import Matrix, Vector

from rig import Bone, Clip, Controls, Posture, build_creature, cycle, linear, slowing, speeding
from shapes import Mesh, turn

SIDES = ((1, "r"), (-1, "l"))
HIP, KNEE, ANKLE = 0.84, 0.46, 0.09
SHOULDER, ELBOW, WRIST = 1.36, 1.07, 0.78
LEG = 0.13

#: Every control, as it is on guard. Angles are degrees, and a positive yaw is to the right.
STANCE: Controls = {
    "hips": (0, 0, -0.06),  # The hips' offset from rest.
    "lean": 6,  # The chest's pitch forward.
    "twist": 12,  # The chest's yaw.
    "nod": 0,  # The head's pitch forward.
    "right": (62, 0.46, 0.95),  # The fist's yaw about the spine, its distance from it, and its height.
    "weapon": (12, 32, 0),  # The yaw, pitch and roll of what the right hand holds.
    "left": (-48, 0.44, 1.02),
    "offhand": (-40, 0, 0),
    "grip": 0,  # At 1 the left hand is on the weapon's hilt.
    "foot_r": (0.19, -0.16, 0),
    "foot_l": (-0.17, 0.18, 0),
    "cape": 6,  # How far the cape flies out.
    "tumble": (0, 0, 0),  # The pitch, yaw and roll of the whole body, about a point 0.55 m up.
    "lift": (0, 0, 0),  # The offset of the whole body.
}


@dataclass(frozen=True)
class Humanoid:
    scale: float = 1
    #: Half the distance between the shoulders.
    shoulders: float = 0.28
    #: The distance from the fist to the weapon's point.
    weapon: float = 1.2

    def fist(self, side: int) -> Vector:
        return Vector((side * self.shoulders, 0, WRIST))

    def bones(self) -> list[Bone]:
        fist, tip = self.fist(1), self.fist(1) + Vector((0, self.weapon, 0))
        bones = [
            Bone("root", None, (0, 0, 0), (0, 0, 0.2)),
            Bone("hips", "root", (0, 0, HIP), (0, 0, 1)),
            Bone("chest", "hips", (0, 0, 1), (0, 0, 1.44)),
            Bone("head", "chest", (0, 0, 1.44), (0, 0, 1.8)),
            Bone("cape", "chest", (0, -0.17, 1.4), (0, -0.17, 0.5)),
        ]
        for side, s in SIDES:
            arm, leg = side * self.shoulders, side * LEG
            bones += [
                Bone(f"arm.{s}", "chest", (arm, 0, SHOULDER), (arm, 0, ELBOW)),
                Bone(f"forearm.{s}", f"arm.{s}", (arm, 0, ELBOW), (arm, 0, WRIST)),
                Bone(f"hand.{s}", f"forearm.{s}", (arm, 0, WRIST), (arm, 0.1, WRIST)),
                Bone(f"thigh.{s}", "hips", (leg, 0, HIP), (leg, 0, KNEE)),
                Bone(f"shin.{s}", f"thigh.{s}", (leg, 0, KNEE), (leg, 0, ANKLE)),
                Bone(f"foot.{s}", f"shin.{s}", (leg, 0, ANKLE), (leg, 0.2, ANKLE)),
            ]
        return bones + [
            Bone("weapon", "hand.r", fist, tip),
            Bone("weapon.tip", "weapon", tip, tip + Vector((0, 0.1, 0))),
            Bone("offhand", "hand.l", self.fist(-1), self.fist(-1) + Vector((0, 0.3, 0))),
        ]

    def solve(self, c: Controls) -> Posture:
        posture = Posture(self.bones())
        lean, twist, hips = c["lean"], c["twist"], Vector(c["hips"])
        chest = turn(-lean) @ turn(yaw=twist)
        posture.aim("hips", turn(-lean * 0.4) @ turn(yaw=twist * 0.45), hips)
        posture.aim("chest", chest)
        posture.aim("head", turn(-lean * 0.3 - c["nod"], twist * 0.2))
        posture.bend("cape", turn(-c["cape"]))
        for (side, s), hand, held in zip(SIDES, ("right", "left"), ("weapon", "offhand")):
            yaw, distance, height = c[hand]
            target = hips + turn(yaw=yaw) @ Vector((0, distance, height + 0.06))
            if side < 0:
                hilt = posture.move("hand.r") @ (self.fist(1) - Vector((0, 0.15, 0)))
                target = target.lerp(hilt, c["grip"])
            posture.reach(f"arm.{s}", f"forearm.{s}", target, chest @ Vector((side * 0.8, -0.7, -0.5)), -1)
            posture.aim(f"hand.{s}", turn(c[held][1], c[held][0], c[held][2]))
            foot = Vector(c[f"foot_{s}"])
            splay = twist * 0.3 + side * 8
            knee = turn(25, splay) @ Vector((0, 1, 0))
            posture.reach(f"thigh.{s}", f"shin.{s}", foot + Vector((0, 0, ANKLE)), knee, 1)
            posture.aim(f"foot.{s}", turn(-min(foot.z * 160, 50), splay))
        pivot = Matrix.Translation((0, 0, 0.55))
        posture.carry(Matrix.Translation(c["lift"]) @ pivot @ turn(*c["tumble"]) @ pivot.inverted())
        return posture

    def build(self, mesh: Mesh, clips: Sequence[Clip], *pieces: Mesh) -> None:
        """`pieces` are further meshes, which the game can hide."""
        build_creature([mesh, *pieces], self.bones(), self.solve, clips, self.scale)


def locomotion(stance: Controls, running: Controls | None = None) -> list[Clip]:
    """The loops. At scale 1 the feet keep pace with 4.5 m/s in `run`, and 1.6 m/s in the others.

    Every gait has the same length, so that a blend of two keeps in step.
    """

    def breathe(phase: float) -> Controls:
        rise = math.sin(phase)
        return {
            "hips": Vector(stance["hips"]) + Vector((0, 0, 0.014 * rise)),
            "lean": stance["lean"] - 1.5 * rise,
            "weapon": Vector(stance["weapon"]) + Vector((0, 2.5 * math.cos(phase), 0)),
            "cape": stance["cape"] + 2 * math.cos(phase),
        }

    def gait(name: str, length: int, base: Controls, stride: tuple[float, float], step: float) -> Clip:
        def changes(phase: float) -> Controls:
            swing = math.sin(phase) * stride[1]
            moved: Controls = {
                "hips": Vector(base["hips"]) + Vector((0, 0, step * (0.13 * math.cos(2 * phase) - 0.1))),
                "twist": base["twist"] + swing * 24,
                "right": Vector(base["right"]) + Vector((swing * 42, 0, -swing * 0.06)),
                "left": Vector(base["left"]) + Vector((swing * 42, 0, swing * 0.06)),
                "cape": base["cape"] + step * (20 + 22 * math.sin(2 * phase)),
            }
            for side, s in SIDES:
                along, up = side * math.sin(phase), max(side * math.cos(phase + step), 0)
                x = side * (0.13 + abs(stride[0]) * 0.4) + along * stride[0]
                moved[f"foot_{s}"] = (x, along * stride[1] - side * abs(stride[0]) * 0.4, up * step)
            return moved

        return cycle(name, length, base, changes)

    sprint = stance | {"lean": stance["lean"] + 14, "twist": 0, "cape": 24} | (running or {})
    return [
        cycle("idle", 120, stance, breathe),
        gait("walk", 40, stance, (0, 0.26), 0.13),
        gait("walk-back", 40, stance, (0, -0.26), 0.12),
        gait("strafe-left", 40, stance, (-0.22, 0), 0.13),
        gait("strafe-right", 40, stance, (0.22, 0), 0.13),
        gait("run", 40, sprint, (0, 0.5), 0.36),
    ]


#: The legs and hips of someone who has stepped into a blow.
STEPPED: Controls = {
    "hips": (0, 0.1, -0.15),
    "foot_r": (0.17, 0.42, 0),
    "foot_l": (-0.19, -0.3, 0),
    "cape": 22,
}
#: The legs and hips of someone who has drawn back for a blow.
COILED: Controls = {
    "hips": (0, -0.08, -0.1),
    "foot_r": (0.22, -0.28, 0),
    "foot_l": (-0.17, 0.24, 0),
    "cape": 4,
}


def level_cut(yaw: float, side: int) -> Controls:
    """An arm held straight out at `yaw`, in a cut that comes from `side`. The blade dips, to reach a rat."""
    return {
        "right": (yaw + 8, 0.8, 1.08),
        "weapon": (yaw, -18, side * 90),
        "twist": yaw * 0.7 - 25,
        "lean": 14,
        "left": (yaw * 0.6 - 100, 0.42, 1.0),
        "offhand": (yaw * 0.6 - 95, 0, 0),
        "grip": 0,
    }


def slash(clip: Clip, drawn: int, first: int, last: int, start: float, end: float) -> Clip:
    """A level cut that is drawn back by `drawn`, and points from `start` to `end` over its hit window."""
    side = 1 if start > end else -1
    wound = level_cut(start + side * 45, side) | COILED | {"lean": 0, "right": (start + side * 40, 0.5, 1.4)}
    clip.key(drawn, slowing, **wound | {"weapon": (start + side * 85, 38, side * 70)})
    if first - 4 > drawn:
        clip.key(first - 4, weapon=(start + side * 100, 30, side * 80))
    clip.key(first, speeding, **level_cut(start, side) | STEPPED)
    clip.key(last, linear, **level_cut(end, side))
    return clip.key(
        last + 6, slowing, **level_cut(end - side * 30, side) | {"weapon": (end - side * 60, -14, side * 90)}
    )


def chop(clip: Clip, drawn: int, first: int, last: int, grip: float = 0) -> Clip:
    """An overhead blow straight ahead, which comes down through its hit window."""
    raised = {"right": (50, 0.2, 1.85), "weapon": (0, 135, 0), "twist": 10, "lean": -14, "grip": grip}
    clip.key(drawn, slowing, **raised | COILED | {"left": (-60, 0.5, 1.2), "offhand": (-50, 0, 0)})
    if first - 4 > drawn:
        clip.key(first - 4, weapon=(0, 155, 0), lean=-19)
    clip.key(first, speeding, right=(6, 0.66, 1.3), weapon=(0, 22, 0), twist=-18, lean=16, **STEPPED)
    low = {"right": (4, 0.72, 0.78), "weapon": (0, -22, 0), "lean": 36, "hips": (0, 0.14, -0.26)}
    return clip.key(last, slowing, **low, left=(-95, 0.45, 0.95), offhand=(-90, 0, 0))


def thrust(clip: Clip, drawn: int, first: int, last: int, height: float = 1.05) -> Clip:
    """A stab straight ahead, which is held out through its hit window."""
    clip.key(
        drawn,
        slowing,
        **COILED,
        right=(125, 0.5, 1.2),
        weapon=(-6, 2, 90),
        twist=62,
        left=(-5, 0.55, 1.2),
        grip=0,
    )
    clip.key(first - 5, hips=(0, -0.14, -0.22), lean=16, right=(135, 0.55, 1.15))
    out = {
        "right": (6, 0.85, height),
        "weapon": (-2, -4, 90),
        "twist": -55,
        "lean": 26,
        "left": (-140, 0.55, 1.05),
    }
    clip.key(
        first,
        speeding,
        **out,
        offhand=(-120, 0, 0),
        hips=(0, 0.14, -0.24),
        foot_r=(0.12, 0.55, 0),
        foot_l=(-0.16, -0.5, 0.08),
        cape=45,
    )
    return clip.key(last).key(last + 8, slowing, cape=10, lean=32, foot_l=(-0.16, -0.45, 0))


def stagger(name: str, length: int, stance: Controls) -> Clip:
    """A reel backward. A long one also sinks to a knee, to show that it is an opening."""
    clip = Clip(name, length, stance)
    flung = {
        "right": (100, 0.62, 1.3),
        "weapon": (70, 60, 0),
        "left": (-95, 0.6, 1.3),
        "offhand": (-90, 20, 0),
    }
    clip.key(
        5, slowing, **flung, lean=-26, nod=-22, twist=25, hips=(0, -0.18, -0.1), foot_r=(0.2, -0.4, 0), grip=0
    )
    if length < 60:
        return clip.key(length // 2, lean=-12, nod=8).recover()
    clip.key(14, lean=-18).key(30, **KNEELING).key(length - 28, lean=38, nod=30)
    return clip.recover()


KNEELING: Controls = {
    "hips": (0, -0.05, -0.42), "lean": 30, "twist": 0, "nod": 22, "foot_r": (0.17, -0.5, 0.06), "foot_l": (-0.17, 0.3, 0),
    "right": (55, 0.55, 0.9), "weapon": (30, -18, 0), "left": (-35, 0.45, 1.0), "offhand": (-50, 0, 0), "grip": 0, "cape": 0,
}  # fmt: skip


def death(name: str, length: int, stance: Controls) -> Clip:
    """A fall onto the back. A long one sinks to a knee first."""
    clip = Clip(name, length, stance)
    clip.key(
        6,
        slowing,
        lean=-28,
        nod=-25,
        right=(100, 0.62, 1.35),
        left=(-100, 0.62, 1.35),
        weapon=(80, 50, 0),
        grip=0,
    )
    falls = 8
    if length > 80:
        falls = length - 56
        clip.key(falls // 2, **KNEELING).key(falls, nod=-25, lean=5)
    lying = {
        "hips": (0, 0, -0.03), "lean": 0, "twist": 0, "nod": 0, "cape": -4,
        "right": (95, 0.75, 1.15), "weapon": (90, 35, 0), "left": (-95, 0.72, 1.05), "offhand": (-10, 0, 20),
        "foot_r": (0.26, 0, 0), "foot_l": (-0.2, 0.05, 0.1),
    }  # fmt: skip
    clip.key(falls + 18, speeding, **lying, tumble=(90, 0, 0), lift=(0, -0.4, -0.38))
    clip.key(falls + 24, slowing, tumble=(84, 0, 0), lift=(0, -0.48, -0.3))
    return clip.key(falls + 31, speeding, tumble=(90, 0, 0), lift=(0, -0.52, -0.38))
