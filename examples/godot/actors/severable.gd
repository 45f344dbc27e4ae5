extends Node
## Hides a mesh of its actor while a part is severed, and drops a copy on the floor as it is cut.

const LIES_SECONDS: float = 40.0

## The pack's name for the part.
@export var part: StringName
## The name of the mesh in the actor's model.
@export var mesh_name: String

var _has_seen_it: bool = false

@onready var _actor: Actor = get_parent()
@onready var _mesh: MeshInstance3D = _actor.find_child(mesh_name, true, false)


# The state is read and not the event, so that a player who joins late sees the stump too.
func _process(_delta: float) -> void:
	if not (_actor.figure and _actor.figure.present):
		return
	for each: AggroPart in _actor.client.get_parts(_actor.figure):
		if each.name == part:
			if each.severed and _has_seen_it:
				_drop()
			_has_seen_it = not each.severed
			_mesh.visible = not each.severed


func _drop() -> void:
	var bounds: AABB = _mesh.mesh.get_aabb()
	var copy: MeshInstance3D = MeshInstance3D.new()
	copy.mesh = _mesh.mesh
	copy.position = -bounds.get_center()
	var box: BoxShape3D = BoxShape3D.new()
	box.size = Vector3(0.7, 0.7, bounds.size.z)
	var piece: RigidBody3D = RigidBody3D.new()
	piece.collision_layer = 0
	piece.shape_owner_add_shape(piece.create_shape_owner(piece), box)
	piece.add_child(copy)
	Paint.apply(piece, Paint.ACTOR)
	piece.top_level = true
	piece.transform = _mesh.global_transform.translated_local(bounds.get_center())
	piece.linear_velocity = Vector3.UP * 6.0 + _actor.global_basis.z * 3.0
	piece.angular_velocity = Vector3(1.5, 4.0, 0.0)
	_actor.add_child(piece)
	piece.create_tween().tween_callback(piece.queue_free).set_delay(LIES_SECONDS)
