"""Makes the files in this folder: `blender --background --factory-startup --python make.py`.

Both models are lopsided, so that a mirrored or turned import shows. Blender's (x, y, z) is the level's (x, z, y).
"""

import math
from pathlib import Path

import bpy

HERE = Path(__file__).resolve().parent
Point = tuple[float, float, float]
BOX_FACES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]


def add(name: str, data: bpy.types.Mesh | None, at: Point = (0, 0, 0)) -> bpy.types.Object:
    made = bpy.data.objects.new(name, data)
    made.location = at
    bpy.context.scene.collection.objects.link(made)
    return made


def solid(name: str, points: list[Point], faces: list[tuple[int, ...]]) -> bpy.types.Object:
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(points, [], faces)
    return add(name, mesh)


def box(name: str, low: Point, high: Point) -> bpy.types.Object:
    xs, ys, zs = zip(low, high)
    return solid(name, [(x, y, z) for x in xs for y in ys for z in zs], BOX_FACES)


def hall() -> None:
    """A yard with a doorway, and a balcony that stairs and a ramp lead to."""
    box("ground", (0, 0, -0.5), (20, 14, 0))
    box("wall.south", (5, 0, 0), (5.4, 3, 3))
    box("wall.north", (5, 4, 0), (5.4, 14, 3))
    box("door", (5.1, 3, 0), (5.3, 4, 3))
    box("balcony", (8, 10, 2.8), (20, 14, 3))
    box("beam", (0, 8, 1.5), (5, 8.4, 1.8))
    for step in range(15):
        box(f"stair.{step:02}", (8, 5.5 + step * 0.3, 0), (10, 5.8 + step * 0.3, (step + 1) * 0.2))
    wedge = [(18, 4, 0), (20, 4, 0), (20, 10, 0), (18, 10, 0), (20, 10, 3), (18, 10, 3)]
    solid("ramp", wedge, [(0, 1, 4, 5), (3, 2, 1, 0), (2, 3, 5, 4), (1, 2, 4), (0, 5, 3)])
    tower = box("tower", (-1.5, -1.5, 0), (1.5, 1.5, 6))
    tower.location, tower.rotation_euler, tower.scale = (13, 3, 0), (0, 0, math.radians(30)), (-1, 1, 1)

    add("start", None, (2, 2, 0))
    add("torch", None, (4.9, 6, 2.2))
    lookout = add("lookout", None, (4, 2, 0))
    lookout.rotation_euler = (0, 0, math.radians(-90))
    lookout.parent = add("upstairs", None, (10, 10, 3))


def navmesh() -> None:
    """An L of floor, whose longer arm climbs."""
    points = [(0, 0, 0), (3, 0, 0), (3, 2, 0), (0, 2, 0), (9, 0, 1), (9, 2, 1), (3, 5, 0), (0, 5, 0)]
    solid("navmesh", points, [(0, 1, 2, 3), (1, 4, 5, 2), (3, 2, 6, 7)])


def export(name: str) -> None:
    plain = {"export_materials": False, "export_uv": False, "export_normals": False}
    bpy.ops.wm.obj_export(filepath=str(HERE / f"{name}.obj"), **plain)
    bpy.ops.wm.obj_export(filepath=str(HERE / f"{name}-z-up.obj"), forward_axis="Y", up_axis="Z", **plain)
    bpy.ops.export_scene.gltf(filepath=str(HERE / f"{name}.glb"), export_normals=False, export_texcoords=False)


for build in (hall, navmesh):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    build()
    export(build.__name__)
