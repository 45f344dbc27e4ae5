class_name Messages
extends Node
## Chat and pings, which travel as the game's own messages on the fight's connection.
##
## A message is {"say": TEXT} or {"ping": [X, Y, Z]}. Any other text from the backend is shown as an
## announcement. What another player sends is checked, since their game may not be this one.

signal said(who: String, text: String, colour: Color)
signal pinged(at: Vector3, colour: Color)

const MAX_CHARACTERS: int = 120

@export var client: AggroClient


func _ready() -> void:
	client.message_received.connect(_on_message_received)


func say(text: String) -> void:
	_send({"say": text.left(MAX_CHARACTERS)})


func ping(at: Vector3) -> void:
	_send({"ping": [snappedf(at.x, 0.01), snappedf(at.y, 0.01), snappedf(at.z, 0.01)]})


func _send(content: Dictionary) -> void:
	if client.send_message(JSON.stringify(content)) != OK:
		said.emit("", "That was not sent. Try again in a moment.", Color.GRAY)


func _on_message_received(message: AggroMessage) -> void:
	var json: JSON = JSON.new()
	var is_object: bool = json.parse(message.text) == OK and json.data is Dictionary
	var content: Dictionary = json.data if is_object else {}
	var colour: Color = Paint.player_colour(message.sender) if message.sender >= 0 else Color.WHITE
	if content.get("say") is String:
		said.emit(message.sender_name, _one_line(str(content["say"])), colour)
	elif content.get("ping") is Array:
		var at: Array = content["ping"]
		if at.size() == 3 and at.all(_is_coordinate):
			pinged.emit(Vector3(at[0], at[1], at[2]), colour)
	elif message.sender < 0:
		said.emit("", _one_line(message.text), colour)


func _one_line(text: String) -> String:
	return text.left(MAX_CHARACTERS).strip_escapes()


func _is_coordinate(value: Variant) -> bool:
	return value is float and absf(value) <= 2048.0
