class_name GunTactics
extends Tactics
## Aims through the crosshair at a tail and then a head, and draws the gun that suits the range.
## While its target flies it rides a lift, if the level has one.

const WANTED_PARTS: Array[StringName] = [&"tail", &"head"]
const SCATTER_METRES: float = 6.0
const RIFLE_METRES: float = 11.0
const LIFT_METRES: float = 3.5

var _has_ridden: bool = false


func watch(target: AggroFigure, delta: float) -> void:
	if target:
		_fight.camera.turn_to(Aim.part_of(_client, target, WANTED_PARTS), delta)


func attack(target: AggroFigure) -> void:
	var distance: float = _client.me.position.distance_to(target.position)
	var has_rifle: bool = _client.me.kind == &"gunner"
	var swaps: bool = distance < SCATTER_METRES if has_rifle else distance > RIFLE_METRES
	if _client.me.motion or _try(&"special", distance < SCATTER_METRES) or _try(&"parry", swaps):
		return
	_player.press(&"attack")
