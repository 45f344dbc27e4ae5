"""The hunt's monster. The end of its tail is a mesh of its own, which the game drops when it is severed."""

from __future__ import annotations

import math

from mathutils import Vector

from cast.outfits import BONE, SHADOW
from humanoid import SIDES
from rig import Clip, Controls, build_creature, linear, slowing, speeding
from shapes import Mesh, Paint
from winged import (
    ANKLE, ELBOW, FINGERTIPS, FLYING, HEEL, HIP, KNEE, SHOULDER, STANCE, WRIST,
    bones, locomotion, mirror, solve, stride, wingbeat,
)  # fmt: skip

SCALES = Paint(0xB0322C, mottle=0.12)
RIDGE = Paint(0x5C1E2A, mottle=0.12)
BELLY = Paint(0xE6C088, mottle=0.08)
MEMBRANE = Paint(0xE88442, mottle=0.12)
FLESH = Paint(0xF08A8A)
FIRE = Paint(0xFFC23A, "glow", 0)
HIDE = [BELLY, BELLY, SCALES, SCALES, RIDGE, SCALES, SCALES, BELLY]


def build() -> None:
    clips = locomotion() + ground_clips() + air_clips() + hurt_clips()
    build_creature([model(), tail()], bones(), solve, clips, 1)


def model() -> Mesh:
    mesh = Mesh("wyvern")
    trunk = [
        ("stump.tip", -3.6, 1.65, 0.36), ("stump.tip", -2.5, 1.85, 0.5), ("stump", -1.5, 2, 0.74),
        ("body", -0.6, 2, 1.02), ("body", 0.5, 2.05, 1.12), ("neck.1", 1.35, 2.2, 0.72),
        ("neck.2", 2.1, 2.3, 0.48), ("head", 2.95, 2.3, 0.42),
    ]  # fmt: skip
    mesh.trunk(trunk, HIDE)
    for bone, y, z, radius in trunk[1:-1]:
        with mesh.within(bone=bone):
            for back in (0, -0.45):
                root = Vector((0, y + back, z + radius * 0.75))
                mesh.rod([root, root + Vector((0, -0.4, 0.4 + radius * 0.4))], [0.2, 0], RIDGE, 4)
    with mesh.within(bone="stump.tip"):
        mesh.rod([(0, -3.58, 1.65), (0, -3.68, 1.63)], [0.3, 0.22], FLESH, 7)
        mesh.rod([(0, -3.6, 1.65), (0, -3.85, 1.6)], [0.09, 0.07], BONE)
    head(mesh)
    for side, s in SIDES:
        wing(mesh, side, s)
        leg(mesh, side, s)
    return mesh


def tail() -> Mesh:
    mesh = Mesh("tail-end")
    rings = [
        ("tail.tip", -6.9, 1.3, 0.02), ("tail.tip", -6.1, 1.35, 0.42), ("tail.tip", -5.6, 1.4, 0.2),
        ("tail.tip", -4.8, 1.45, 0.26), ("stump.tip", -3.6, 1.65, 0.37),
    ]  # fmt: skip
    mesh.trunk(rings, HIDE)
    with mesh.within(bone="tail.tip"):
        for x, z in ((1, 0), (-1, 0), (0, 1)):
            for y, length in ((-5.85, 1), (-6.25, 0.75)):
                mesh.rod([(0, y, 1.35), (x * length, y - 0.5, 1.35 + z * length)], [0.17, 0], BONE, 4)
    return mesh


def head(mesh: Mesh) -> None:
    skull = [(2.75, 2.35, 0.36), (3.15, 2.42, 0.56), (3.65, 2.38, 0.42), (4.25, 2.3, 0.27), (4.5, 2.15, 0.05)]
    mesh.trunk([("head", *ring) for ring in skull], [FIRE, *[SCALES] * 2, RIDGE, *[SCALES] * 2])
    chin = [(2.95, 2, 0.3), (3.4, 1.95, 0.33), (4.2, 1.98, 0.16)]
    mesh.trunk([("jaw", *ring) for ring in chin], [BELLY, BELLY, BELLY, FIRE, BELLY, BELLY])
    for side, _ in SIDES:
        with mesh.within(bone="head"):
            horn = [(0.28, 3.2, 2.7), (0.5, 2.7, 3.05), (0.6, 2.1, 3.15), (0.5, 1.6, 3.45)]
            mesh.rod([mirror(side, point) for point in horn], [0.19, 0.15, 0.1, 0], BONE)
            mesh.rod([(side * 0.42, 3.1, 2.25), (side * 0.95, 2.5, 2.3)], [0.16, 0], RIDGE, 4)
            mesh.box((side * 0.36, 3.52, 2.56), (0.17, 0.34, 0.17), SHADOW)
            mesh.box((side * 0.39, 3.55, 2.56), (0.15, 0.24, 0.09), FIRE)
            for y, x in ((3.7, 0.3), (3.95, 0.25), (4.2, 0.18)):
                mesh.rod([(side * x, y, 2.18), (side * x, y, 1.88)], [0.06, 0], BONE, 3)
    with mesh.within(bone="head"):
        mesh.rod([(0, 4.1, 2.45), (0, 4.15, 2.9)], [0.13, 0], BONE, 4)


def wing(mesh: Mesh, side: int, s: str) -> None:
    def at(point: Vector | tuple[float, ...], bone: str) -> tuple[Vector, str]:
        return Vector(mirror(side, point)), bone if bone == "body" else f"{bone}.{s}"

    shoulder, elbow, wrist = at(SHOULDER, "body"), at(ELBOW, "arm"), at(WRIST, "forearm")
    tips = [at(tip, f"finger.{n}") for n, tip in enumerate(FINGERTIPS)]
    with mesh.within(bone=f"arm.{s}"):
        mesh.rod([shoulder[0], elbow[0]], [0.4, 0.2], SCALES)
    with mesh.within(bone=f"forearm.{s}"):
        mesh.rod([elbow[0], wrist[0]], [0.22, 0.16], SCALES)
        mesh.rod([wrist[0], wrist[0] + Vector((side * 0.1, 0.8, 0.1))], [0.17, 0], BONE, 4)
    for tip, bone in tips:
        with mesh.within(bone=bone):
            mesh.rod([wrist[0], tip, wrist[0].lerp(tip, 1.1)], [0.14, 0.06, 0], RIDGE, 4)
    # Between two fingers, the edge of the skin curves in toward the wrist.
    for outer, inner in zip(tips, tips[1:]):
        notch = (outer[0].lerp(inner[0], 0.5).lerp(wrist[0], 0.22), inner[1])
        mesh.sheet([wrist, outer, notch], MEMBRANE)
        mesh.sheet([wrist, notch, inner], MEMBRANE)
    notch, flank = at((2.2, -1.4, 2.6), "arm"), at((0.5, -1.3, 2.45), "body")
    for panel in (
        [wrist, tips[-1], notch],
        [wrist, notch, elbow],
        [elbow, notch, flank],
        [elbow, flank, shoulder],
    ):
        mesh.sheet(panel, MEMBRANE)


def leg(mesh: Mesh, side: int, s: str) -> None:
    x, y, _ = mirror(side, ANKLE)
    with mesh.within(bone=f"thigh.{s}"):
        mesh.lathe((x, y, 0), [(KNEE[2] - 0.1, 0.24), (1.6, 0.45, 0.62), (HIP[2] + 0.45, 0.25, 0.35)], SCALES)
    with mesh.within(bone=f"shin.{s}"):
        mesh.lathe((x, y, 0), [(-0.05, 0.17), (KNEE[2], 0.28)], RIDGE)
    with mesh.within(bone=f"foot.{s}"):
        for across, ahead in ((-0.36, 0.55), (0, 0.7), (0.36, 0.55), (0, -0.35)):
            knuckle = Vector((x + across, y + ahead, 0.16 - HEEL))
            mesh.rod([(x, y, 0.05), knuckle], [0.19, 0.14], RIDGE, 4)
            mesh.rod([knuckle, knuckle + Vector((across * 0.5, ahead * 0.55, -0.16))], [0.12, 0], BONE, 4)


def clip(name: str, length: int, start: Controls = STANCE) -> Clip:
    return Clip(f"wyvern-{name}", length, start)


def beat(made: Clip, first: int, last: int) -> Clip:
    """Beats the wings over a run of frames, on top of the keys that the clip has."""
    beating = Clip(made.name, made.length, made.start, moves=made.moves)
    for frame in range(made.length + 1):
        wings = wingbeat((frame - first) / 40 * math.tau) if first <= frame <= last else {}
        beating.key(frame, linear, **made.controls(frame) | wings)
    return beating


REARED: Controls = {
    "tilt": (20, 0, 0),
    "neck": (20, 0),
    "head": -45,
    "tail": (9, 0),
    "flap": 50,
    "fold": 0.25,
    "droop": 30,
}
CROUCHED: Controls = {
    "body": (0, -0.3, -0.6),
    "tilt": (-8, 0, 0),
    "neck": (-4, 0),
    "head": 8,
    "flap": 60,
    "fold": 0.3,
    "droop": 10,
}
SPITTING: Controls = {"tilt": (-4, 0, 0), "neck": (0, 0), "head": 4, "jaw": 42, "tail": (4, 0)}
SPRAWLED: Controls = {
    "body": (0, 0, -1.05), "tilt": (-3, 0, 14), "neck": (-11, 10), "head": 18, "jaw": 20, "tail": (0, -9),
    "flap": -6, "droop": 8, "fold": 0.3, "tuck": 0, "foot_r": (1.5, 0.5, 0), "foot_l": (-1.5, -1, 0),
}  # fmt: skip


def ground_clips() -> list[Clip]:
    bite = clip("bite", 90).travel(30, 40, 1).key(24, slowing, **REARED, jaw=38, body=(0, -0.4, -0.1)).key(28)
    bite.key(38, linear, tilt=(-10, 0, 0), neck=(-9, 0), head=14, body=(0, 0.2, -0.3), tail=(2, 0))
    bite.key(42, slowing, jaw=0).recover(62)

    def sweep(name: str) -> Clip:
        made = (
            clip(name, 130).key(32, slowing, tail=(5, -20), neck=(4, -26), body=(0, 0, -0.4), flap=55).key(38)
        )
        made.key(46, speeding, tail=(-3, 0), neck=(0, 14), tilt=(4, 0, -6), flap=15, fold=0.25, droop=15)
        return made.travel(46, 81, spin=360).key(80).key(90, slowing, tail=(0, -14)).recover(100)

    charge = (
        clip("charge", 150).travel(50, 109, 17).key(24, slowing, **CROUCHED, jaw=30, foot_r=(0.95, 0.5, 0.3))
    )
    charge.key(34, foot_r=(0.95, -1, 0)).key(42, foot_r=(0.95, 0.4, 0.3))
    for frame in range(50, 110, 2):
        running = stride(frame / 24 * math.tau, 0, 1.1, 0.6)
        charge.key(
            frame, linear, **running, tilt=(-9, 0, 0), neck=(-5, 0), head=10, flap=18, fold=0.55, droop=15
        )
    charge.key(120, slowing, **STANCE | REARED).recover()

    spit = clip("spit", 100).key(36, slowing, **REARED, jaw=18).key(42).key(50, linear, **SPITTING)

    leap = clip("leap", 130).travel(38, 65, 9).key(30, slowing, **CROUCHED).key(36)
    leap.key(51, slowing, **FLYING | {"body": (0, 0, 2.4), "flap": -25, "talons": (0.4, 0.5), "jaw": 30})
    leap.key(65, speeding, **STANCE | CROUCHED).recover(96)

    roar = clip("roar", 150).key(36, **CROUCHED | {"neck": (-10, 0), "head": -25, "flap": 25, "fold": 0.7})
    roar.key(
        48,
        slowing,
        **REARED | {"head": -40, "neck": (10, 0), "fold": 0, "flap": 30, "droop": 8},
        jaw=48,
        body=(0, 0, 0),
    )
    for shake in range(8):
        roar.key(56 + shake * 8, neck=(10, 7 if shake % 2 else -7), flap=34 if shake % 2 else 27)

    curled = SPRAWLED | {
        "tilt": (0, 0, 0),
        "neck": (-11, 36),
        "tail": (0, 30),
        "jaw": 0,
        "flap": 12,
        "fold": 0.9,
        "droop": 50,
    }
    sleep = clip("sleep", 360).key(40, **curled)
    for breath in range(1, 7):
        sleep.key(40 + breath * 46, body=(0, 0, -1.05 + breath % 2 * 0.1))
    return [
        bite, sweep("sweep"), sweep("stump-sweep"), charge, spit.recover(68), leap, roar.recover(), sleep.recover(),
    ]  # fmt: skip


def air_clips() -> list[Clip]:
    take_off = (
        clip("take-off", 70).key(24, **CROUCHED).key(30, flap=52, droop=8, fold=0.1, body=(0, 0, -0.14))
    )
    land = (
        clip("land", 60, FLYING)
        .key(30, tilt=(20, 0, 0), tuck=0)
        .key(40, **STANCE | CROUCHED)
        .key(60, **STANCE)
    )
    spit = clip("air-spit", 80, FLYING).key(30, slowing, neck=(20, 0), head=-45, jaw=18).key(31)
    spit.key(40, linear, neck=(-14, 0), head=-12, jaw=42).recover(56)
    dive = clip("dive", 120, FLYING).key(40, tilt=(24, 0, 0), jaw=30).key(46, flap=55, tilt=(20, 0, 0))
    dive.key(56, tilt=(16, 0, 0), talons=(0.5, 0.5), flap=14, fold=0.2, neck=(-12, 0)).key(80).key(
        90, **FLYING
    )
    return [
        beat(take_off.key(44, **FLYING).travel(30, 69, up=2.5), 30, 70),
        beat(land, 0, 30),
        beat(spit, 0, 80),
        beat(beat(dive.travel(73, 112, 7, up=4), 0, 40), 80, 120),
    ]


def hurt_clips() -> list[Clip]:
    def felled(name: str, length: int, start: Controls, down: int) -> Clip:
        made = clip(name, length, start)
        if not start["tuck"]:
            made.key(10, **REARED, jaw=40)
        made.key(down, **SPRAWLED)
        for frame in range(down + 16, length - 40, 16):
            made.key(frame, flap=14 if frame % 32 < 16 else -6, tail=(0, 9 * math.sin(frame)))
        return made.key(length, **STANCE)

    flailing = {"tilt": (-6, 0, 28), "flap": 65, "droop": -15, "neck": (18, 10), "jaw": 40}
    flinch = clip("stagger", 80).key(8, slowing, **REARED | {"neck": (14, -24)}, jaw=35, body=(0, -0.4, -0.2))
    death = (
        clip("death", 200)
        .key(30, slowing, **REARED | {"head": 0, "fold": 0, "droop": 0}, jaw=48)
        .key(70, neck=(20, 18))
    )
    death.key(110, speeding, **SPRAWLED).key(120, slowing, body=(0, 0, -0.9), flap=10).key(140, **SPRAWLED)
    return [
        flinch.key(40, tilt=(-4, 0, 0), neck=(-6, 16), head=0).recover(),
        felled("crash", 200, STANCE | CROUCHED, 30),
        felled("topple", 150, STANCE, 30),
        felled("sprawl", 220, FLYING | flailing, 14),
        Clip("wyvern-fall", 30, FLYING | flailing).key(15, flap=25, droop=40, tilt=(-10, 0, 12)).recover(),
        death,
    ]
