class_name FloorMark
extends MeshInstance3D
## A fan, a disc or a strip that is drawn on the floor, and can fill up.

const SHADER: Shader = preload("floor_mark.gdshader")
const ABOVE_FLOOR: Vector3 = Vector3(0.0, 0.04, 0.0)

var _material: ShaderMaterial = ShaderMaterial.new()


func _init() -> void:
	mesh = PlaneMesh.new()
	cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	_material.shader = SHADER
	material_override = _material


func shape_fan(centre: Vector3, radius: float, facing: float = 0.0, half_angle: float = PI) -> void:
	_shape(centre, facing, radius, minf(half_angle, PI) + 0.001, 0.0)


func shape_strip(from: Vector3, to: Vector3, radius: float) -> void:
	var run: Vector3 = to - from
	_shape(from + run / 2.0, atan2(-run.x, -run.z), radius, TAU, run.length() / 2.0)


func fill(share: float, colour: Color) -> void:
	_material.set_shader_parameter(&"filled", share)
	_material.set_shader_parameter(&"colour", colour)


func _shape(at: Vector3, facing: float, radius: float, half_angle: float, reach: float) -> void:
	position = at + ABOVE_FLOOR
	rotation.y = facing
	scale = Vector3(radius, 1.0, radius + reach)
	_material.set_shader_parameter(&"extent", Vector2(scale.x, scale.z))
	_material.set_shader_parameter(&"radius", radius)
	_material.set_shader_parameter(&"half_angle", half_angle)
	_material.set_shader_parameter(&"half_length", reach)
