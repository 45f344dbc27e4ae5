class_name Player
extends CharacterBody3D
## This player's body, which has no model: the spawner draws the player like anyone else.
##
## A person or the autopilot sets [member travel] and calls [method press]. The AggroBody beneath
## this node moves it once a tick, follows the pack's root motion, and reports to the client.

const SPEED: float = 5.5
const ACCELERATION: float = 55.0
const GRAVITY: float = 20.0
const TURN_RATE: float = deg_to_rad(900.0)
## With no lock-on, a move is aimed at an enemy that is roughly ahead and this far beyond its reach.
const ASSIST_METRES: float = 5.0

@export var client: AggroClient
@export var spawner: AggroSpawner
@export var lock_on: LockOn

## Where the player wants to go, in the world, with a length of up to 1.
var travel: Vector3 = Vector3.ZERO
## The input action that was last pressed.
var pressed: StringName
## Whether its button is still down, which keeps a charged attack going.
var is_holding: bool = false

@onready var body: AggroBody = $Body


func _ready() -> void:
	body.stepping.connect(_on_stepping)


## The buttons of this player's class, or null before play and for a spectator.
func get_kit() -> Kit:
	var actor: Actor = spawner.get_node_of(client.me) as Actor if client.me else null
	return actor.kit if actor else null


## Whether the move of an input action could begin now.
func can(action: StringName) -> bool:
	var kit: Kit = get_kit()
	return kit and action in kit.moves and client.can_begin(kit.moves[action])


## Begins the move of an input action, as soon as the present one allows. An empty gun reloads.
func press(action: StringName) -> void:
	var kit: Kit = get_kit()
	if not kit or action not in kit.moves:
		return
	pressed = action
	if action != &"attack" or not kit.ammunition or client.get_meter(kit.ammunition) > 0:
		client.press(kit.moves[action])
	elif not client.me.motion:
		client.press(&"reload")


## Keeps a guard or a gun going, by beginning its move again just before that ends.
func hold(action: StringName) -> void:
	if client.me and (not client.me.motion or client.me.motion_progress > 0.9):
		press(action)


func _on_stepping(delta: float) -> void:
	var kit: Kit = get_kit()
	if not kit:
		return
	var level: Vector3 = Vector3(velocity.x, 0.0, velocity.z).limit_length(SPEED)
	level = level.move_toward(travel * SPEED, ACCELERATION * delta)
	velocity = Vector3(level.x, 0.0 if is_on_floor() else velocity.y - GRAVITY * delta, level.z)

	var aim: Vector3 = _aim(kit)
	var heading: Vector3 = aim if kit.style == Kit.Style.GUN and not travel else travel
	if heading and not client.me.motion:
		rotation.y = rotate_toward(rotation.y, atan2(-heading.x, -heading.z), TURN_RATE * delta)
	client.controls.travel = travel
	client.controls.look = travel if pressed in kit.steered else aim
	client.controls.aim = Vector3.ZERO if kit.style == Kit.Style.BLADE else aim
	client.controls.holding = is_holding


func _aim(kit: Kit) -> Vector3:
	if kit.style == Kit.Style.GUN:
		var seen: Vector3 = Aim.under_crosshair(client, get_viewport().get_camera_3d())
		return client.aim_at(kit.moves[&"attack"], seen)
	var ahead: Vector3 = travel if travel else -basis.z
	var enemy: AggroFigure = lock_on.target
	if not enemy:
		enemy = lock_on.best(position, ahead, kit.reach + ASSIST_METRES)
	if not enemy:
		return ahead
	var point: Vector3 = Aim.nearest(client, enemy, position + Vector3.UP)
	if kit.style == Kit.Style.SPELL:
		return client.aim_at(kit.moves[&"attack"], point)
	return (point - position) * Vector3(1.0, 0.0, 1.0)
