extends "case.gd"
## These need a server with the tests' pack, whose address and certificate `.ci/godot` gives.


func _join(player, is_spectator = false):
	var joiner = add(AggroClient.new())
	joiner.server = OS.get_environment("AGGRO_TEST_SERVER")
	joiner.certificate = OS.get_environment("AGGRO_TEST_CERT")
	joiner.cache_dir = ""
	joiner.room = "tests"
	joiner.player_name = player
	joiner.spectator = is_spectator
	joiner.play_online()
	return joiner


## Waits in real time, for at most a minute.
func _await(condition):
	var deadline = Time.get_ticks_msec() + 60000
	while not condition.call() and Time.get_ticks_msec() < deadline:
		OS.delay_msec(10)
		await frames(1)
	check(condition.call(), "what was waited for has happened")


func test_players_and_a_spectator_see_and_hear_each_other():
	var ann = _join("ann")
	var ben = _join("ben")
	await _await(func(): return ann.live and ben.get_players())
	var eve = _join("eve", true)
	await _await(func(): return eve.get_players().size() == 2)
	same([eve.me, eve.player_id], [null, -1])
	var seen = eve.get_players().filter(func(it): return it.player_name == "ann")[0]
	eve.watch(seen)
	var from = seen.position
	ann.controls.travel = Vector3.LEFT
	await _await(func(): return seen.position.x < from.x - 2.0)

	var to_ben = record(ben.message_received)
	var to_eve = record(eve.message_received)
	same(eve.send_message("boo"), ERR_UNAUTHORIZED)
	ann.send_message("psst", ben.player_id)
	ann.send_message("hello")
	await _await(func(): return to_ben.size() == 2 and to_eve)
	var heard = func(it): return [it[0].text, it[0].sender_name, it[0].is_private]
	same(to_ben.map(heard), [["psst", "ann", true], ["hello", "ann", false]])
	same(to_eve.map(heard), [["hello", "ann", false]])

	var left = record(ben.player_left)
	var id = ann.player_id
	ann.free()
	await _await(func(): return left)
	same(left, [[id, "ann"]])


func test_a_refusal_is_printed_if_the_game_does_not_listen_for_it():
	var nameless = _join("")
	await _await(func(): return nameless.state == AggroClient.STATE_ENDED)
	expect_error(nameless.error_message)
	same(nameless.error_kind, &"bad_request")
	var endings = record(nameless.ended)
	nameless.play_online()
	await _await(func(): return endings)
