class_name GunTactics
extends Tactics
## Aims through the crosshair at a tail and then a head, and draws the gun that suits the range.
## In the eyrie it first takes the lift to the ledge, and jumps down from there.

const WANTED_PARTS: Array[StringName] = [&"tail", &"head"]
const SCATTER_METRES: float = 6.0
const RIFLE_METRES: float = 11.0
const LEDGE_HEIGHT: float = 3.95

var _has_climbed: bool = false


func watch(target: AggroFigure, delta: float) -> void:
	if target:
		_fight.camera.turn_to(Aim.part_of(_client, target, WANTED_PARTS), delta)


func approach(target: AggroFigure) -> Vector3:
	var me: AggroFigure = _client.me
	var lift: AggroPlatform = _client.get_platform(&"hoist")
	if not lift or _has_climbed:
		return Vector3.FORWARD if me.position.y > LEDGE_HEIGHT else super(target)
	if me.position.y > LEDGE_HEIGHT:
		_has_climbed = me.position.x > lift.position.x + lift.size.x
		return Vector3.RIGHT
	return ((lift.position - me.position) * Vector3(1.0, 0.0, 1.0)).limit_length(1.0)


func attack(target: AggroFigure) -> void:
	var distance: float = _client.me.position.distance_to(target.position)
	var has_rifle: bool = _client.me.kind == &"gunner"
	var swaps: bool = distance < SCATTER_METRES if has_rifle else distance > RIFLE_METRES
	if _client.me.motion or _try(&"special", distance < SCATTER_METRES) or _try(&"parry", swaps):
		return
	_player.press(&"attack")
