"""Writes where a creature's parts are in each clip as pack lines, so that what is seen is what is hit."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from mathutils import Vector

from rig import Clip, Controls, Posture
from shapes import Point

#: How far a part may be from where it is drawn, as a share of its radius.
TOLERANCE = 0.5


@dataclass(frozen=True)
class Part:
    """A sphere if it has one end, and a capsule if two. An end is a bone, and a point that follows it."""

    name: str
    radius: float
    ends: Sequence[tuple[str, Point]]

    def place(self, posture: Posture) -> Vector:
        """The ends' coordinates in a row, in Aggro's axes."""
        return Vector([axis for bone, at in self.ends for axis in (posture.move(bone) @ Vector(at)).xzy])

    def line(self, place: Vector) -> str:
        start, end = (" ".join(f"{round(axis, 1) + 0:g}" for axis in at) for at in (place[:3], place[3:]))
        shape = f'capsule from="{start}" to="{end}"' if end else f'sphere at="{start}"'
        return f"{shape} radius={self.radius}"


def write_parts(
    name: str,
    parts: Sequence[Part],
    solve: Callable[[Controls], Posture],
    stance: Controls,
    clips: Sequence[Clip],
) -> None:
    """Writes the enemy `NAME-model` and a motion `CLIP-clip` for each clip, which the rules extend."""
    rests = [part.place(solve(stance)) for part in parts]
    lines = [
        f"// Written by art/build from art/cast/{name}.py, which is the file to edit.",
        f"enemy {name}-model {{",
    ]
    lines += [f"    part {part.name} {{ {part.line(rest)} }}" for part, rest in zip(parts, rests)] + ["}"]
    for clip in clips:
        postures = [solve(clip.controls(frame)) for frame in range(clip.length)]
        lines += ["", f"motion {clip.name}-clip {clip.length} {{"]
        lines += [f"    travel {first} {end} forward={metres}" for first, end, metres in clip.travels]
        for part, rest in zip(parts, rests):
            places = [part.place(posture) for posture in postures]
            for first, last, place in _holds(places, rest, part.radius * TOLERANCE):
                lines.append(f"    pose {part.name} {first} {last} {{ {part.line(place)} }}")
        lines.append("}")
    path = Path(__file__).resolve().parent.parent / f"pack/models/{name}.kdl"
    path.write_text("\n".join(lines) + "\n")


def _holds(places: Sequence[Vector], rest: Vector, tolerance: float) -> Iterator[tuple[int, int, Vector]]:
    """The runs of frames in which one place other than `rest` will do, each with that place.

    A compiled pack stores one shape for a held pose, and one for every frame between keyframes.
    """

    def fits(run: Sequence[Vector], place: Vector) -> bool:
        offsets = (each - place for each in run)
        return all(math.hypot(*it[:3]) <= tolerance >= math.hypot(*it[3:]) for it in offsets)

    def middle(run: Sequence[Vector]) -> Vector:
        return Vector([(min(axis) + max(axis)) / 2 for axis in zip(*run)])

    first = 0
    for end in range(1, len(places) + 1):
        longer = places[first : end + 1]
        # A pose lasts at least two frames.
        can_end = first + 2 <= end <= len(places) - 2
        if end == len(places) or (can_end and not fits(longer, middle(longer))):
            if not fits(places[first:end], rest):
                yield first, end - 1, middle(places[first:end])
            first = end
