class_name AggroBody
extends Node
## Makes its parent, a [CharacterBody3D], the player's body in the fight.
##
## Set the character's velocity and rotation in [signal stepping], in place of
## [method Node._physics_process], and do not call [method CharacterBody3D.move_and_slide]. This
## node moves the character once a tick and submits where it ends up.
## [br][br]
## It adds knockback, carries the character on an [AggroPlatformBody], keeps it out of solid
## enemies, and puts it where the fight says after a respawn, a grab or a correction. During a
## motion such as a dodge, the pack moves and turns the character, as [member AggroClient.controls]
## steer it, and only the velocity's y counts.

## A tick is about to be lived. [param delta] is always 1/60 s. A frame may have none, or several.
signal stepping(delta: float)
## The fight has put the character somewhere, and its velocity is now zero.
signal placed

const _TICK: float = 1.0 / 60.0

## The client to submit to. It can be left empty if the scene tree has only one.
@export var client: AggroClient
## How far the character's origin is above its feet, in metres.
@export var origin_height: float = 0.0

var _character: CharacterBody3D
## Where the client had the player after the last tick that this node submitted.
var _known: Vector3 = Vector3.INF


func _ready() -> void:
	_character = get_parent() as CharacterBody3D
	if not _character:
		push_error("Aggro: the parent of %s must be a CharacterBody3D." % get_path())
		return
	if not client:
		client = AggroClient.find(self)
	if client:
		_character.physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
		client.ticking.connect(_on_ticking)
		client.state_changed.connect(_on_state_changed)


func _on_state_changed(_state: int) -> void:
	_known = Vector3.INF


func _on_ticking() -> void:
	var before: AggroAvatar = client.get_avatar()
	# With nothing submitted, the client lives the tick by its own controller.
	if not before or not is_inside_tree() or not can_process():
		return
	if before.position != _known:
		_place(before)
	stepping.emit(_TICK)
	if not client.get_avatar():
		return
	var input: AggroInput = client.steer()
	var step: Vector3 = _character.velocity * _TICK + before.push
	if before.motion or input.action or before.health <= 0:
		var root: Vector3 = input.position - before.position - before.carry
		step = Vector3(root.x, _character.velocity.y * _TICK, root.z)
		_character.global_rotation.y = input.facing
	# The character steps on its platform as that stood at the last tick, and is then carried.
	var carried: Vector3 = _feet() + before.carry
	_move(client.outside_solids(carried + step) - carried, before.push != Vector3.ZERO)
	_character.global_position += before.carry

	input.position = _feet()
	input.facing = _character.global_rotation.y
	client.submit(input)
	var after: AggroAvatar = client.get_avatar()
	if after and after.placed:
		_place(after)
	_known = after.position if after else Vector3.INF


func _move(step: Vector3, is_pushed: bool) -> void:
	var own: Vector3 = _character.velocity
	# Outside a physics frame, move_and_slide() takes the rendered frame's length for its step.
	var frame: float = maxf(get_process_delta_time(), 1e-6)
	_character.velocity = step / frame
	_character.move_and_slide()
	_character.velocity *= frame / _TICK
	# Knockback that stayed in the velocity would be added again in the next tick.
	if is_pushed:
		_character.velocity = Vector3(own.x, _character.velocity.y, own.z)


func _feet() -> Vector3:
	return _character.global_position + Vector3.DOWN * origin_height


func _place(avatar: AggroAvatar) -> void:
	_character.global_position = avatar.position + Vector3.UP * origin_height
	_character.global_rotation.y = avatar.facing
	_character.velocity = Vector3.ZERO
	placed.emit()
