extends Node3D
## What the spawner draws for a kind that has no scene: a plain shape of its true size.

const ME: Color = Color(0.25, 0.55, 1.0)
const FRIEND: Color = Color(0.3, 0.8, 0.5)
const FOE: Color = Color(0.85, 0.3, 0.25)
const FLASH_SECONDS: float = 0.2

var _figure: AggroFigure
var _colour: Color
var _flash: float = 0.0
var _material: StandardMaterial3D = StandardMaterial3D.new()
var _shapes: Node3D = Node3D.new()


func _init(subject: RefCounted) -> void:
	name = subject.get(&"kind")
	add_child(_shapes)
	_figure = subject as AggroFigure
	var radius: float = subject.get(&"radius")
	if _figure:
		_colour = ME if _figure.is_me else FOE if _figure.hostile else FRIEND
		_figure.health_changed.connect(_on_health_changed)
		_add_cylinder(radius, _figure.height)
		var nose: BoxMesh = BoxMesh.new()
		nose.size = Vector3(radius, radius / 2.0, radius)
		_add(nose, Vector3(0.0, _figure.height * 0.75, -radius))
	elif subject is AggroZone:
		_colour = Color(FOE if subject.get(&"hostile") else FRIEND, 0.4)
		_material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
		_add_cylinder(radius, 0.05)
	else:
		_colour = Color.GOLD
		var ball: SphereMesh = SphereMesh.new()
		ball.radius = maxf(radius, 0.1)
		ball.height = ball.radius * 2.0
		_add(ball, Vector3.ZERO)
	_material.albedo_color = _colour


func _process(delta: float) -> void:
	if not _figure:
		return
	_flash = move_toward(_flash, 0.0, delta / FLASH_SECONDS)
	var colour: Color = _colour.lerp(Color.GOLD, 0.6) if _figure.motion else _colour
	_material.albedo_color = colour.lerp(Color.WHITE, _flash)
	_shapes.scale.y = 1.0 if _figure.health > 0 else 0.1


func _on_health_changed(health: int, previous: int) -> void:
	if health < previous:
		_flash = 1.0


func _add_cylinder(radius: float, height: float) -> void:
	var cylinder: CylinderMesh = CylinderMesh.new()
	cylinder.top_radius = radius
	cylinder.bottom_radius = radius
	cylinder.height = height
	_add(cylinder, Vector3.UP * height / 2.0)


func _add(mesh: Mesh, at: Vector3) -> void:
	var shape: MeshInstance3D = MeshInstance3D.new()
	shape.mesh = mesh
	shape.material_override = _material
	shape.position = at
	_shapes.add_child(shape)
