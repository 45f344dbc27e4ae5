extends VBoxContainer
## The chat line and its log, and the ping button. What players write is shown as plain text.

const MAX_LINES: int = 6
const LINE_SECONDS: float = 10.0
const PING_METRES: float = 9.0

@export var client: AggroClient
@export var messages: Messages
@export var camera: FollowCamera
@export var overlay: Overlay
@export var sounds: Sounds

@onready var _log: Control = $Log
@onready var _line: LineEdit = $Line


func _ready() -> void:
	_line.max_length = Messages.MAX_CHARACTERS
	_line.text_submitted.connect(_on_submitted)
	_line.editing_toggled.connect(_line.set_visible, CONNECT_DEFERRED)
	messages.said.connect(_add_line)
	messages.pinged.connect(_on_pinged)
	client.player_joined.connect(_on_roll_call.bind("joined"))
	client.player_left.connect(_on_roll_call.bind("left"))


func _unhandled_input(event: InputEvent) -> void:
	if get_viewport().gui_get_focus_owner():
		return
	if event.is_action_pressed(&"chat"):
		_line.clear()
		_line.show()
		_line.edit()
		accept_event()
	elif event.is_action_pressed(&"ping") and camera.subject:
		var target: AggroFigure = camera.lock_on.target
		var ahead: Vector3 = camera.subject.position + camera.ahead() * PING_METRES
		messages.ping(target.position if target else ahead)


func _on_submitted(text: String) -> void:
	if text.strip_edges():
		messages.say(text.strip_edges())
	_line.hide()


func _on_pinged(at: Vector3, colour: Color) -> void:
	overlay.ping(at, colour)
	sounds.play(&"ping")


func _on_roll_call(id: int, who: String, deed: String) -> void:
	if client.server:
		_add_line("", "%s %s" % [who, deed], Paint.player_colour(id))


func _add_line(who: String, text: String, colour: Color) -> void:
	var label: Label = Label.new()
	label.text = "%s: %s" % [who, text] if who else text
	label.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	label.self_modulate = colour.lightened(0.55)
	label.theme_type_variation = &"Small"
	_log.add_child(label)
	if _log.get_child_count() > MAX_LINES:
		_log.get_child(0).free()
	var tween: Tween = label.create_tween()
	tween.tween_property(label, "modulate:a", 0.0, 1.0).set_delay(LINE_SECONDS)
	tween.tween_callback(label.queue_free)
