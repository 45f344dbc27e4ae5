"""A player in a long coat and a wide hat, with a rifle and a scattergun. The game shows one of the two."""

from __future__ import annotations

from cast.hero import dress, hero_clips
from cast.outfits import BONE, DARK_STEEL, GOLD, LEATHER, STEEL, TEAM, WOOD, cape
from humanoid import KNEELING, STANCE, Humanoid, locomotion
from rig import Clip, slowing
from shapes import Mesh, Paint, place

BODY = Humanoid(shoulders=0.25, weapon=1.15)
COAT = Paint(0x9A7548)
FELT = Paint(0x3E3038)
AIMING = STANCE | {
    "right": (42, 0.3, 1.33), "weapon": (0, 0, 0), "left": (14, 0.58, 1.3), "offhand": (40, 0, 0), "twist": 42,
}  # fmt: skip


def build() -> None:
    BODY.build(model(), clips(), rifle(), scattergun())


def model() -> Mesh:
    mesh = Mesh("gunner")
    dress(mesh, BODY, COAT, LEATHER, FELT, 0.52)
    cape(mesh, TEAM, 0.55, 0.3)
    with mesh.within(bone="chest"):
        mesh.lathe((0, 0, 0), [(1.3, 0.32, 0.21), (1.44, 0.22, 0.17), (1.55, 0.15, 0.15)], TEAM, 8)
        with mesh.within(place((0, 0.16, 1.15), roll=40)):
            mesh.box((0, 0, 0), (0.46, 0.03, 0.07), LEATHER)
            for x in (-0.14, -0.07, 0, 0.07, 0.14):
                mesh.box((x, 0.02, 0), (0.035, 0.03, 0.1), GOLD)
    with mesh.within(place((0, 0.01, 1.72), pitch=4), "head"):
        mesh.lathe((0, 0, 0), [(0, 0.3, 0.33), (0.025, 0.29, 0.32)], FELT, 8)
        mesh.lathe((0, 0, 0), [(0.02, 0.165), (0.07, 0.16)], TEAM, 8)
        mesh.lathe((0, 0, 0), [(0.07, 0.155), (0.2, 0.12)], FELT, 8)
        mesh.rod([(-0.15, 0.04, 0.05), (-0.2, -0.1, 0.22), (-0.2, -0.3, 0.28)], [0.015, 0.045, 0], BONE, 4)
    return mesh


def stock(mesh: Mesh) -> None:
    mesh.blade((0, 0, 0.03), [(-0.3, 0.085), (-0.05, 0.04), (0.5, 0.04)], WOOD, 0.04)
    mesh.box((0, 0.1, 0.06), (0.07, 0.2, 0.09), GOLD)


def rifle() -> Mesh:
    mesh = Mesh("rifle")
    with mesh.within(place(BODY.fist(1)), "weapon"):
        stock(mesh)
        mesh.rod([(0, y, 0.08) for y in (0.1, 1.05, 1.06, BODY.weapon)], [0.03, 0.024, 0.036, 0.036], STEEL)
        mesh.rod([(0, 0.02, 0.16), (0, 0.4, 0.16)], [0.025, 0.035], DARK_STEEL)
    return mesh


def scattergun() -> Mesh:
    mesh = Mesh("scattergun")
    with mesh.within(place(BODY.fist(1)), "weapon"):
        stock(mesh)
        mesh.rod([(0, y, 0.08) for y in (0.1, 0.62, 0.78, 0.88)], [0.05, 0.055, 0.085, 0.15], GOLD, 7)
    return mesh


def clips() -> list[Clip]:
    def clip(name: str, length: int) -> Clip:
        return Clip(f"gunner-{name}", length, AIMING)

    def recoil(name: str, length: int, kick: float) -> Clip:
        made = clip(name, length).key(2)
        hands = {"right": (42 + kick, 0.27, 1.34), "left": (16, 0.53, 1.3 + kick * 0.006)}
        return made.key(5, slowing, **hands, weapon=(0, kick, 0), lean=6 - kick * 0.6, cape=kick).recover()

    def reload(name: str, length: int) -> Clip:
        made = clip(name, length).key(10, right=(35, 0.34, 1.1), weapon=(-35, 45, 0), twist=10, nod=18)
        for frame in range(18, length - 24, 20):
            made.key(frame, left=(-40, 0.26, 1)).key(frame + 10, left=(8, 0.46, 1.32))
        return made.recover()

    def draw(name: str) -> Clip:
        slung = {"right": (110, 0.3, 1.65), "weapon": (0, 200, 0), "left": (-50, 0.4, 1), "twist": 20}
        return clip(name, 30).key(14, **slung).recover()

    trap = clip("trap", 44).key(
        16, **KNEELING | {"left": (-10, 0.7, 0.75), "weapon": (20, 50, 0), "lean": 45}
    )
    return locomotion(
        AIMING, {"right": (45, 0.32, 1.1), "weapon": (-35, 22, 0), "left": (-12, 0.45, 1.2)}
    ) + [
        recoil("shot", 18, 7),
        recoil("blast", 46, 24),
        reload("reload", 90),
        reload("reload-shells", 70),
        draw("draw-scattergun"),
        draw("draw-rifle"),
        trap.recover(28),
        *hero_clips(AIMING),
    ]
