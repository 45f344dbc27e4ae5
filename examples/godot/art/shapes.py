"""Low-poly meshes, built from a few solids and coloured face by face.

Everything is in Blender's axes and in metres: x is right, y is ahead and z is up.
"""

from __future__ import annotations

import math
import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise

import bpy
from mathutils import Matrix, Vector

Point = Sequence[float]


@dataclass(frozen=True)
class Paint:
    """An sRGB colour, and the name of the material by which the game picks a shader."""

    colour: int
    material: str = "matte"
    #: How much the brightness varies from face to face.
    mottle: float = 0.06

    def linear(self, brightness: float) -> tuple[float, ...]:
        channels = ((self.colour >> shift & 255) / 255 * brightness for shift in (16, 8, 0))
        return (*(min(channel, 1.0) ** 2.2 for channel in channels), 1.0)


def turn(pitch: float = 0, yaw: float = 0, roll: float = 0) -> Matrix:
    """A rotation in degrees, which tips +y up, turns it to the right, and rolls about it."""
    return (
        Matrix.Rotation(math.radians(-yaw), 4, "Z")
        @ Matrix.Rotation(math.radians(pitch), 4, "X")
        @ Matrix.Rotation(math.radians(roll), 4, "Y")
    )


def place(at: Point, pitch: float = 0, yaw: float = 0, roll: float = 0, scale: float = 1) -> Matrix:
    return Matrix.Translation(at) @ turn(pitch, yaw, roll) @ Matrix.Scale(scale, 4)


class Mesh:
    """Collects solids, each of which follows one bone if the mesh is skinned."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.dice = random.Random(name)
        self._points: list[Vector] = []
        self._bones: list[str | None] = []
        self._faces: list[tuple[list[int], Paint]] = []
        self._frame = Matrix.Identity(4)
        self._bone: str | None = None

    @contextmanager
    def within(self, frame: Matrix | None = None, bone: str | None = None) -> Iterator[None]:
        """Places the solids of a `with` block in `frame`, and binds them to `bone`."""
        outer = self._frame, self._bone
        self._frame, self._bone = self._frame @ (frame or Matrix.Identity(4)), bone or self._bone
        yield
        self._frame, self._bone = outer

    def face(self, points: Sequence[Point], paint: Paint) -> None:
        """One polygon, whose front sees its points run anticlockwise."""
        self._faces.append((self._add(points), paint))

    def sheet(self, corners: Sequence[tuple[Point, str]], paint: Paint) -> None:
        """A polygon with two sides, which stretches since each corner follows a bone of its own."""
        face = [index for point, bone in corners for index in self._add([point], bone)]
        self._faces += [(face, paint), (face[::-1], paint)]

    def skin(self, rings: Sequence[Sequence[Point]], paint: Paint) -> None:
        """A closed solid through rings of as many points, each anticlockwise seen from the next."""
        self._join([self._add(ring) for ring in rings], [paint] * len(rings[0]))

    def trunk(self, rings: Sequence[tuple[str, float, float, float]], paints: Sequence[Paint]) -> None:
        """A body that runs along +y and bends. A ring is (bone, y, z, radius).

        There is a paint for each side, from the underside round.
        """
        angles = [(i + 0.5) * math.tau / len(paints) for i in range(len(paints))]
        loops = [
            self._add([(-radius * math.sin(a), y, z - radius * math.cos(a)) for a in angles], bone)
            for bone, y, z, radius in rings
        ]
        self._join(loops, paints)

    def lathe(
        self, at: Point, rings: Sequence[Point], paint: Paint, sides: int = 6, rough: float = 0
    ) -> None:
        """An upright solid. A ring is (z, radius), (z, half width, half depth), or that and a y."""
        loops = []
        for z, wide, *rest in rings:
            deep, ahead = (*rest, 0)[:2] if rest else (wide, 0)
            angles = [(i + 0.5) * math.tau / sides - math.pi / 2 for i in range(sides)]
            loops.append([
                Vector(at)
                + Vector((wide * math.cos(a), ahead + deep * math.sin(a), z))
                + Vector([self.dice.uniform(-rough, rough) for _ in range(3)])
                for a in angles
            ])  # fmt: skip
        self.skin(loops, paint)

    def rod(self, path: Sequence[Point], radii: Sequence[float], paint: Paint, sides: int = 5) -> None:
        """A limb, a horn or a branch along a path, with a radius at each point."""
        points, loops = [Vector(point) for point in path], []
        across = (points[1] - points[0]).orthogonal()
        for i, (point, radius) in enumerate(zip(points, radii, strict=True)):
            along = (points[min(i + 1, len(points) - 1)] - points[max(i - 1, 0)]).normalized()
            across = (across - across.project(along)).normalized()
            spokes = (Matrix.Rotation(k * math.tau / sides, 3, along) @ across for k in range(sides))
            loops.append([point + spoke * max(radius, 0.002) for spoke in spokes])
        self.skin(loops, paint)

    def box(self, at: Point, size: Point, paint: Paint, taper: float = 1) -> None:
        """A box round `at`, whose top is `taper` times the size of its bottom."""
        x, y, z = (side / 2 for side in size)
        corners = ((-x, -y), (x, -y), (x, y), (-x, y))
        rings = [
            [Vector(at) + Vector((a * scale, b * scale, height)) for a, b in corners]
            for height, scale in ((-z, 1), (z, taper))
        ]
        self.skin(rings, paint)

    def plate(
        self, at: Point, outline: Sequence[Point], depth: float, paint: Paint, bevel: float = 1
    ) -> None:
        """An upright slab that faces +y, from (x, z) points that run clockwise."""
        rings = [
            [Vector(at) + Vector((x * scale, y, z * scale)) for x, z in outline]
            for y, scale in ((-depth / 2, 1), (depth / 2, bevel))
        ]
        self.skin(rings, paint)

    def blade(self, at: Point, stations: Sequence[Point], paint: Paint, thickness: float = 0.025) -> None:
        """A blade along +y with its edges up and down, from (y, half width) stations."""
        rings = []
        for y, wide in stations:
            thick = min(thickness, wide)
            section = ((0, wide), (thick, 0), (0, -wide), (-thick, 0))
            rings.append([Vector(at) + Vector((x, y, z)) for x, z in section])
        self.skin(rings, paint)

    def build(self, frame: Matrix | None = None) -> bpy.types.Object:
        """Adds the mesh to the scene, moved by `frame`."""
        frame = frame or Matrix.Identity(4)
        # Each face gets points of its own, since Blender 3.4 exports the colours of corners wrongly.
        corners = [point for face, _ in self._faces for point in face]
        numbers = iter(range(len(corners)))
        faces = [[next(numbers) for _ in face] for face, _ in self._faces]
        data = bpy.data.meshes.new(self.name)
        data.from_pydata([frame @ self._points[point] for point in corners], [], faces)
        names = sorted({paint.material for _, paint in self._faces})
        for name in names:
            data.materials.append(_material(name))
        colours = data.color_attributes.new("Color", "FLOAT_COLOR", "POINT")
        data.color_attributes.active_color = colours
        for polygon, (_, paint) in zip(data.polygons, self._faces):
            polygon.material_index = names.index(paint.material)
            colour = paint.linear(1 + self.dice.uniform(-paint.mottle, paint.mottle))
            for point in polygon.vertices:
                colours.data[point].color = colour
        made = add_object(self.name, data)
        for bone in sorted({bone for bone in self._bones if bone}):
            members = [i for i, point in enumerate(corners) if self._bones[point] == bone]
            made.vertex_groups.new(name=bone).add(members, 1.0, "REPLACE")
        return made

    def _join(self, loops: Sequence[list[int]], paints: Sequence[Paint]) -> None:
        for low, high in pairwise(loops):
            for i, paint in enumerate(paints):
                self._faces.append(([low[i - 1], low[i], high[i], high[i - 1]], paint))
        self._faces += [(loops[0][::-1], paints[0]), (loops[-1], paints[0])]

    def _add(self, points: Sequence[Point], bone: str | None = None) -> list[int]:
        first = len(self._points)
        self._points += [self._frame @ Vector(point) for point in points]
        self._bones += [bone or self._bone] * len(points)
        return list(range(first, len(self._points)))


def add_object(name: str, data: bpy.types.ID | None, frame: Matrix | None = None) -> bpy.types.Object:
    """Adds an object to the scene. With no data it is an empty."""
    made = bpy.data.objects.new(name, data)
    made.matrix_world = frame or Matrix.Identity(4)
    bpy.context.scene.collection.objects.link(made)
    return made


def new_scene() -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.render.fps = 60


def export(path: str) -> None:
    """Writes the scene as a .glb. Clips keep the keys that they were given."""
    bpy.ops.export_scene.gltf(
        filepath=path, export_format="GLB", export_texcoords=False, export_force_sampling=False
    )


def _material(name: str) -> bpy.types.Material:
    if name not in bpy.data.materials:
        material = bpy.data.materials.new(name)
        material.diffuse_color, material.use_backface_culling = (1, 1, 1, 1), True
    return bpy.data.materials[name]
