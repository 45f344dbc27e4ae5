class_name LockOn
extends Node
## The enemy that the camera watches and that moves are aimed at.

const RANGE: float = 26.0
## When the target dies, the lock passes to another enemy within this range.
const NEXT_RANGE: float = 9.0

@export var client: AggroClient

var target: AggroFigure


func _process(_delta: float) -> void:
	var me: AggroFigure = client.me
	if not target:
		return
	if not me or me.health <= 0:
		target = null
	elif not target.present or target.health <= 0:
		target = best(me.position, target.position - me.position, NEXT_RANGE)


func toggle(ahead: Vector3) -> void:
	target = null if target or not client.me else best(client.me.position, ahead, RANGE)


## The living foe that is nearest, where one that is behind counts as three times as far.
func best(from: Vector3, ahead: Vector3, within: float) -> AggroFigure:
	var found: AggroFigure = null
	for enemy: AggroFigure in client.get_enemies():
		var offset: Vector3 = enemy.position - from
		var bearing: float = offset.normalized().dot(ahead.normalized())
		var distance: float = (offset.length() - enemy.radius) * (2.0 - bearing)
		if enemy.hostile and enemy.health > 0 and distance < within:
			within = distance
			found = enemy
	return found
