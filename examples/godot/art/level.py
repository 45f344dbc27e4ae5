"""A level, written once and exported two ways, so that the two cannot disagree.

- `pack/levels/NAME.glb` is the floor and the obstacles as plain solids, with an empty for each
  marker. The pack bakes its navmesh from this, and Godot makes its collision shapes from it.
- `levels/NAME-scenery.glb` is what is seen.

Gates, lifts and patrols are rules, which `pack/levels/NAME.kdl` adds.

Blender's (x, y, z) is Aggro's (x, z, y), so a point on the floor has the same two numbers in both.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from pathlib import Path

import bpy
from mathutils import Matrix, Vector
from mathutils.geometry import tessellate_polygon

from shapes import Mesh, Paint, Point, add_object, export, new_scene, place

PLAIN = Paint(0x808080, mottle=0)


def ring(radius: float, count: int, offset: float = 0.5, centre: Point = (0, 0)) -> list[Point]:
    """Points anticlockwise round a circle, from `offset` steps past +x."""
    angles = ((i + offset) * math.tau / count for i in range(count))
    return [
        (round(centre[0] + radius * math.cos(a), 2), round(centre[1] + radius * math.sin(a), 2))
        for a in angles
    ]


def edges(outline: Sequence[Point]) -> list[tuple[Matrix, float]]:
    """For each edge of an anticlockwise outline: a frame at its middle whose +y points in, and its length."""
    found = []
    for a, b in zip(outline, [*outline[1:], outline[0]]):
        run = Vector(b) - Vector(a)
        found.append(
            (place((*(Vector(a) + run / 2), 0), yaw=-math.degrees(math.atan2(run.y, run.x))), run.length)
        )
    return found


def pave(mesh: Mesh, outline: Sequence[Point], holes: Sequence[Sequence[Point]], paint: Paint) -> None:
    """Covers an outline at height zero, but for its holes."""
    loops = [[Vector((x, y, 0)) for x, y in loop] for loop in (outline, *holes)]
    points = [point for loop in loops for point in loop]
    for corners in tessellate_polygon(loops):
        a, b, c = (points[corner] for corner in corners)
        mesh.face([a, b, c] if (b - a).cross(c - a).z > 0 else [c, b, a], paint)


class Level:
    def __init__(self, name: str) -> None:
        self.name = name
        #: Scenery that is one of a kind. Use `prop` for what repeats.
        self.scenery = Mesh("scenery")
        self._solid = Mesh("solid-colonly")
        self._kerbs: Mesh | None = None
        self._markers: list[tuple[str, Matrix]] = []
        self._props: list[tuple[str, Callable[[Mesh], None] | None, Matrix]] = []

    def floor(self, outline: Sequence[Point], walls: float, holes: Sequence[Sequence[Point]] = ()) -> None:
        """A level floor inside an anticlockwise outline, with a wall all round.

        Each hole has a kerb over it, which keeps a player from walking in, and which the bake skips.
        """
        pave(self._solid, outline, holes, PLAIN)
        for frame, length in edges(outline):
            with self._solid.within(frame):
                self._solid.box((0, -0.25, walls / 2), (length, 0.5, walls), PLAIN)
        for hole in holes:
            self._kerbs = self._kerbs or Mesh("kerb-colonly")
            self._kerbs.skin([[(x, y, z) for x, y in hole] for z in (0, 0.45)], PLAIN)

    def obstacle(self, outline: Sequence[Point], height: float) -> None:
        """A solid block. One with a wide top is a ledge."""
        self._solid.skin([[(x, y, z) for x, y in outline] for z in (0, height)], PLAIN)

    def lift(self, name: str, at: Point, draw: Callable[[Mesh], None]) -> None:
        """The model of the pack's platform `name`. The game finds it by the name `lift-NAME`."""
        self.prop(draw, place((*at, 0)), f"lift-{name}")

    def gate(self, name: str, a: Point, b: Point, draw: Callable[[Mesh], None]) -> None:
        """The model of the pack's gate `name`. The game finds it by the name `gate-NAME`."""
        self.prop(draw, edges([a, b])[0][0], f"gate-{name}")

    def marker(self, name: str, at: Point, facing: float = 0, height: float = 0) -> None:
        """An empty, which faces Blender's +y until it is turned."""
        self._markers.append((name, place((*at, height), yaw=facing)))

    def prop(self, draw: Callable[[Mesh], None], frame: Matrix, name: str | None = None) -> None:
        """A piece of scenery. All that are drawn by one function share a mesh."""
        self._props.append((name or draw.__name__, draw, frame))

    def anchor(self, name: str, frame: Matrix) -> None:
        """An empty in the scenery, where the game puts an effect such as a fire."""
        self._props.append((name, None, frame))

    def write(self, game: Path) -> None:
        new_scene()
        self._solid.build()
        if self._kerbs:
            self._kerbs.build()
        for name, frame in self._markers:
            add_object(name, None, frame)
        export(str(game / f"pack/levels/{self.name}.glb"))

        new_scene()
        self.scenery.build()
        shared: dict[Callable[[Mesh], None], bpy.types.Mesh] = {}
        for name, draw, frame in self._props:
            if draw and draw not in shared:
                mesh = Mesh(draw.__name__)
                draw(mesh)
                made = mesh.build()
                shared[draw] = made.data
                bpy.data.objects.remove(made)
            add_object(name, shared.get(draw), frame)
        export(str(game / f"levels/{self.name}-scenery.glb"))
