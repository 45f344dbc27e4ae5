"""Armatures and clips for a creature of any shape.

A creature is drawn facing +y, and turned round on export, since a glTF model faces +z. A clip is a
list of keys over named controls. The creature's solver turns the controls into a `Posture`, which
is baked to its bones at 60 frames a second. Root motion is on the bone `root`.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import bpy
from mathutils import Matrix, Vector

from shapes import Mesh, Point, add_object, turn

Controls = dict[str, "float | Point"]
Ease = Callable[[float], float]

#: A key is left out if interpolation is this near it, in metres or in a quaternion's components.
TOLERANCE = 0.002


def linear(t: float) -> float:
    return t


def smooth(t: float) -> float:
    return t * t * (3 - 2 * t)


def speeding(t: float) -> float:
    return t * t


def slowing(t: float) -> float:
    return 1 - (1 - t) ** 2


@dataclass(frozen=True)
class Bone:
    name: str
    parent: str | None
    head: Point
    tail: Point


class Posture:
    """How each bone is moved from rest, in the creature's own space. Pose parents first."""

    def __init__(self, bones: Sequence[Bone]) -> None:
        self._bones = {bone.name: bone for bone in bones}
        self._moves = {"root": Matrix.Identity(4)}

    def move(self, name: str) -> Matrix:
        """A bone that was not posed follows its parent."""
        return self._moves[name] if name in self._moves else self.move(self._bones[name].parent)

    def head(self, name: str) -> Vector:
        return self.move(name) @ Vector(self._bones[name].head)

    def aim(self, name: str, rotation: Matrix, shift: Point = (0, 0, 0)) -> None:
        """Rotates a bone from rest, however its parent is turned."""
        head = Vector(self._bones[name].head)
        to = self.move(self._bones[name].parent) @ head + Vector(shift)
        self._moves[name] = Matrix.Translation(to) @ rotation @ Matrix.Translation(-head)

    def bend(self, name: str, rotation: Matrix) -> None:
        """Rotates a bone on top of its parent's rotation."""
        self.aim(name, self.move(self._bones[name].parent).to_3x3().to_4x4() @ rotation)

    def reach(self, upper: str, lower: str, target: Vector, pole: Vector, front: int) -> None:
        """Bends a limb that hangs straight down at rest, so that it ends as near `target` as it can.

        The joint points toward `pole`. `front` is 1 if that is the limb's front, as for a knee, or -1.
        """
        a, b = ((Vector(self._bones[n].tail) - Vector(self._bones[n].head)).length for n in (upper, lower))
        line = target - self.head(upper)
        span = min(max(line.length, abs(a - b) + 0.05), a + b - 0.002)
        along = line.normalized()
        out = (pole - pole.project(along)).normalized()
        run = (a * a - b * b + span * span) / (2 * span)
        joint = along * run + out * math.sqrt(max(a * a - run * run, 0))
        hinge = along.cross(out) * front
        for name, direction in ((upper, joint), (lower, along * span - joint)):
            up = -direction.normalized()
            self.aim(name, Matrix((hinge, up.cross(hinge), up)).transposed().to_4x4())

    def carry(self, frame: Matrix) -> None:
        """Moves the whole body but its root, as in a roll or a fall."""
        self._moves = {n: move if n == "root" else frame @ move for n, move in self._moves.items()}


@dataclass
class Clip:
    """A motion of `length` frames, which starts from the controls `start`."""

    name: str
    length: int
    start: Controls
    _keys: list[tuple[int, Ease, Controls]] = field(default_factory=list)
    #: Runs of frames, each with the metres forward and up and the degrees to the right that the root goes.
    moves: list[tuple[int, int, Vector]] = field(default_factory=list)

    def key(self, frame: int, ease: Ease = smooth, **changes: float | Point) -> Clip:
        """Eases to these controls by `frame`. The others stay as they were."""
        before = self._keys[-1][2] if self._keys else self.start
        if unknown := changes.keys() - before.keys():
            raise ValueError(f"{self.name}: there is no control called {min(unknown)}")
        if frame > self.length or (self._keys and frame <= self._keys[-1][0]):
            raise ValueError(f"{self.name}: the key at frame {frame} is out of order")
        self._keys.append((frame, ease, before | changes))
        return self

    def recover(self, hold: int | None = None) -> Clip:
        """Keeps the last pose until `hold`, and is back at the first by the end."""
        return (self.key(hold) if hold else self).key(self.length, **self.start)

    def travel(self, first: int, last: int, forward: float = 0, up: float = 0, spin: float = 0) -> Clip:
        """Root motion in metres and degrees, spread evenly over these frames."""
        self.moves.append((first, last, Vector((forward, up, spin))))
        return self

    def controls(self, frame: int) -> Controls:
        since, before = 0, self.start
        for at, ease, after in self._keys:
            if frame <= at:
                share = ease((frame - since) / (at - since)) if at > since else 1
                return {name: _mix(before[name], after[name], share) for name in after}
            since, before = at, after
        return before

    def root(self, frame: int, scale: float) -> Matrix:
        """Where root motion has carried a creature that is exported at `scale`."""
        done = (move * min(max((frame - first + 1) / (last - first + 1), 0), 1) for first, last, move in self.moves)
        forward, up, spin = sum(done, Vector())
        return Matrix.Translation((0, forward / scale, up / scale)) @ turn(yaw=spin)


def cycle(name: str, length: int, start: Controls, changes: Callable[[float], Controls]) -> Clip:
    """A loop, from the changes to `start` at each phase from 0 to 2π.

    Godot loops a clip whose name ends in `-loop`, and drops that ending.
    """
    clip = Clip(f"{name}-loop", length, start)
    for frame in range(length + 1):
        clip.key(frame, linear, **changes(frame / length * math.tau))
    return clip


def build_creature(
    meshes: Sequence[Mesh],
    bones: Sequence[Bone],
    solve: Callable[[Controls], Posture],
    clips: Sequence[Clip],
    scale: float,
) -> None:
    """Adds the armature, its skinned meshes and its clips to the scene. `scale` is baked in."""
    frame = turn(yaw=180) @ Matrix.Scale(scale, 4)
    armature = add_object("rig", bpy.data.armatures.new("rig"))
    bpy.context.view_layer.objects.active = armature
    bpy.ops.object.mode_set(mode="EDIT")
    for bone in bones:
        made = armature.data.edit_bones.new(bone.name)
        made.head, made.tail = frame @ Vector(bone.head), frame @ Vector(bone.tail)
        made.parent = armature.data.edit_bones[bone.parent] if bone.parent else None
    bpy.ops.object.mode_set(mode="OBJECT")
    for mesh in meshes:
        skin = mesh.build(frame)
        skin.parent = armature
        skin.modifiers.new("rig", "ARMATURE").object = armature

    armature.animation_data_create()
    for clip in clips:
        postures = [solve(clip.controls(at)) for at in range(clip.length + 1)]
        action = bpy.data.actions.new(clip.name)
        action.id_root = "OBJECT"
        for bone in bones:
            rest = armature.data.bones[bone.name].matrix_local
            if bone.parent:
                moves = [p.move(bone.parent).inverted() @ p.move(bone.name) for p in postures]
            else:
                moves = [clip.root(at, scale) for at in range(clip.length + 1)]
            _bake(action, bone.name, [rest.inverted() @ frame @ m @ frame.inverted() @ rest for m in moves])
        track = armature.animation_data.nla_tracks.new()
        track.name = clip.name
        track.strips.new(clip.name, 0, action)


def _mix(a: float | Point, b: float | Point, share: float) -> float | Point:
    if isinstance(a, (int, float)):
        return a + (b - a) * share
    return tuple(x + (y - x) * share for x, y in zip(a, b, strict=True))


def _bake(action: bpy.types.Action, bone: str, poses: Sequence[Matrix]) -> None:
    rotations = [pose.to_quaternion() for pose in poses]
    for before, after in pairwise(rotations):
        if before.dot(after) < 0:
            after.negate()
    channels = {"rotation_quaternion": rotations, "location": [pose.to_translation() for pose in poses]}
    for channel, samples in channels.items():
        values = [Vector(sample) for sample in samples]
        at_rest = Vector((0, 0, 0) if channel == "location" else (1, 0, 0, 0))
        # The root is always keyed, so that every clip has its full length and a root motion track.
        if all((value - at_rest).length < 1e-4 for value in values) and (bone, channel) != (
            "root",
            "location",
        ):
            continue
        frames = _needed(values, 0, len(values) - 1) + [len(values) - 1]
        for axis in range(len(at_rest)):
            curve = action.fcurves.new(f'pose.bones["{bone}"].{channel}', index=axis, action_group=bone)
            for at in frames:
                curve.keyframe_points.insert(at, values[at][axis], options={"FAST"}).interpolation = "LINEAR"


def _needed(values: Sequence[Vector], first: int, last: int) -> list[int]:
    """The frames from `first` to before `last` that need a key, by Douglas and Peucker's method."""
    errors = (
        ((values[first].lerp(values[last], (at - first) / (last - first)) - values[at]).length, at)
        for at in range(first + 1, last)
    )
    error, worst = max(errors, default=(0, first))
    return [first] if error < TOLERANCE else _needed(values, first, worst) + _needed(values, worst, last)
