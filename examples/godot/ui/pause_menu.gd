class_name PauseMenu
extends Control
## Lists the controls, and offers the way out. An online fight goes on behind it.

signal left

@export var player: Player

var stops_time: bool = false

@onready var _resume: Button = %Resume


func _ready() -> void:
	_resume.pressed.connect(_toggle)
	(%Leave as Button).pressed.connect(left.emit)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"pause"):
		_toggle()


func _toggle() -> void:
	visible = not visible
	get_tree().paused = visible and stops_time
	Input.mouse_mode = Input.MOUSE_MODE_VISIBLE if visible else Input.MOUSE_MODE_CAPTURED
	if visible:
		_list_controls()
		_resume.grab_focus()


func _list_controls() -> void:
	for label: Node in %Keys.get_children():
		label.free()
	for row: Array in Buttons.rows(player.get_kit()) + Buttons.COMMON:
		for cell: String in row:
			var label: Label = Label.new()
			label.text = cell
			%Keys.add_child(label)
