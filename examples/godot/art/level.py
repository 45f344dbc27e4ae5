"""A level, written once and exported three ways, so that the three cannot disagree.

- `pack/levels/NAME.kdl` is the navmesh, with its gates, lifts and markers.
- `pack/levels/NAME.glb` is the same floor and obstacles as plain solids, with an empty for each
  marker. Godot makes its collision shapes from these.
- `levels/NAME-scenery.glb` is what is seen.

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
        self._lines: list[str] = []
        self._markers: list[tuple[str, Matrix]] = []
        self._props: list[tuple[str, Callable[[Mesh], None] | None, Matrix]] = []

    def floor(self, outline: Sequence[Point], walls: float) -> None:
        """A level floor inside an anticlockwise outline, with a wall all round."""
        self._lines.append(f"floor {_points(outline)} walls={walls}")
        self._solid.face([(x, y, 0) for x, y in outline], PLAIN)
        for frame, length in edges(outline):
            with self._solid.within(frame):
                self._solid.box((0, -0.25, walls / 2), (length, 0.5, walls), PLAIN)

    def obstacle(self, outline: Sequence[Point], height: float) -> None:
        self._lines.append(f"obstacle {_points(outline)} height={height}")
        self._solid.skin([[(x, y, z) for x, y in outline] for z in (0, height)], PLAIN)

    def hole(self, outline: Sequence[Point]) -> None:
        """A chasm. Its solid is a kerb, which keeps a player from walking in."""
        self._lines.append(f"hole {_points(outline)}")
        self._solid.skin([[(x, y, z) for x, y in outline] for z in (0, 0.45)], PLAIN)

    def ledge(self, outline: Sequence[Point], height: float) -> None:
        """A raised floor, with rock beneath it."""
        corners = " ".join(f'"{x:g} {height:g} {y:g}"' for x, y in outline)
        self._lines.append(f"floor {corners} solid=yes")
        self._solid.skin([[(x, y, z) for x, y in outline] for z in (0, height)], PLAIN)

    def lift(self, name: str, at: Point, side: float, rise: float, draw: Callable[[Mesh], None]) -> None:
        """A square platform that rises from the floor. The game finds its model by the name `lift-NAME`."""
        stops = "; ".join(f"stop {at[0]:g} {height:g} {at[1]:g}" for height in (0, rise))
        self._lines.append(f'platform {name} width={side} length={side} speed=2 wait="2s" {{ {stops} }}')
        self.prop(draw, place((*at, 0)), f"lift-{name}")

    def gate(self, name: str, a: Point, b: Point, height: float, draw: Callable[[Mesh], None]) -> None:
        """A gate that starts closed. The game finds its model by the name `gate-NAME`."""
        self._lines.append(f"gate {name} from={_points([a])} to={_points([b])} height={height} closed=yes")
        self.prop(draw, edges([a, b])[0][0], f"gate-{name}")

    def marker(self, name: str, at: Point, facing: float = 0) -> None:
        self._lines.append(f"marker {name} {at[0]:g} {at[1]:g} facing={facing}")
        self._markers.append((name, place((*at, 0), yaw=facing)))

    def route(self, name: str, stops: Sequence[tuple[Point, float]], wait: str) -> None:
        """A patrol's loop. Each stop is a place, and the way to face while waiting there."""
        self._lines.append(f"route {name} loop=yes {{")
        self._lines += [f'    waypoint {x:g} {y:g} wait="{wait}" facing={facing}' for (x, y), facing in stops]
        self._lines.append("}")

    def prop(self, draw: Callable[[Mesh], None], frame: Matrix, name: str | None = None) -> None:
        """A piece of scenery. All that are drawn by one function share a mesh."""
        self._props.append((name or draw.__name__, draw, frame))

    def anchor(self, name: str, frame: Matrix) -> None:
        """An empty in the scenery, where the game puts an effect such as a fire."""
        self._props.append((name, None, frame))

    def write(self, game: Path) -> None:
        body = "".join(f"    {line}\n" for line in self._lines)
        header = f"// Written by art/build from art/places/{self.name}.py, which is the file to edit.\n"
        (game / f"pack/levels/{self.name}.kdl").write_text(
            f"{header}level {self.name} headroom=3.4 {{\n{body}}}\n"
        )

        new_scene()
        self._solid.build()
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


def _points(points: Sequence[Point]) -> str:
    return " ".join(f'"{x + 0:g} {y + 0:g}"' for x, y in points)
