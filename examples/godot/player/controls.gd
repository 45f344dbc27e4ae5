extends Node
## A person's keyboard, mouse and gamepad. The bindings are in the project's input map.

const MOUSE_RADIANS: float = 0.003
const STICK_RADIANS_A_SECOND: Vector2 = Vector2(3.2, 1.8)

@export var player: Player
@export var camera: FollowCamera
@export var lock_on: LockOn


func _process(delta: float) -> void:
	# A menu or the chat line has the keys while it has the focus.
	if get_viewport().gui_get_focus_owner():
		player.travel = Vector3.ZERO
		return
	var stick: Vector2 = Input.get_vector(&"move_left", &"move_right", &"move_ahead", &"move_back")
	player.travel = Vector3(stick.x, 0.0, stick.y).rotated(Vector3.UP, camera.yaw)
	var look: Vector2 = Input.get_vector(&"look_left", &"look_right", &"look_up", &"look_down")
	camera.turn(look * STICK_RADIANS_A_SECOND * delta)
	camera.zooms = Input.is_action_pressed(&"guard")
	player.is_holding = player.pressed and Input.is_action_pressed(player.pressed)
	var kit: Kit = player.get_kit()
	if kit:
		for action: StringName in kit.held:
			if Input.is_action_pressed(action):
				player.hold(action)


func _unhandled_input(event: InputEvent) -> void:
	if get_viewport().gui_get_focus_owner():
		return
	var motion: InputEventMouseMotion = event as InputEventMouseMotion
	var kit: Kit = player.get_kit()
	if motion:
		camera.turn(motion.screen_relative * MOUSE_RADIANS)
	elif not kit:
		if event.is_action_pressed(&"attack"):
			camera.watch_next()
	elif event.is_action_pressed(&"lock_on"):
		lock_on.toggle(camera.ahead())
	else:
		for action: StringName in kit.moves:
			# A trigger sends an event for each step of its travel, and only the first is a press.
			if event.is_action(action) and Input.is_action_just_pressed_by_event(action, event):
				player.press(action)
