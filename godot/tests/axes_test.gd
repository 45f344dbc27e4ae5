extends "case.gd"
## Aggro is left-handed and Godot right-handed. A mirror that is missed, or made twice, would put a
## blow on the other side from its blade.


## A model that faces -Z, as Godot's do, and holds a blade out in its right hand.
func _swordsman():
	var model = Node3D.new()
	var blade = add(Marker3D.new(), model)
	blade.name = "Blade"
	blade.position = Vector3.RIGHT * 2.0 + Vector3.UP
	return packed(model)


## Whether a line of a live hitbox is drawn within 0.8 m of the point.
func _is_drawn_at(debug, point):
	var arrays = debug.mesh.surface_get_arrays(0)
	for index in arrays[Mesh.ARRAY_VERTEX].size():
		var colour = arrays[Mesh.ARRAY_COLOR][index]
		if colour.g < 0.2 and arrays[Mesh.ARRAY_VERTEX][index].distance_to(point) < 0.8:
			return true
	return false


func test_a_one_sided_swing_is_drawn_on_the_side_where_it_hits():
	await solo()
	var spawner = add(AggroSpawner.new())
	spawner.players[&"hero"] = _swordsman()
	var debug = add(AggroDebugDraw.new())
	for move in [&"right", &"right-arc"]:
		for yaw in [0.0, 0.7, PI / 2.0, -2.4]:
			await solo()
			client.controls.look = Vector3.FORWARD.rotated(Vector3.UP, yaw)
			await frames(10)
			var model = spawner.get_node_of(client.me)
			near(model.global_rotation.y, yaw)
			var blade = model.get_node("Blade").global_position
			var other_side = model.to_global(Vector3(-2.0, 1.0, 0.0))
			var struck = await spawn("dummy", blade + Vector3.DOWN)
			var spared = await spawn("dummy", other_side + Vector3.DOWN)
			client.press(move)
			await until(func(): return client.me.motion)
			check(
				client.get_telegraphs(client.me)[0].contains(blade), "the telegraph has the blade"
			)
			await until(func(): return client.get_hitboxes(client.me))
			var volume = client.get_hitboxes(client.me)[0]
			check(volume.contains(blade), "the hitbox has the blade")
			check(not volume.contains(other_side), "the hitbox is on one side")
			var rim = model.to_global(Vector3(2.5, 1.0 if move == &"right" else 0.0, 0.0))
			check(_is_drawn_at(debug, rim), "the hitbox is drawn at the blade")
			check(not _is_drawn_at(debug, rim * Vector3(-1, 1, -1)), "and not on the other side")
			await frames(30)
			same([struck.health, spared.health], [990, 1000])


func test_an_enemys_swing_hits_a_player_who_stands_at_its_blade():
	await solo()
	var spawner = add(AggroSpawner.new())
	spawner.enemies[&"swinger"] = _swordsman()
	var model = spawner.get_node_of(await spawn("swinger", Vector3(5, 0, -6)))
	for side in [-1.0, 1.0]:
		var place = model.to_global(Vector3(2.0 * side, 0.0, 0.0))
		client.command({"type": "teleport", "player": "player", "to": place})
		await frames(120)
		same(client.me.health < 100, side > 0.0)


func test_velocity_is_in_global_axes_and_in_the_bodys_own():
	await solo()
	client.controls.look = Vector3.RIGHT
	client.controls.travel = Vector3.BACK
	await frames(60)
	near(client.me.velocity, Vector3.BACK * 6.0, 0.1)
	near(client.me.local_velocity, Vector3.RIGHT * 6.0, 0.1)
	check(client.me.position.z > 5.0, "the player has gone toward +Z")
