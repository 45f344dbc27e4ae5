class_name BladeTactics
extends Tactics
## Cuts in combos, whirls in a crowd, charges a cleave at a foe who is down, and taunts a boss.

const TAUNT_TICKS: int = 900

var _next_taunt: int = 0


func attack(target: AggroFigure) -> void:
	var me: AggroFigure = _client.me
	var stamina: int = _client.get_meter(&"stamina")
	if not _is_in_reach(target):
		return
	# A long motion with no blow to come is an opening.
	var is_down: bool = target.motion_length - target.motion_time > 1.5
	is_down = is_down and _client.get_telegraphs(target).is_empty()
	var has_strayed: bool = target.solid and (target.target != me or _next_taunt == 0)
	if _try(&"special", stamina > 55 and (is_down or _crowd(me) >= 3)):
		_player.is_holding = is_down
	elif _try(&"skill", has_strayed and _client.tick > _next_taunt and stamina > 55):
		_next_taunt = _client.tick + TAUNT_TICKS
	else:
		_try(&"attack", stamina > (35 if me.motion else 60))


func _crowd(me: AggroFigure) -> int:
	var count: int = 0
	for enemy: AggroFigure in _client.get_enemies():
		var is_near: bool = enemy.position.distance_to(me.position) < 3.2
		count += int(is_near and enemy.hostile and enemy.health > 0)
	return count
