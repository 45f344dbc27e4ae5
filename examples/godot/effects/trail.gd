class_name Trail
extends MeshInstance3D
## The ribbon that a blade leaves behind it. This node stands at the origin of the world.

const SECONDS: float = 0.2
## Each frame's sweep is drawn in this many slices, so that a fast swing stays round.
const SLICES: int = 5

var colour: Color = Color.WHITE

var _edges: Array[Edge] = []
var _ribbon: ImmediateMesh = ImmediateMesh.new()


func _ready() -> void:
	mesh = _ribbon


## Adds where the blade is now, joined to where it was if [param is_joined].
func extend(hilt: Vector3, tip: Vector3, is_joined: bool) -> void:
	if not is_joined or _edges.is_empty():
		_edges = [Edge.new(hilt, tip - hilt, 0.0)]
		return
	var last: Edge = _edges.back()
	for slice: int in range(1, SLICES + 1):
		var share: float = float(slice) / SLICES
		var blade: Vector3 = last.blade.slerp(tip - hilt, share)
		_edges.append(Edge.new(last.hilt.lerp(hilt, share), blade, last.age * (1.0 - share)))


func advance(delta: float) -> void:
	if _edges.is_empty():
		return
	_edges = _edges.filter(func(edge: Edge) -> bool: return edge.age < SECONDS)
	_ribbon.clear_surfaces()
	if _edges.size() > 1:
		_ribbon.surface_begin(Mesh.PRIMITIVE_TRIANGLE_STRIP)
		for index: int in _edges.size():
			var edge: Edge = _edges[index]
			var strength: float = (1.0 - edge.age / SECONDS) * minf(index / 8.0, 1.0)
			_ribbon.surface_set_color(Color(colour, 0.0))
			_ribbon.surface_add_vertex(edge.hilt + edge.blade * 0.2)
			_ribbon.surface_set_color(Color(colour, strength))
			_ribbon.surface_add_vertex(edge.hilt + edge.blade * 1.1)
		_ribbon.surface_end()
	for edge: Edge in _edges:
		edge.age += delta


class Edge:
	var hilt: Vector3
	var blade: Vector3
	var age: float

	func _init(from: Vector3, along: Vector3, seconds: float) -> void:
		hilt = from
		blade = along
		age = seconds
