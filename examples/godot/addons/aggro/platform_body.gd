class_name AggroPlatformBody
extends Node3D
## Follows one of the level's lifts or moving platforms, and lets an [AggroBody] stand on it.
##
## Its origin is the middle of the platform's top. Put the platform's model beneath it, with no
## collider: this node makes a box of the pack's size. That box moves with each tick and not with
## Godot's physics frames, so a rider is exactly where the server has them.

## The client to follow. It can be left empty if the scene tree has only one.
@export var client: AggroClient
## The pack's name for the platform.
@export var platform: StringName
## How far the box reaches below the platform's top, in metres.
@export_range(0.05, 2.0, 0.05, "or_greater") var thickness: float = 0.3
## The physics layers that the box is in.
@export_flags_3d_physics var collision_layer: int = 1

var _collider: StaticBody3D = StaticBody3D.new()
var _box: BoxShape3D = BoxShape3D.new()
var _has_warned: bool = false


func _init() -> void:
	physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
	_collider.top_level = true
	_collider.collision_layer = 0
	_collider.shape_owner_add_shape(_collider.create_shape_owner(_collider), _box)
	add_child(_collider, false, Node.INTERNAL_MODE_BACK)


func _ready() -> void:
	if not client:
		client = AggroClient.find(self)
	if client:
		client.preparing_tick.connect(_move_collider)
		client.updated.connect(_follow)


func _follow() -> void:
	var followed: AggroPlatform = client.get_platform(platform)
	if followed and is_inside_tree():
		global_position = followed.position
		_move_collider()
	elif not followed and client.live and client.me and not _has_warned:
		_has_warned = true
		push_error('Aggro: the level %s has no platform "%s".' % [client.level_name, platform])


func _move_collider() -> void:
	var followed: AggroPlatform = client.get_platform(platform)
	if not followed or not is_inside_tree():
		return
	var size: Vector3 = Vector3(followed.size.x, thickness, followed.size.y)
	if _box.size != size:
		_box.size = size
	_collider.collision_layer = collision_layer
	var middle: Vector3 = followed.tick_position + Vector3.DOWN * thickness / 2.0
	_collider.global_transform = Transform3D(Basis.IDENTITY, middle)
	_collider.force_update_transform()
