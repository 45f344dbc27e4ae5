"""Makes the smith and the forge of docs/boss.md, and the models that the compiler's tests read.

    blender --background --factory-startup --python examples/smithy/export.py

The smith faces -y, which is the front in Blender and becomes +z in glTF.
"""

import math
from pathlib import Path

import bpy
from mathutils import Euler, Matrix, Vector

Point = tuple[float, float, float]
#: For each bone, its turn in degrees about the armature's axes. `move` and `turn` carry the body.
Pose = dict[str, Point]

HERE = Path(__file__).resolve().parent
FIXTURES = HERE.parent.parent / "pack/tests/authoring/fixtures/models"

#: Name, parent, head, tail, and the half width of the box round it.
BONES: list[tuple[str, str, Point, Point, float]] = [
    ("root", "", (0, 0, 0), (0, 0.4, 0), 0),
    ("hips", "root", (0, 0, 1.1), (0, 0, 1.4), 0.35),
    ("chest", "hips", (0, 0, 1.4), (0, 0, 2.1), 0.45),
    ("head", "chest", (0, 0, 2.1), (0, 0, 2.6), 0.25),
    ("arm.r", "chest", (-0.6, 0, 2), (-0.6, 0, 1.3), 0.15),
    ("hand.r", "arm.r", (-0.6, 0, 1.3), (-0.6, 0, 1), 0.15),
    ("hammer", "hand.r", (-0.6, 0, 1.1), (-0.6, -1.3, 1.1), 0.06),
    ("arm.l", "chest", (0.6, 0, 2), (0.6, 0, 1.3), 0.15),
    ("hand.l", "arm.l", (0.6, 0, 1.3), (0.6, 0, 1), 0.15),
    ("leg.r", "hips", (-0.22, 0, 1.1), (-0.22, 0, 0), 0.17),
    ("leg.l", "hips", (0.22, 0, 1.1), (0.22, 0, 0), 0.17),
]

RAISED: Pose = {"arm.r": (-160, 0, 0), "hand.r": (30, 0, 0), "chest": (-10, 0, -20)}
STRUCK: Pose = {"arm.r": (-60, 0, 10), "hand.r": (60, 0, 0), "chest": (20, 0, 10)}
STEPPED: Pose = {"move": (0, -1, 0)}
TURNED: Pose = {"move": (-1, -1, 0), "turn": (0, 0, -90)}

#: Each clip's poses, by their time in seconds. The times fall on a frame at 24, 30 and 60 a second.
CLIPS: dict[str, dict[float, Pose]] = {
    "Idle": {0: {}, 1: {"chest": (3, 0, 0)}, 2: {}},
    "Hammer": {0: {}, 4 / 6: RAISED, 5 / 6: STRUCK | STEPPED, 7 / 6: STRUCK | STEPPED, 11 / 6: STEPPED},
    "Pound": {0: {}, 5 / 6: RAISED, 1: STRUCK | {"chest": (50, 0, 10)}, 13 / 6: {}},
    "Throw": {0: {}, 3 / 6: {"arm.l": (-200, 0, 0)}, 5 / 6: {"arm.l": (-70, 0, 0)}, 1.5: {}},
    "Turn": {0: {}, 3 / 6: STEPPED | {"turn": (0, 0, -45)}, 1: TURNED},
    "Stagger": {0: {}, 2 / 6: {"chest": (-30, 0, 0)}, 1.5: {}},
    "Roar": {0: {}, 0.5: {"arm.r": (0, 120, 0), "arm.l": (0, -120, 0), "head": (-30, 0, 0)}, 1.5: {}},
    "Death": {0: {}, 1: {"hips": (-90, 0, 0), "drop": (0, 0.8, -0.7)}},
}


def new_scene(rate: int) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.render.fps = rate


def add(name: str, data: bpy.types.ID | None) -> bpy.types.Object:
    made = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(made)
    return made


def solids(name: str, boxes: list[list[Vector]]) -> bpy.types.Object:
    """A mesh of boxes, each given by its corners in order of x, then y, then z."""
    sides = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
    faces = [[8 * index + corner for corner in side] for index in range(len(boxes)) for side in sides]
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata([corner for box in boxes for corner in box], [], faces)
    return add(name, mesh)


def box(low: Point, high: Point) -> list[Vector]:
    return [Vector((x, y, z)) for x in (low[0], high[0]) for y in (low[1], high[1]) for z in (low[2], high[2])]


def around(head: Point, tail: Point, half: float) -> list[Vector]:
    ends = [(min(a, b), max(a, b)) if a != b else (a - half, a + half) for a, b in zip(head, tail)]
    return box(*zip(*ends))


def smith(has_root: bool, space: Matrix) -> bpy.types.Object:
    """The armature, whose object has the transform `space`, and the body on it."""
    bones = [bone for bone in BONES if has_root or bone[0] != "root"]
    rig = add("Armature", bpy.data.armatures.new("Armature"))
    rig.matrix_world = space
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    for name, parent, head, tail, _ in bones:
        bone = rig.data.edit_bones.new(name)
        bone.head, bone.tail = space.inverted() @ Vector(head), space.inverted() @ Vector(tail)
        bone.parent = rig.data.edit_bones.get(parent)
    bpy.ops.object.mode_set(mode="OBJECT")
    pieces = [(name, around(head, tail, half)) for name, _, head, tail, half in bones if half]
    pieces.append(("hammer", box((-0.8, -1.45, 0.8), (-0.4, -1.1, 1.4))))
    body = solids("Smith", [[space.inverted() @ at for at in corners] for _, corners in pieces])
    for index, (name, _) in enumerate(pieces):
        group = body.vertex_groups.get(name) or body.vertex_groups.new(name=name)
        group.add(range(8 * index, 8 * index + 8), 1, "REPLACE")
    body.parent = rig
    body.modifiers.new("Armature", "ARMATURE").object = rig
    return rig


def animate(rig: bpy.types.Object, names: list[str], interpolation: str) -> None:
    rig.animation_data_create()
    for name in names:
        action = rig.animation_data.action = bpy.data.actions.new(name)
        for seconds, pose in CLIPS[name].items():
            for bone in rig.pose.bones:
                key(rig, bone, pose, round(seconds * bpy.context.scene.render.fps))
        for curve in action.fcurves:
            for point in curve.keyframe_points:
                point.interpolation = interpolation
        rig.animation_data.action = None
        track = rig.animation_data.nla_tracks.new()
        track.name = name
        track.strips.new(name, 0, action)


def key(rig: bpy.types.Object, bone: bpy.types.PoseBone, pose: Pose, frame: int) -> None:
    def vector(name: str, applies: bool = True) -> Vector:
        return Vector(pose.get(name, (0, 0, 0))) * applies

    rest = (rig.matrix_world @ bone.bone.matrix_local).to_3x3()
    degrees = vector(bone.name) + vector("turn", not bone.parent)
    turn, own = Euler([math.radians(it) for it in degrees]).to_quaternion(), rest.to_quaternion()
    bone.rotation_quaternion = own.inverted() @ turn @ own
    bone.location = rest.inverted() @ (vector("move", not bone.parent) + vector("drop", bone.name == "hips"))
    for path in ("rotation_quaternion", "location"):
        bone.keyframe_insert(path, frame=frame)


def export(path: Path, **settings: object) -> None:
    form = "GLB" if path.suffix == ".glb" else "GLTF_SEPARATE"
    bpy.ops.export_scene.gltf(filepath=str(path), export_format=form, export_normals=False, **settings)


def hammer_path(rig: bpy.types.Object, file: str, name: str, every: int) -> list[str]:
    """Where Blender has the hammer's tail, in the body's starting space, every few frames of 60 a second."""
    scene, rows = bpy.context.scene, []
    rig.animation_data.use_nla, rig.animation_data.action = False, bpy.data.actions[name]
    for frame in range(0, round(max(CLIPS[name]) * 60) - 1, every):
        whole, part = divmod(frame * scene.render.fps, 60)
        scene.frame_set(whole, subframe=part / 60)
        x, y, z = rig.matrix_world @ rig.pose.bones["hammer"].tail
        rows.append(f"{file},{name},{frame},{-x:.4f},{z:.4f},{-y:.4f}")
    return rows


def forge() -> None:
    """A hall with an anvil, and a ramp up to a dais."""
    new_scene(24)
    ramp = box((-2, 6, 0), (2, 10, 1.5))
    ramp[1].z = ramp[5].z = 0
    solids("Floor", [box((-10, -10, -0.5), (10, 15, 0)), ramp, box((-10, 10, 0), (10, 15, 1.5))])
    solids("Anvil", [box((-6, -1, 0), (-4, 1, 1.2))])
    ends = [box((-10.5, y, 0), (10.5, y + 0.5, 6)) for y in (-10.5, 15)]
    solids("Walls", ends + [box((x, -10, 0), (x + 0.5, 15, 6)) for x in (-10.5, 10)])
    for name, at in (("door", (0, -8, 0)), ("dais", (0, 13, 1.5))):
        add(name, None).location = at
    export(HERE / "forge.glb")


def main() -> None:
    FIXTURES.mkdir(exist_ok=True)
    # As Mixamo's rigs come: in centimetres, lying on their back, and with no bone above the hips.
    mixamo = Matrix.Rotation(math.pi / 2, 4, "X") @ Matrix.Scale(0.01, 4)
    turned = Matrix.Rotation(1, 4, "Z") @ Matrix.Scale(2.5, 4)
    rows = ["file,clip,frame,x,y,z"]
    for path, rate, has_root, space, interpolation, every in (
        (HERE / "smith.glb", 60, True, Matrix(), "BEZIER", 1),
        (FIXTURES / "hips.glb", 30, False, mixamo, "BEZIER", 2),
        (FIXTURES / "cubic.gltf", 24, True, turned, "BEZIER", 10),
        (FIXTURES / "step.glb", 24, True, Matrix(), "CONSTANT", 3),
    ):
        new_scene(rate)
        rig = smith(has_root, space)
        animate(rig, list(CLIPS) if path.parent == HERE else ["Hammer", "Turn", "Death"], interpolation)
        export(path, export_force_sampling=rate != 24)
        rows += [row for name in ("Hammer", "Turn") for row in hammer_path(rig, path.name, name, every)]
    (FIXTURES / "hammer.csv").write_text("\n".join(rows) + "\n")
    forge()


main()
