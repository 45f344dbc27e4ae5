class_name Tactics
extends RefCounted
## How the autopilot attacks with one style of class. Each style overrides what it does otherwise.

var _fight: Fight
var _client: AggroClient
var _player: Player


func _init(fight: Fight) -> void:
	_fight = fight
	_client = fight.client
	_player = fight.player


## The level direction from a body to a point.
static func toward(figure: AggroFigure, point: Vector3) -> Vector3:
	return ((point - figure.position) * Vector3(1.0, 0.0, 1.0)).normalized()


## Keeps the camera on the target, which may be null.
func watch(target: AggroFigure, _delta: float) -> void:
	_player.lock_on.target = target


## Where to walk.
func approach(target: AggroFigure) -> Vector3:
	return Vector3.ZERO if _is_in_reach(target) else toward(_client.me, target.position)


func attack(target: AggroFigure) -> void:
	if _is_in_reach(target):
		_player.hold(&"attack")


func _is_in_reach(target: AggroFigure) -> bool:
	var centre: Vector3 = _client.me.get_centre()
	var point: Vector3 = Aim.nearest(_client, target, centre)
	if centre.distance_to(point) >= _player.get_kit().reach + minf(target.radius, 0.6):
		return false
	var sight: PhysicsRayQueryParameters3D = PhysicsRayQueryParameters3D.create(centre, point)
	return _player.get_world_3d().direct_space_state.intersect_ray(sight).is_empty()


## Presses a button if [param is_wanted] and its move can begin, and says whether it did.
func _try(action: StringName, is_wanted: bool) -> bool:
	var does: bool = is_wanted and _player.can(action)
	if does:
		_player.press(action)
	return does
