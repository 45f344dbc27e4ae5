extends "case.gd"


func test_autostart_plays_the_projects_pack():
	client = AggroClient.new()
	client.autostart = AggroClient.AUTOSTART_SOLO
	var gates = record(client.gate_changed)
	add(client)
	await until(func(): return client.live and gates)
	same(client.state, AggroClient.STATE_PLAYING)
	same([client.level_name, client.encounter_name, client.me.kind], [&"yard", &"empty", &"hero"])
	same(gates, [[&"door", true]])


func test_a_press_waits_for_the_move_before_it_but_only_so_long():
	await solo()
	var begun = record(client.move_began)
	client.press(&"right")
	await frames(5)
	client.press(&"dodge")
	await frames(27)
	same(begun, [[&"right"]])
	client.press(&"dodge")
	await frames(20)
	same(begun, [[&"right"], [&"dodge"]])


func test_a_hit_is_predicted_and_then_confirmed_with_one_id():
	await solo()
	var dummy = await spawn("dummy", Vector3(2, 0, 0))
	var predicted = record(client.hit_predicted)
	var confirmed = record(dummy.hit_confirmed)
	var changes = record(dummy.health_changed)
	client.press(&"right")
	await frames(60)
	var contact = confirmed[0][0]
	same(contact.id, predicted[0][0].id)
	same([contact.attacker, contact.victim, contact.damage], [client.me, dummy, 10])
	same([contact.outcome, contact.tags], [AggroContact.OUTCOME_HIT, [&"blade"]])
	same(changes, [[990, 1000]])


func test_a_paused_tree_stops_solo_play():
	await solo()
	get_tree().paused = true
	await frames(2)
	var tick = client.tick
	await frames(10)
	same(client.tick, tick)
	get_tree().paused = false
	await frames(10)
	check(client.tick > tick)


func test_a_handler_may_leave_or_start_again():
	await solo()
	var me = client.me
	client.ticking.connect(client.leave, CONNECT_ONE_SHOT)
	await frames(3)
	same([client.state, client.me, me.present], [AggroClient.STATE_IDLE, null, false])
	client.figure_appeared.connect(func(_figure): client.play_solo(), CONNECT_ONE_SHOT)
	await solo()
	same(client.get_figures(), [client.me])


func test_a_mistake_is_an_error_that_names_it():
	await solo()
	client.press(&"fly")
	expect_error('no move "fly". It has: burn')
	client.get_meter(&"mana")
	expect_error('no meter "mana"')
	client.is_gate_closed(&"hatch")
	expect_error('no gate "hatch"')
	client.controls.travel = Vector3(NAN, 0, 0)
	expect_error("controls.travel")
	client.get_parts(null)
	expect_error("null")
	same(client.submit(AggroInput.new()), ERR_UNAVAILABLE)
	expect_error("`ticking`")
	same(
		client.command({"type": "spawn", "kind": "dragon", "at": Vector3.ZERO}),
		ERR_INVALID_PARAMETER
	)
	expect_error("dragon")
	add(AggroPlatformBody.new()).platform = &"raft"
	await frames(2)
	expect_error('no platform "raft"')
	add(AggroClient.new())
	add(AggroSpawner.new())
	expect_error("2 AggroClient nodes")
	await frames(5)
	check(client.live)


func test_play_that_cannot_start_ends_with_the_reason():
	client = add(AggroClient.new())
	var endings = record(client.ended)
	client.pack_path = "res://nowhere"
	client.play_solo()
	expect_error('no pack at "res://nowhere"')
	client.pack_path = ""
	client.encounter = "siege"
	client.play_solo()
	expect_error("siege")
	client.certificate = "res://lost.crt"
	client.play_online()
	expect_error("lost.crt")
	same(endings.map(func(it): return it[0]), [&"pack", &"bad_request", &"certificate"])


func test_a_packs_error_has_its_file_and_line():
	same(AggroPack.create_starter("res://starter"), OK)
	same(AggroPack.check("res://starter"), [])
	same(AggroPack.create_starter("res://starter"), ERR_CANT_CREATE)
	expect_error("not empty")
	FileAccess.open("res://starter/bat.kdl", FileAccess.WRITE).store_string("\nenemy bat helth=3")
	same(AggroPack.open("res://starter"), null)
	expect_error("res://starter/bat.kdl:2:")


func test_a_message_keeps_its_bytes_and_is_held_to_its_limits():
	await solo()
	var received = record(client.message_received)
	same(client.send_message("Zoë 騎士"), OK)
	same(client.send_bytes([0, 255]), OK)
	same(client.send_bytes([65, 0, 66]), OK)
	same(client.send_message("x".repeat(1025)), ERR_INVALID_DATA)
	await until(func(): return received.size() == 3)
	same(received.map(func(it): return it[0].text), ["Zoë 騎士", "", "A\ufffdB"])
	same(received[1][0].data, PackedByteArray([0, 255]))
	same([received[0][0].sender, received[0][0].sender_name], [client.player_id, "player"])
	var lost = record(client.message_undelivered)
	client.send_message("anyone?", 77)
	await until(func(): return lost)
	same(lost, [[client.last_message_id, 77, &"not_found"]])
	check(range(200).any(func(_count): return client.send_message("!") == ERR_BUSY))


func test_a_command_takes_nested_values_but_not_endless_ones():
	await solo()
	var dummy = await spawn("dummy", Vector3(2, 0, 0))
	var gear = {"physical": {"damage": 300}}
	same(client.command({"type": "set_gear", "player": "player", "gear": gear}), OK)
	await frames(10)
	client.press(&"right")
	await frames(60)
	same(dummy.health, 970)
	gear["again"] = gear
	client.command({"type": "set_gear", "player": "player", "gear": gear})
	gear.clear()
	expect_error('"gear" must be')
