class_name Level
extends Node3D
## A place to fight in, which is found by its name in the pack.
##
## A new one inherits level.tscn, and adds its two models as children called Solid and Scenery.

const FIRE: PackedScene = preload("res://effects/fire.tscn")
const GATE_RISE: float = 4.2

var _gates: Dictionary[StringName, Tween] = {}

@onready var _scenery: Node3D = $Scenery


func _ready() -> void:
	Paint.apply(_scenery, Paint.SCENERY)
	for anchor: Node in _scenery.find_children("fire*"):
		anchor.add_child(FIRE.instantiate())
	for gate: MeshInstance3D in _scenery.find_children("gate-*"):
		gate.create_convex_collision()
	for lift: MeshInstance3D in _scenery.find_children("lift-*"):
		var body: AggroPlatformBody = AggroPlatformBody.new()
		body.platform = lift.name.trim_prefix("lift-")
		body.thickness = lift.get_aabb().size.y
		add_child(body)
		lift.owner = null
		lift.reparent(body)
		lift.position = Vector3.ZERO


func move_gate(gate: StringName, is_closed: bool) -> void:
	var model: Node3D = _scenery.get_node("gate-%s" % gate)
	(model.get_child(0) as StaticBody3D).collision_layer = 1 if is_closed else 0
	if gate in _gates:
		_gates[gate].kill()
	_gates[gate] = create_tween().set_trans(Tween.TRANS_CUBIC).set_ease(Tween.EASE_OUT)
	_gates[gate].tween_property(model, "position:y", 0.0 if is_closed else GATE_RISE, 0.9)
