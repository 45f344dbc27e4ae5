extends "case.gd"


func _part(figure, part):
	return client.get_parts(figure).filter(func(it): return it.name == part)[0]


func test_a_ray_aimed_at_a_part_hits_it_there_and_severs_it():
	await solo()
	var beast = await spawn("beast", Vector3(4, 0, -7))
	var head = _part(beast, &"head").volume.get_centre()
	near(head, Vector3(4, 4, -7))
	var rays = record(client.ray_fired)
	var hits = record(client.hit_confirmed)
	var breaks = record(client.part_broke)
	client.controls.aim = client.aim_at(&"fire", head)
	for _shot in 2:
		client.press(&"fire")
		await frames(30)
	near(client.me.aim, client.controls.aim)
	near(rays[0][0].from.direction_to(rays[0][0].to), rays[0][0].from.direction_to(head))
	same(rays[0][0].attacker, client.me)
	same(hits.map(func(it): return [it[0].part, it[0].breaks]), [[&"head", false], [&"head", true]])
	near(hits[0][0].point, head, 0.6)
	same(breaks, [[beast, &"head"]])
	same([_part(beast, &"head").severed, _part(beast, &"head").volume], [true, null])
	same(_part(beast, &"trunk").broken, false)
	same([client.get_meter(&"ammunition"), client.get_meter_max(&"ammunition")], [1, 3])


func test_a_zone_has_a_scene_for_as_long_as_it_lasts():
	await solo()
	var spawner = add(AggroSpawner.new())
	var scene = Node3D.new()
	add(Marker3D.new(), scene).name = "Flames"
	spawner.zones[&"fire"] = packed(scene)
	await spawn("dummy", Vector3(1, 0, -4))
	var hits = record(client.hit_confirmed)
	client.press(&"burn")
	await until(client.get_zones)
	var zone = client.get_zones()[0]
	var node = spawner.get_node_of(zone)
	same([zone.kind, zone.radius, zone.hostile, zone.attacker], [&"fire", 1.5, false, client.me])
	near(node.get_node("Flames").global_position, Vector3(1, 0, -4))
	await frames(90)
	same([zone.present, is_instance_valid(node)], [false, false])
	check(hits and hits[0][0].by_zone and not hits[0][0].is_shot, "the zone has hit")


func test_a_projectile_points_along_its_flight():
	await solo()
	var spawner = add(AggroSpawner.new())
	client.controls.aim = Vector3(1, 0.5, -1).normalized()
	client.press(&"throw")
	await until(client.get_shots)
	await frames(5)
	var shot = client.get_shots()[0]
	near(shot.velocity, client.controls.aim * 10.0, 0.2)
	near(-spawner.get_node_of(shot).global_basis.z, client.controls.aim)


func test_aid_gives_its_healing_and_shows_its_shield():
	await solo()
	client.command({"type": "damage", "player": "player", "amount": 50})
	await frames(10)
	var aids = record(client.aided)
	client.press(&"mend")
	await until(func(): return aids)
	await frames(5)
	same([aids[0][0], aids[0][1].giver, aids[0][1].healed], [client.me, client.me, 15])
	same([client.me.health, client.me.shield], [65, 30])


func test_a_charge_lasts_while_the_button_is_held():
	await solo()
	client.controls.holding = true
	client.press(&"charge")
	await frames(60)
	same(client.me.motion, &"charge")
	client.controls.holding = false
	await frames(5)
	same(client.me.motion, &"roll")


func test_a_change_of_class_changes_the_scene_and_the_moves():
	await solo()
	var spawner = add(AggroSpawner.new())
	var me = client.me
	var old = spawner.get_node_of(me)
	var spawned = record(spawner.spawned)
	client.press(&"swap")
	await frames(3)
	client.press(&"fire")
	await frames(30)
	same([client.me, me.kind, client.get_move_names()], [me, &"monk", [&"dodge"]])
	same(spawned, [[spawner.get_node_of(me), me]])
	check(not is_instance_valid(old))


func test_debug_drawing_shows_parts_and_zones_until_it_is_hidden():
	await solo()
	var debug = add(AggroDebugDraw.new())
	await spawn("beast", Vector3(4, 0, -7))
	client.press(&"burn")
	await frames(10)
	var points = Array(debug.mesh.surface_get_arrays(0)[Mesh.ARRAY_VERTEX])
	for wanted in [Vector3(4, 4.5, -7), Vector3(1, 0, -5.5), Vector3(20, 0, 20)]:
		check(points.any(func(point): return point.distance_to(wanted) < 0.05), wanted)
	debug.hide()
	await frames(2)
	same(debug.mesh.get_surface_count(), 0)


func test_a_foe_is_hostile_and_a_companion_is_not():
	await solo()
	var foe = await spawn("dummy", Vector3(4, 0, -7))
	var hound = await spawn("hound", Vector3(-4, 0, -7))
	same([foe.hostile, hound.hostile, client.me.hostile], [true, false, false])
