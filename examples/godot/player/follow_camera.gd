class_name FollowCamera
extends SpringArm3D
## Follows this player from behind, or for a spectator, any player. Walls shorten its arm.
##
## For a gun it looks over the right shoulder, and the middle of the screen is where shots go.

const EYE: Vector3 = Vector3(0.0, 1.9, 0.0)
const REST_PITCH: float = -0.3
const DISTANCE: float = 5.6
## While locked on, the camera stands this far round to one side, so that the player hides nothing.
const LOCK_OFFSET: float = 0.36
const GUN_DISTANCE: float = 3.8
const SHOULDER: float = 0.85
const FIELD_OF_VIEW: float = 56.0
const ZOOM: float = 0.55

@export var client: AggroClient
@export var player: Player
@export var lock_on: LockOn

var yaw: float = 0.0
var subject: AggroFigure
## Whether a gun's sights are raised, which narrows the view and slows its turning.
var zooms: bool = false

var _pitch: float = REST_PITCH
var _trauma: float = 0.0
var _time: float = 0.0

@onready var _lens: Camera3D = $Lens


func _process(delta: float) -> void:
	if client.me:
		subject = client.me
	elif not (subject and subject.present):
		watch_next()
	if not subject:
		return
	var target: AggroFigure = lock_on.target if subject.is_me else null
	var distance: float = GUN_DISTANCE if has_crosshair() else DISTANCE
	var eye: Vector3 = subject.position + EYE
	if has_crosshair():
		eye += Vector3.RIGHT.rotated(Vector3.UP, yaw) * SHOULDER
		if target:
			turn_to(target.get_centre(), delta)
	elif target:
		_frame(target.position - subject.position, target.height, delta)
		distance += 0.7 * (target.height - 1.8) + 3.0 * maxf(target.radius - 0.9, 0.0)
	spring_length = lerpf(spring_length, distance, _ease(3.0, delta))
	position = eye if position.distance_to(eye) > 6.0 else position.lerp(eye, _ease(12.0, delta))
	rotation = Vector3(_pitch, yaw, 0.0)
	var view: float = FIELD_OF_VIEW * (ZOOM if zooms and has_crosshair() else 1.0)
	_lens.fov = lerpf(_lens.fov, view, _ease(14.0, delta))

	_time += delta
	_trauma = move_toward(_trauma, 0.0, delta * 1.8)
	_lens.h_offset = _trauma * _trauma * 0.3 * sin(_time * 71.0)
	_lens.v_offset = _trauma * _trauma * 0.3 * sin(_time * 89.0)


func has_crosshair() -> bool:
	var kit: Kit = player.get_kit()
	return kit != null and kit.style == Kit.Style.GUN


func ahead() -> Vector3:
	return Vector3.FORWARD.rotated(Vector3.UP, yaw)


func turn(by: Vector2) -> void:
	if not lock_on.target:
		by *= _lens.fov / FIELD_OF_VIEW
		yaw -= by.x
		_pitch = clampf(_pitch - by.y, -1.2, 1.1 if has_crosshair() else 0.3)


## Eases the middle of the screen toward a point.
func turn_to(point: Vector3, delta: float) -> void:
	var way: Vector3 = position.direction_to(point)
	yaw = lerp_angle(yaw, atan2(-way.x, -way.z), _ease(12.0, delta))
	_pitch = lerpf(_pitch, asin(way.y), _ease(12.0, delta))


## Shakes the picture, from 0 to 1. A lesser shake adds nothing to a greater.
func shake(strength: float) -> void:
	_trauma = maxf(_trauma, strength)


func watch_next() -> void:
	var players: Array[AggroFigure] = client.get_players()
	subject = players[(players.find(subject) + 1) % players.size()] if players else null
	if client.spectator and subject:
		client.watch(subject)


## Keeps both the player and a target at [param offset] from them in the picture.
func _frame(offset: Vector3, height: float, delta: float) -> void:
	var apart: float = Vector2(offset.x, offset.z).length()
	var closeness: float = clampf(4.0 / maxf(apart, 0.1), 0.0, 1.0)
	var wanted: float = atan2(-offset.x, -offset.z) + LOCK_OFFSET * closeness
	var tilt: float = REST_PITCH + 0.05 * (height - 1.8) + atan2(offset.y, apart + DISTANCE)
	yaw = lerp_angle(yaw, wanted, _ease(minf(apart * 1.6, 6.0), delta))
	_pitch = lerpf(_pitch, minf(tilt, 0.15), _ease(4.0, delta))


func _ease(rate: float, delta: float) -> float:
	return 1.0 - exp(-rate * delta)
