extends "case.gd"


func test_a_loaded_fight_goes_on_from_its_save():
	await solo()
	var dummy = await spawn("dummy", Vector3(2, 0, 0))
	client.press(&"right")
	await frames(60)
	var save = client.save_solo()
	client.command({"type": "damage", "enemy": dummy.id, "amount": 500})
	client.command({"type": "teleport", "player": "player", "to": Vector3(5, 0, 5)})
	await frames(20)
	same(dummy.health, 490)
	same(client.load_solo(save), OK)
	await until(func(): return client.live and client.get_enemies())
	var loaded = client.get_enemies()[0]
	same([loaded.kind, loaded.health, client.load_notes.size()], [&"dummy", 990, 0])
	near(loaded.position, Vector3(2, 0, 0))
	near(client.me.position, Vector3.ZERO)


func test_a_damaged_save_is_refused_in_words_and_the_fight_goes_on():
	await solo()
	var save = client.save_solo()
	save[40] ^= 1
	same(client.load_solo(save), ERR_FILE_CORRUPT)
	check("damaged" in client.load_error, client.load_error)
	same(client.load_solo(PackedByteArray()), ERR_FILE_CORRUPT)
	var tick = client.tick
	await frames(10)
	check(client.live and client.tick > tick, "the fight goes on")


func test_a_load_notes_what_a_patched_pack_lacks():
	await solo()
	await spawn("dummy", Vector3(2, 0, 0))
	var save = client.save_solo()
	var source = FileAccess.get_file_as_string("res://pack/pack.kdl")
	DirAccess.make_dir_recursive_absolute("user://patched")
	var file = FileAccess.open("user://patched/pack.kdl", FileAccess.WRITE)
	file.store_string(source.replace("enemy dummy", "enemy mannequin"))
	file.close()
	client.pack_path = "user://patched"
	same(client.load_solo(save), OK)
	same(client.load_notes.size(), 1)
	check('"dummy"' in client.load_notes[0], client.load_notes[0])


func test_there_is_no_save_without_a_fight():
	client = add(AggroClient.new())
	check(client.save_solo().is_empty(), "the save is empty")
	expect_error("there is no fight")
