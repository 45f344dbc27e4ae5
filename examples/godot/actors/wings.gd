extends Node
## Blends its actor from walking to hovering while the figure flies.

const BLEND_SECONDS: float = 0.2

@export var animator: AggroAnimator

var _share: float = 0.0

@onready var _actor: Actor = get_parent()


func _process(delta: float) -> void:
	if _actor.figure:
		_share = move_toward(_share, float(_actor.figure.position.y > 1.0), delta / BLEND_SECONDS)
		animator.set_parameter(&"parameters/air/blend_amount", _share)
