"""The companion: a slighter knight, with clips of its own."""

from __future__ import annotations

from dataclasses import replace

from cast import knight
from cast.hero import hero_clips
from humanoid import STANCE, locomotion, slash
from rig import Clip

BODY = replace(knight.BODY, scale=0.9)


def build() -> None:
    cut = slash(Clip("squire-cut", 64, STANCE), 12, 22, 26, 66, -66).recover(40)
    shared = [clip for clip in hero_clips(STANCE) if clip.name in ("hero-revive", "hero-death")]
    BODY.build(knight.model(), [*locomotion(STANCE), cut, *shared])
