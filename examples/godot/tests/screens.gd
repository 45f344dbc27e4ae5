extends SceneTree
## Goes from the menu to a fight and back with a person's keys and buttons, and checks each step.

var _main: Node
var _has_failed: bool = false


func _initialize() -> void:
	_main = (load("res://main.tscn") as PackedScene).instantiate()
	root.add_child(_main)
	await _frames(5)
	await _tap(_button(JOY_BUTTON_A), 30)
	var fight: Fight = _main.get_child(0) as Fight
	_expect(fight != null and fight.client.live, "a gamepad starts solo play from the menu")
	if fight:
		await _save_and_load(fight)
		await _play(fight)
		await _talk(fight)
		await _end(fight)
		await _hunt()
	quit(1 if _has_failed else 0)


func _play(fight: Fight) -> void:
	var me: AggroFigure = fight.client.me
	var start: Vector3 = me.position
	await _tap(_key(KEY_S), 90, 90)
	_expect(
		me.position.z > start.z + 3.0 and me.position.z < 16.7, "S runs back, as far as the wall"
	)
	var motions: Array[StringName] = []
	me.motion_started.connect(motions.append)
	for swing: int in 3:
		await _tap(_button(JOY_BUTTON_X), 16)
	await _frames(40)
	await _tap(_key(KEY_SPACE), 35)
	var wanted: Array[StringName] = [
		&"knight-strike", &"knight-backhand", &"knight-finisher", &"hero-dodge"
	]
	_expect(motions == wanted, "three attacks make the combo, and Space rolls: %s" % [motions])
	await _tap(_key(KEY_F), 5, 45)
	_expect(me.motion == &"knight-cleave", "a held F is released as a cleave")
	await _frames(50)
	await _tap(_button(JOY_BUTTON_LEFT_SHOULDER), 0, 100)
	_expect(me.motion == &"knight-guard", "a guard lasts while it is held")
	await _tap(_key(KEY_TAB), 2)
	_expect(fight.player.lock_on.target != null, "Tab locks on")


func _talk(fight: Fight) -> void:
	var lines: Array[String] = []
	fight.messages.said.connect(
		func(_who: String, text: String, _c: Color) -> void: lines.append(text)
	)
	fight.messages.pinged.connect(func(_at: Vector3, _c: Color) -> void: lines.append("ping"))
	await _tap(_key(KEY_ENTER), 2)
	var line: LineEdit = root.gui_get_focus_owner() as LineEdit
	if line:
		line.text = '[b]"hi"[/b] %s'
	await _tap(_key(KEY_ENTER), 20)
	for junk: String in [
		"{", "[]", '{"say": 3}', '{"ping": [1, "x", 2]}', '{"ping": [1e30, 0, 0]}'
	]:
		fight.client.send_message(junk)
		await _frames(20)
	await _tap(_key(KEY_G), 20)
	_expect(
		lines == ['[b]"hi"[/b] %s', "ping"],
		"chat and pings arrive, and junk does not: %s" % [lines]
	)


## This comes before any enemy is near enough to hurt or block the player.
func _save_and_load(fight: Fight) -> void:
	var client: AggroClient = fight.client
	var place: Vector3 = client.me.position
	var health: int = client.me.health
	await _tap(_key(KEY_F5), 2)
	client.command({"type": "damage", "player": "Hero", "amount": 30})
	await _tap(_key(KEY_S), 10, 30)
	_expect(client.me.position.distance_to(place) > 1.0, "the player has left the saved place")
	await _tap(_key(KEY_F9), 20)
	_expect(
		client.live and client.me.health == health and client.me.position.distance_to(place) < 0.2,
		"F9 goes back to where F5 was pressed"
	)


func _end(fight: Fight) -> void:
	var headline: Label = fight.hud.get_node("%Headline")
	fight.client.command({"type": "damage", "player": "Hero", "amount": 1000})
	await _frames(60)
	_expect(headline.text == "All have fallen", "a wipe is announced")
	await _frames(400)
	_expect(fight.client.me.health > 0, "the fight begins again after a wipe")
	await _tap(_key(KEY_ESCAPE), 2)
	var tick: int = fight.client.tick
	await _frames(20)
	_expect(fight.client.tick == tick, "Esc stops a solo fight")
	await _tap(_key(KEY_DOWN), 2)
	await _tap(_key(KEY_ENTER), 5)
	_expect(_main.get_child(0) is Menu and not paused, "leaving goes back to the menu")


func _hunt() -> void:
	var menu: Node = _main.get_child(0)
	(menu.get_node("%Encounter") as OptionButton).select(Menu.ENCOUNTERS.keys().find("hunt"))
	(menu.get_node("%Class") as OptionButton).select(Menu.CLASSES.keys().find("gunner"))
	await _tap(_key(KEY_ENTER), 30)
	var fight: Fight = _main.get_child(0)
	var client: AggroClient = fight.client
	_expect(client.level_name == "eyrie" and client.me.kind == &"gunner", "the menu's choices hold")
	var parts: Array[StringName] = []
	client.hit_confirmed.connect(func(contact: AggroContact) -> void: parts.append(contact.part))
	for frame: int in 100:
		fight.camera.turn_to(Aim.part_of(client, client.get_enemies()[0], [&"head"]), 0.1)
		await process_frame
	await _tap(_trigger(), 20)
	_expect(parts == [&"head"], "a shot lands on the part under the crosshair: %s" % [parts])
	await _sever(fight)
	await _tap(_key(KEY_UP), 2, 25)
	_expect(client.me.pitch > 0.5, "looking up aims up")
	await _tap(_key(KEY_Q), 35)
	_expect(client.me.kind == &"scattergunner", "Q draws the other gun")
	var motions: Array[StringName] = []
	client.me.motion_started.connect(motions.append)
	await _tap(_trigger(), 2, 150)
	_expect(
		motions.count(&"gunner-blast") == 3 and motions.back() == &"gunner-reload-shells",
		"a held trigger empties the gun, and then reloads it: %s" % [motions]
	)


## Shoots the wyvern's tail from beside it, with a rifle ten times as strong.
func _sever(fight: Fight) -> void:
	var client: AggroClient = fight.client
	var wyvern: AggroFigure = client.get_enemies()[0]
	var actor: Actor = fight.spawner.get_node_of(wyvern)
	var tail: Node3D = actor.find_child("tail-end", true, false)
	client.command({"type": "set_stats", "player": "Hero", "damage": 1000})
	for frame: int in 120:
		if tail.visible:
			var beside: Vector3 = wyvern.transform * Vector3(4.0, 0.0, 5.0)
			client.command({"type": "teleport", "player": "Hero", "to": beside})
			fight.camera.turn_to(Aim.part_of(client, wyvern, [&"tail"]), 1.0)
			if frame > 15:
				fight.player.hold(&"attack")
			await process_frame
	var pieces: Array[Node] = actor.find_children("*", "RigidBody3D", false, false)
	_expect(not tail.visible and pieces.size() == 1, "a severed tail comes off, and is dropped")
	client.command({"type": "set_stats", "player": "Hero", "damage": 100})
	await _frames(20)


func _trigger() -> InputEvent:
	var event: InputEventJoypadMotion = InputEventJoypadMotion.new()
	event.axis = JOY_AXIS_TRIGGER_RIGHT
	return event


func _key(code: Key) -> InputEvent:
	var event: InputEventKey = InputEventKey.new()
	event.keycode = code
	event.physical_keycode = code
	return event


func _button(button: JoyButton) -> InputEvent:
	var event: InputEventJoypadButton = InputEventJoypadButton.new()
	event.button_index = button
	return event


func _tap(event: InputEvent, frames_after: int, frames_held: int = 2) -> void:
	for is_pressed: bool in [true, false]:
		var sent: InputEvent = event.duplicate()
		if sent is InputEventJoypadMotion:
			sent.set(&"axis_value", float(is_pressed))
		else:
			sent.set(&"pressed", is_pressed)
		Input.parse_input_event(sent)
		await _frames(frames_held if is_pressed else frames_after)


func _frames(count: int) -> void:
	for frame: int in count:
		await process_frame


func _expect(holds: bool, rule: String) -> void:
	if not holds:
		_has_failed = true
		printerr("This does not hold: ", rule)
