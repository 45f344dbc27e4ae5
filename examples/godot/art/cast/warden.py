"""The boss: three metres of black iron with a fire inside, and a greatsword."""

from __future__ import annotations

from cast.outfits import BONE, SHADOW, armoured_limbs, cape, kilt
from humanoid import (
    COILED,
    KNEELING,
    SHOULDER,
    SIDES,
    STANCE,
    STEPPED,
    Humanoid,
    chop,
    death,
    locomotion,
    slash,
    stagger,
    thrust,
)
from rig import Clip, slowing, speeding
from shapes import Mesh, Paint, place

BODY = Humanoid(scale=1.65, shoulders=0.34, weapon=1.42)
IRON = Paint(0x565468, "metal", 0.1)
MAIL = Paint(0x302C3C, "metal")
BRASS = Paint(0xB9803A, "metal")
CRIMSON = Paint(0x9C1F2E, mottle=0.1)
EMBER = Paint(0xFF7A1E, "glow", 0)
LOOMING = STANCE | {
    "lean": 8, "right": (72, 0.54, 0.92), "weapon": (38, -14, 0), "left": (-70, 0.5, 0.88),
    "foot_r": (0.23, -0.14, 0), "foot_l": (-0.22, 0.16, 0),
}  # fmt: skip


def build() -> None:
    BODY.build(model(), clips())


def model() -> Mesh:
    mesh = Mesh("warden")
    armoured_limbs(mesh, BODY, IRON, MAIL, BRASS)
    cape(mesh, CRIMSON, 1.2, 0.46, rags=0.22)
    kilt(mesh, CRIMSON, 0.25)
    with mesh.within(bone="hips"):
        mesh.lathe((0, 0, 0), [(0.64, 0.32, 0.17), (0.9, 0.23, 0.15), (1.02, 0.19, 0.14)], IRON, 8)
        mesh.plate(
            (0, 0.19, 0.91),
            [(-0.07, 0.06), (0.07, 0.06), (0.05, -0.04), (0, -0.09), (-0.05, -0.04)],
            0.04,
            BRASS,
            0.7,
        )
    with mesh.within(bone="chest"):
        mesh.lathe((0, 0, 0), [(0.97, 0.17, 0.13), (1.03, 0.19, 0.145)], EMBER, 8)
        mesh.lathe(
            (0, 0, 0),
            [(1.02, 0.21, 0.16), (1.27, 0.33, 0.23, 0.02), (1.42, 0.29, 0.17), (1.47, 0.13, 0.11)],
            IRON,
            8,
        )
        mesh.lathe((0, -0.02, 0), [(1.42, 0.17, 0.15), (1.54, 0.22, 0.17, -0.03)], MAIL, 8)
        heart = [(0, 0.11), (0.075, 0), (0, -0.13), (-0.075, 0)]
        mesh.plate((0, 0.225, 1.26), [(x * 1.45, z * 1.35) for x, z in heart], 0.04, BRASS, 0.85)
        mesh.plate((0, 0.25, 1.26), heart, 0.04, EMBER, 0.4)
    with mesh.within(place((0, 0.04, 1.48)), "head"):
        mesh.lathe(
            (0, 0, 0),
            [(0, 0.11, 0.14, 0.02), (0.15, 0.14, 0.16), (0.26, 0.135, 0.15), (0.31, 0.08, 0.09)],
            IRON,
            8,
        )
        mesh.box((0, 0.115, 0.17), (0.2, 0.07, 0.06), SHADOW)
        mesh.box((0, 0.135, 0.17), (0.17, 0.045, 0.028), EMBER)
        mesh.box((0, 0.145, 0.1), (0.028, 0.035, 0.14), EMBER)
        for side, _ in SIDES:
            horn = [
                (side * x, y, z)
                for x, y, z in ((0.1, 0, 0.22), (0.25, 0, 0.25), (0.33, 0.04, 0.38), (0.27, 0.1, 0.56))
            ]
            mesh.rod(horn, [0.06, 0.052, 0.036, 0], BONE)
        for x in (-0.07, 0, 0.07):
            mesh.rod([(x, 0.1, 0.25), (x * 1.3, 0.12, 0.43 - abs(x))], [0.03, 0], BRASS, 4)
    for side, s in SIDES:
        with mesh.within(
            place((side * (BODY.shoulders + 0.03), 0, SHOULDER + 0.02), roll=side * 24), f"arm.{s}"
        ):
            mesh.lathe((0, 0, 0), [(-0.15, 0.17), (-0.05, 0.14)], IRON, 7)
            mesh.lathe((0, 0, 0), [(-0.06, 0.205), (-0.025, 0.21)], BRASS, 7)
            mesh.lathe((0, 0, 0), [(-0.025, 0.2), (0.08, 0.165), (0.14, 0.06)], IRON, 7)
            for y in (-0.1, 0, 0.1):
                mesh.rod([(side * 0.04, y, 0.08), (side * 0.1, y * 1.6, 0.33 - abs(y))], [0.045, 0], BONE, 4)
    with mesh.within(place(BODY.fist(1)), "weapon"):
        mesh.rod([(0, -0.3, 0), (0, -0.25, 0), (0, -0.2, 0), (0, 0.1, 0)], [0, 0.05, 0.022, 0.022], BRASS, 4)
        mesh.rod(
            [(0, 0.2, -0.22), (0, 0.11, -0.12), (0, 0.11, 0.12), (0, 0.2, 0.22)], [0, 0.04, 0.04, 0], BRASS, 4
        )
        mesh.blade((0, 0, 0), [(0.13, 0.07), (1.18, 0.095), (BODY.weapon - 0.06, 0.002)], IRON, 0.032)
        mesh.blade((0, 0, 0), [(0.25, 0.08), (1.19, 0.12), (BODY.weapon, 0.002)], EMBER, 0.01)
    return mesh


def clips() -> list[Clip]:
    def clip(name: str, length: int) -> Clip:
        return Clip(f"warden-{name}", length, LOOMING)

    combo = clip("combo", 180).travel(24, 37, 0.8).travel(66, 79, 0.8).travel(112, 127, 1.2)
    chop(slash(slash(combo, 18, 36, 41, 60, -60), 62, 78, 83, -60, 60), 108, 126, 130, grip=1)

    grab = clip("grab", 100).travel(30, 43, 1.2)
    grab.key(20, slowing, **COILED, left=(-120, 0.7, 1.5), twist=-45, lean=0).key(35, twist=-55)
    grab.key(
        40,
        speeding,
        **STEPPED,
        left=(-8, 0.9, 1),
        twist=45,
        lean=30,
        right=(125, 0.6, 1),
        weapon=(110, -10, 0),
    )

    holding = LOOMING | {
        "left": (-4, 0.85, 1.4),
        "twist": 45,
        "right": (120, 0.55, 1),
        "weapon": (60, -10, 0),
    }
    throttle = Clip("warden-throttle", 100, holding).key(30, nod=-12)
    throttle.key(60, right=(150, 0.75, 1.15), weapon=(-4, 2, 90), twist=65).key(75, right=(155, 0.8, 1.15))
    throttle.key(80, speeding, right=(60, 0.35, 1.1), weapon=(-16, 0, 90), twist=15, lean=14).key(88).key(
        100, **LOOMING
    )

    plunged = {"right": (10, 0.5, 1.3), "weapon": (0, -80, 90), "grip": 1}
    slam = clip("slam", 140).key(
        20, hips=(0, 0, -0.28), lean=22, twist=0, right=(20, 0.4, 1.3), weapon=(0, -40, 90), grip=1
    )
    slam.key(32).key(
        48,
        slowing,
        right=(10, 0.35, 1.9),
        weapon=(0, -75, 90),
        lean=-12,
        hips=(0, 0, -0.02),
        lift=(0, 0, 0.75),
        foot_r=(0.2, -0.25, 0.3),
        foot_l=(-0.2, 0.15, 0.35),
    )
    slam.key(58, speeding, **KNEELING | plunged | {"cape": 70}, lift=(0, 0, 0)).key(72, cape=0)

    def throw(name: str) -> Clip:
        made = (
            clip(name, 90)
            .key(22, slowing, **COILED, left=(-130, 0.55, 1.7), twist=-50, lean=-8)
            .key(38, twist=-62)
        )
        return made.key(
            44,
            speeding,
            **STEPPED,
            left=(-4, 0.85, 1.35),
            twist=45,
            lean=16,
            right=(120, 0.55, 0.95),
            weapon=(100, -12, 0),
        ).recover(62)

    roar = clip("roar", 110).key(
        22, hips=(0, 0, -0.25), lean=38, nod=30, twist=0, right=(35, 0.4, 0.9), left=(-35, 0.4, 0.9)
    )
    roar.key(
        32,
        slowing,
        hips=(0, 0.05, -0.08),
        lean=-24,
        nod=-30,
        right=(100, 0.85, 1.55),
        weapon=(80, 60, 0),
        left=(-100, 0.85, 1.55),
        cape=55,
    )
    for shake in range(8):
        roar.key(38 + shake * 6, twist=5 if shake % 2 else -5, cape=62 if shake % 2 else 48)

    return locomotion(LOOMING, {"weapon": (115, -12, 0), "lean": 14}) + [
        combo.recover(152),
        thrust(clip("lunge", 120).travel(44, 59, 7), 24, 46, 59).recover(92),
        chop(clip("overhead", 120).travel(38, 53, 0.8), 26, 52, 56, grip=1).recover(90),
        grab.key(45).recover(68),
        throttle,
        slam.recover(105),
        throw("hurl"),
        throw("volley"),
        roar.recover(),
        stagger("warden-stagger", 120, LOOMING),
        death("warden-death", 180, LOOMING),
    ]
