extends SceneTree
## Plays a scene that follow.gd saved, by the page's keys, until the player has struck and been hit.
## After `--` come the scene and, for a picture of the ogre's swing, a PNG file.

var _has_struck = false
var _was_hit = false


func _initialize():
	var arguments = OS.get_cmdline_user_args()
	var scene = load(arguments[0]).instantiate()
	var client = scene.get_node("AggroClient")
	client.seed = 1
	client.hit_confirmed.connect(_on_hit_confirmed)
	root.add_child(scene)
	for frame in 60 * 60:
		await process_frame
		var enemies = client.get_enemies().filter(func(it): return it.health > 0)
		if not client.me or not enemies:
			continue
		var gap = func(it): return it.position - client.me.position
		enemies.sort_custom(func(a, b): return gap.call(a).length() < gap.call(b).length())
		var way = gap.call(enemies[0])
		var is_far = way.length() > 2.0
		_key(KEY_UP, is_far and way.z < -0.5)
		_key(KEY_DOWN, is_far and way.z > 0.5)
		_key(KEY_LEFT, is_far and way.x < -0.5)
		_key(KEY_RIGHT, is_far and way.x > 0.5)
		_key(KEY_SPACE, not is_far and not _has_struck and frame % 40 == 0)
		var swings = func(it): return it.kind == &"ogre" and client.get_hitboxes(it)
		if _has_struck and _was_hit and enemies.any(swings):
			if arguments.size() > 1:
				await RenderingServer.frame_post_draw
				root.get_texture().get_image().save_png(arguments[1])
			quit()
			return
	push_error("There was no fight.")
	quit(1)


func _key(code, is_down):
	if Input.is_key_pressed(code) != is_down:
		var event = InputEventKey.new()
		event.keycode = code
		event.pressed = is_down
		Input.parse_input_event(event)


func _on_hit_confirmed(contact):
	if contact.damage > 0:
		_has_struck = _has_struck or contact.attacker.is_me
		_was_hit = _was_hit or contact.victim.is_me
