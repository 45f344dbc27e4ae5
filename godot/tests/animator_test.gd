extends "case.gd"
## The model has one joint. A motion's clip sets its x to the clip's time, and a gait sets its y.

var _spawner: AggroSpawner


func _clip(seconds, from, to):
	var clip = Animation.new()
	clip.length = seconds
	clip.add_track(Animation.TYPE_POSITION_3D)
	clip.track_set_path(0, "Joint")
	clip.position_track_insert_key(0, 0.0, from)
	clip.position_track_insert_key(0, seconds, to)
	return clip


func _model(tree_root = null):
	var library = AnimationLibrary.new()
	for motion in [[&"right-swing", 40], [&"collapse", 30], [&"roll", 30]]:
		var seconds = motion[1] / 60.0
		library.add_animation(motion[0], _clip(seconds, Vector3.ZERO, Vector3.RIGHT * seconds))
	library.add_animation(&"idle", _clip(1.0, Vector3.UP, Vector3.UP))
	library.add_animation(&"run", _clip(1.0, Vector3.UP * 2.0, Vector3.UP * 2.0))
	library.add_animation(&"fly", _clip(1.0, Vector3.UP * 3.0, Vector3.UP * 4.0))
	var swing = library.get_animation(&"right-swing")
	swing.add_track(Animation.TYPE_METHOD)
	swing.track_set_path(1, "Joint")
	swing.track_insert_key(1, 0.3, {"method": &"emit_signal", "args": [&"renamed"]})
	var model = Node3D.new()
	add(Node3D.new(), model).name = "Joint"
	var player = add(AnimationPlayer.new(), model)
	player.name = "Player"
	player.add_animation_library(&"", library)
	if tree_root:
		var tree = add(AnimationTree.new(), model)
		tree.anim_player = "../Player"
		tree.tree_root = tree_root
	add(AggroAnimator.new(), model).name = "Animator"
	return packed(model)


func _show(scene):
	_spawner = AggroSpawner.new()
	_spawner.players[&"hero"] = scene
	_spawner.enemies.assign({&"swinger": scene, &"dummy": scene, &"bat": scene})
	add(_spawner)


func _joint(figure):
	return _spawner.get_node_of(figure).get_node("Joint")


func _strafing():
	var space = AnimationNodeBlendSpace2D.new()
	for point in [[&"idle", Vector2.ZERO], [&"idle", Vector2(0, 1)], [&"run", Vector2(1, 0)]]:
		var node = AnimationNodeAnimation.new()
		node.animation = point[0]
		space.add_blend_point(node, point[1])
	return space


func test_a_clip_keeps_to_its_motions_time_from_mid_swing_on():
	for tree_root in [null, _strafing()]:
		await solo()
		var swinger = await spawn("swinger", Vector3(5, 0, -6))
		await until(func(): return swinger.motion_time > 0.2)
		_show(_model(tree_root))
		near(_joint(swinger).position.x, swinger.motion_time, 0.001)
		for pace in [1.0, 0.37, 2.5]:
			Engine.time_scale = pace
			for _frame in 60:
				await frames(1)
				if swinger.motion_time > 0.12:
					near(_joint(swinger).position.x, swinger.motion_time, 0.001)
		Engine.time_scale = 1.0
		_spawner.free()


func test_a_clips_call_happens_once_and_the_model_goes_back_to_idle():
	await solo()
	_show(_model())
	var calls = record(_joint(client.me).renamed)
	client.press(&"right")
	await frames(70)
	same(calls.size(), 1)
	near(_joint(client.me).position, Vector3.UP)


func test_a_player_blends_by_speed_and_a_tree_by_direction():
	await solo()
	client.controls.look = Vector3.LEFT
	for run in [
		[null, Vector3.LEFT, 2.0],
		[_strafing(), Vector3.LEFT, 1.0],
		[_strafing(), Vector3.FORWARD, 2.0]
	]:
		_show(_model(run[0]))
		client.controls.travel = run[1]
		await frames(40)
		near(_joint(client.me).position.y, run[2], 0.05)
		_spawner.free()


func test_a_corpse_keeps_its_last_frame_even_for_one_who_comes_late():
	await solo()
	var dummy = await spawn("dummy", Vector3(5, 0, -6))
	_show(_model())
	client.command({"type": "damage", "enemy": dummy.id, "amount": 1000})
	await frames(90)
	near(_joint(dummy).position, Vector3.RIGHT * 0.5)
	_show(_model())
	near(_joint(dummy).position, Vector3.RIGHT * 0.5)


func test_a_missing_clip_is_named_once():
	await solo()
	_show(_model())
	for _press in 2:
		client.press(&"burn")
		await frames(30)
	same(errors.size(), 1)
	expect_error('the hero has no clip "burn"')


func test_a_flier_is_drawn_in_the_air_and_its_clip_loops():
	await solo()
	_show(_model())
	var bat = await spawn("bat", Vector3(5, 0, -6))
	await frames(120)
	check(bat.flying)
	near(_spawner.get_node_of(bat).position, Vector3(5, 4, -6), 0.1)
	var heights = []
	for _frame in 60:
		await frames(1)
		heights.append(_joint(bat).position.y)
	near(Vector2(heights.min(), heights.max()), Vector2(3, 4), 0.05)
