extends "case.gd"

const PACK = "res://exported"


func _write(file, text):
	DirAccess.make_dir_recursive_absolute(PACK.path_join(file).get_base_dir())
	FileAccess.open(PACK.path_join(file), FileAccess.WRITE).store_string(text)


func _marker(region, title, at):
	var marker = add(Marker3D.new(), region)
	marker.name = title
	marker.position = at
	return marker


## A hall with a pillar, and a wing behind a gate that leads off one corner to +X and -Z. The region
## itself stands off the origin.
func _lopsided():
	var region = add(NavigationRegion3D.new())
	region.name = "OldCrypt"
	region.position = Vector3(30, 2, -10)
	add_box(Vector3(16, 1, 16), Vector3(0, -0.5, 0), region)
	add_box(Vector3(4, 1, 12), Vector3(6, -0.5, -14), region)
	add_box(Vector3(0.8, 5, 0.8), Vector3(-3, 2.5, -3), region)
	_marker(region, "Door", Vector3(-3, 0, 3)).rotation.y = 0.9
	_marker(region, "FarEnd", Vector3(6, 0, -18))
	_marker(region, "Rock", Vector3(2, 0, 2)).set_meta(&"aggro_item", "rock")
	add_box(Vector3(4, 3, 4), Vector3(6, 1.5, -17), region, Area3D.new()).name = "Wing"
	var gate = add_box(Vector3(4.4, 3, 0.2), Vector3(6, 1.5, -11), region, Area3D.new())
	gate.name = "Grate"
	gate.set_meta(&"aggro_gate", true)
	var link = add(NavigationLink3D.new(), region)
	link.start_position = Vector3(-6, 0, 6)
	link.end_position = Vector3(6, 0, 6)
	var way = add(Path3D.new(), region)
	way.name = "Raft"
	way.set_meta(&"aggro_platform", Vector2(2, 3))
	way.set_meta(&"aggro_settings", 'wait="9s"')
	way.curve = Curve3D.new()
	for stop in [Vector3(9, 0, 4), Vector3(14, 2, 4)]:
		way.curve.add_point(stop)
	region.navigation_mesh = NavigationMesh.new()
	region.navigation_mesh.geometry_parsed_geometry_type = (
		NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	)
	return region


## `.ci/godot` also gives this pack to `aggro check`.
func test_a_lopsided_level_is_played_where_the_scene_has_it():
	_write(
		"pack.kdl",
		"""pack format=1
		class hero { move fire shot }
		motion shot 10 { ray 2 damage=1 }
		enemy ghoul { brain still }
		brain still { idle }
		encounter vigil { entrance door; spawn ghoul at=far-end }
		"""
	)
	var region = _lopsided()
	region.bake_navigation_mesh(false)
	same(AggroLevelExport.new().save(region, PACK), "")
	same(AggroPack.check(PACK), [])
	client = add(AggroClient.new())
	client.pack_path = PACK
	await solo()
	same([client.level_name, client.is_gate_closed(&"grate")], [&"old-crypt", true])
	near(client.me.position, Vector3(27, 2, -7))
	var text = FileAccess.get_file_as_string(PACK + "/levels/old-crypt.kdl")
	check('marker "door" "27 2 7" facing=-51.566' in text, text)
	near(client.get_enemies()[0].position, Vector3(36, 2, -28))
	near(client.get_platform(&"raft").position, Vector3(39, 2, -6))
	near(client.get_platform(&"raft").size, Vector2(2, 3))
	for end in client.get_level_outline():
		check(end.z > -18.0 or end.x > 34.0, "the floor at %s is the hall's or the wing's" % end)
	var rays = record(client.ray_fired)
	client.controls.aim = client.aim_at(&"fire", Vector3(27, 3, -13))
	client.press(&"fire")
	await until(func(): return rays)
	near(rays[0][0].to, Vector3(27, 3, -12.6), 0.1)


func test_an_export_needs_a_bake_and_spares_a_file_that_someone_wrote():
	var region = _lopsided()
	region.name = "Cellar"
	check("Bake" in AggroLevelExport.new().save(region, PACK))
	region.bake_navigation_mesh(false)
	_write("levels/cellar.obj", "# Mine.")
	check("cellar.obj was not exported" in AggroLevelExport.new().save(region, PACK))
	same(FileAccess.get_file_as_string(PACK + "/levels/cellar.obj"), "# Mine.")
	check(not FileAccess.file_exists(PACK + "/levels/cellar.kdl"))
