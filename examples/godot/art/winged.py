"""The skeleton, controls and gaits of a beast with two legs, two wings, a long neck and a tail.

It is drawn at its full size, with its wings spread and its legs hanging straight down.
"""

from __future__ import annotations

import math

from mathutils import Vector

from humanoid import SIDES
from rig import Bone, Clip, Controls, Posture, cycle
from shapes import Point, turn

HIP, KNEE, ANKLE = (0.8, -0.4, 1.95), (0.8, -0.4, 0.95), (0.8, -0.4, 0)
#: How high the ankle of a planted foot is.
HEEL = 0.4
SHOULDER, ELBOW, WRIST = (0.6, 0.8, 2.6), (2.1, 0.2, 2.6), (3.7, 1.4, 2.6)
FINGERTIPS = ((7.4, 0.7, 2.6), (6.2, -1.7, 2.6), (4.1, -2.6, 2.6))
#: The joints of the tail, as (y, z). It is severed at the third.
TAIL = ((-1.3, 2), (-2.5, 1.85), (-3.6, 1.65), (-4.8, 1.45), (-6.8, 1.3))

#: Every control, as it stands. Angles are degrees, a positive pitch is nose up, and a yaw is to the right.
STANCE: Controls = {
    "body": (0, 0, -0.1),  # The body's offset from rest.
    "tilt": (0, 0, 0),  # The body's pitch, yaw and roll.
    "neck": (8, 0),  # The pitch and yaw of each of the neck's two joints.
    "head": -22,  # The head's pitch on the neck.
    "jaw": 6,
    "tail": (0, 0),  # How far each joint of the tail bends up, and to the right.
    "flap": 38,  # How far the wings are raised at the shoulder.
    "droop": 52,  # How far they hang from the wrist.
    "fold": 0.5,  # At 1 they lie along the body.
    "foot_r": (0.95, -0.3, 0),
    "foot_l": (-0.95, 0.1, 0),
    "tuck": 0,  # At 1 the feet leave the floor for `talons`.
    "talons": (-1, 0.75),  # Where tucked feet are on the body, as y and z.
}
FLYING: Controls = STANCE | {
    "body": (0, 0, 0), "tilt": (12, 0, 0), "neck": (-5, 0), "head": -20, "tail": (4, 0),
    "flap": 10, "droop": 5, "fold": 0, "tuck": 1,
}  # fmt: skip


def mirror(side: int, point: Point) -> Point:
    return (side * point[0], point[1], point[2])


def bones() -> list[Bone]:
    made = [
        Bone("root", None, (0, 0, 0), (0, 0, 0.5)),
        Bone("body", "root", (0, -0.2, 2), (0, 1.2, 2.2)),
        Bone("neck.1", "body", (0, 1.2, 2.2), (0, 2.1, 2.3)),
        Bone("neck.2", "neck.1", (0, 2.1, 2.3), (0, 2.9, 2.3)),
        Bone("head", "neck.2", (0, 2.9, 2.3), (0, 4.4, 2.3)),
        Bone("jaw", "head", (0, 3.1, 2.1), (0, 4.2, 2.1)),
        Bone("jaw.tip", "jaw", (0, 4.2, 2.1), (0, 4.3, 2.1)),
    ]
    parent = "body"
    for name, start, end in zip(("stump", "stump.tip", "tail", "tail.tip"), TAIL, TAIL[1:]):
        made.append(Bone(name, parent, (0, *start), (0, *end)))
        parent = name
    for side, s in SIDES:
        limbs = [
            ("thigh", "body", HIP, KNEE), ("shin", f"thigh.{s}", KNEE, ANKLE),
            ("foot", f"shin.{s}", ANKLE, (0.8, 0.3, 0)),
            ("arm", "body", SHOULDER, ELBOW), ("forearm", f"arm.{s}", ELBOW, WRIST),
            *((f"finger.{n}", f"forearm.{s}", WRIST, tip) for n, tip in enumerate(FINGERTIPS)),
        ]  # fmt: skip
        made += [Bone(f"{name}.{s}", on, mirror(side, a), mirror(side, b)) for name, on, a, b in limbs]
    return made


def solve(c: Controls) -> Posture:
    posture = Posture(bones())
    body, fold = turn(*c["tilt"]), c["fold"]
    posture.aim("body", body, c["body"])
    for joint in ("neck.1", "neck.2"):
        posture.bend(joint, turn(*c["neck"]))
    posture.bend("head", turn(c["head"]))
    posture.bend("jaw", turn(-c["jaw"]))
    for joint in ("stump", "stump.tip", "tail", "tail.tip"):
        posture.bend(joint, turn(-c["tail"][0], -c["tail"][1]))
    for side, s in SIDES:
        posture.bend(f"arm.{s}", turn(roll=-side * c["flap"]) @ turn(yaw=side * fold * 42))
        posture.bend(f"forearm.{s}", turn(yaw=-side * fold * 72))
        for finger, closes in enumerate((100, 72, 44)):
            posture.bend(
                f"finger.{finger}.{s}", turn(roll=side * c["droop"]) @ turn(yaw=side * fold * closes)
            )
        planted = Vector(c[f"foot_{s}"]) + Vector((0, 0, HEEL))
        target = planted.lerp(posture.move("body") @ Vector((side * 0.8, *c["talons"])), c["tuck"])
        posture.reach(f"thigh.{s}", f"shin.{s}", target, body @ Vector((side * 0.3, 1, 0.2)), 1)
        posture.aim(f"foot.{s}", turn(c["tuck"] * (c["talons"][0] * 45 - 5), side * 10))
    return posture


def stride(phase: float, across: float, along: float, step: float) -> Controls:
    """The legs and sway of a gait, whose feet swing by `across` and `along` and rise by `step`."""
    moved: Controls = {
        "body": (0, 0, -0.15 + step * 0.14 * math.cos(2 * phase)),
        "tail": (step * 3, 6 * math.cos(phase)),
    }
    for side, s in SIDES:
        swing, up = side * math.sin(phase), max(side * math.cos(phase), 0)
        moved[f"foot_{s}"] = (side * 0.9 + swing * across, swing * along - 0.2, up * step)
    return moved


def wingbeat(phase: float) -> Controls:
    return {
        "flap": 12 + 40 * math.cos(phase),
        "droop": 8 - 30 * math.sin(phase),
        "fold": 0.1 - 0.1 * math.sin(phase),
        "body": (0, 0, -0.14 * math.cos(phase)),
    }


def locomotion() -> list[Clip]:
    """The loops. The feet keep pace with 6 m/s in `run`, and the game plays `hover` in the air."""

    def breathe(phase: float) -> Controls:
        rise = math.sin(phase)
        return {"body": (0, 0, -0.1 + 0.04 * rise), "flap": 38 + 3 * rise, "tail": (0, 3 * math.cos(phase))}

    def gait(name: str, across: float, along: float, step: float) -> Clip:
        def changes(phase: float) -> Controls:
            sway = {"tilt": (0, 0, 3 * math.cos(phase)), "flap": 38 + step * 10 * math.sin(2 * phase)}
            return stride(phase, across, along, step) | sway

        return cycle(name, 44, STANCE, changes)

    return [
        cycle("idle", 150, STANCE, breathe),
        gait("walk", 0, 0.42, 0.3),
        gait("walk-back", 0, -0.42, 0.3),
        gait("strafe-left", -0.38, 0, 0.3),
        gait("strafe-right", 0.38, 0, 0.3),
        gait("run", 0, 1, 0.55),
        cycle("hover", 40, FLYING, wingbeat),
    ]
