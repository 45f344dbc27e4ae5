extends "case.gd"

var _character: CharacterBody3D
var _travel = Vector3.ZERO
var _placings: Array


func _enter(encounter = "empty", ground = AABB(Vector3(-20, -1, -20), Vector3(40, 1, 40))):
	client = add(AggroClient.new())
	client.encounter = encounter
	add_box(ground.size, ground.get_center())
	_character = CharacterBody3D.new()
	_character.position = Vector3(9, 9, 9)
	var holder = add(CollisionShape3D.new(), _character)
	holder.shape = CapsuleShape3D.new()
	holder.shape.radius = 0.4
	holder.position.y = 1.0
	var body = add(AggroBody.new(), _character)
	body.stepping.connect(_on_stepping)
	add(_character)
	await solo()
	near(_character.position, Vector3.ZERO)
	_placings = record(body.placed)


func _on_stepping(delta):
	_character.velocity = _travel + Vector3.UP * (_character.velocity.y - 20.0 * delta)


func test_the_character_keeps_its_speed_at_any_frame_rate():
	await _enter()
	for frame_ticks in [0.4, 1.0, 3.0]:
		Engine.time_scale = frame_ticks
		await frames(2)
		var from = _character.position
		var ticks = record(client.ticking)
		_travel = Vector3(3, 0, -4)
		await frames(20)
		near(_character.position - from, _travel * ticks.size() / 60.0)
		_travel = Vector3.ZERO
	Engine.time_scale = 1.0
	await frames(5)
	near(client.me.position, _character.position)
	same(_placings, [])


func test_the_scenes_own_wall_stops_the_player():
	await _enter()
	add_box(Vector3(1, 4, 10), Vector3(3, 2, 0))
	_travel = Vector3.RIGHT * 5.0
	await frames(60)
	near(client.me.position, Vector3(2.1, 0, 0))


func test_a_teleport_and_a_move_that_is_too_fast_place_the_character():
	await _enter()
	client.command({"type": "teleport", "player": "player", "to": Vector3(-7, 0, 3)})
	await frames(60)
	near(_character.position, Vector3(-7, 0, 3))
	same(_placings.size(), 1)
	_travel = Vector3.RIGHT * 60.0
	await frames(20)
	check(_character.position.x < 0.0 and _placings.size() > 1, "the character is held back")


func test_knockback_pushes_the_character_once():
	await _enter()
	await spawn("shover", Vector3(0, 0, -1.5))
	await until(func(): return client.me.health < 100)
	await frames(60)
	near(_character.position, Vector3(0, 0, 2), 0.15)
	same(_placings, [])


func test_a_motion_moves_and_turns_the_character():
	await _enter()
	client.controls.look = Vector3.LEFT
	client.press(&"dodge")
	await frames(60)
	near(_character.position, Vector3(-3, 0, 0), 0.1)
	near(_character.rotation.y, PI / 2.0)
	same(_placings, [])


func test_the_character_slides_round_a_solid_enemy_with_no_correction():
	await _enter()
	var boulder = await spawn("boulder", Vector3(0.5, 0, -4))
	check(boulder.solid)
	_travel = Vector3.FORWARD * 5.0
	var nearest = INF
	for _frame in 150:
		await frames(1)
		nearest = minf(nearest, _character.position.distance_to(boulder.position))
	near(nearest, 2.4, 0.05)
	check(_character.position.z < -6.0, "the character has got past")
	same(_placings, [])


func test_the_character_boards_rides_and_leaves_a_lift_with_no_correction():
	await _enter("gorge", AABB(Vector3(-9, -1, -2), Vector3(18, 1, 11)))
	add_box(Vector3(18, 1, 8), Vector3(0, 2.5, -18))
	var lift = AggroPlatformBody.new()
	lift.platform = &"ferry"
	add(lift)
	_travel = Vector3.FORWARD * 5.0
	await until(func(): return _character.position.z < -4.0)
	_travel = Vector3.ZERO
	await frames(5)
	var seat = client.me.position - lift.position
	near(seat.y, 0.0)
	# The ferry goes up, down and up again, at three frame rates.
	for leg in [[3.0, 0.4], [0.0, 3.0], [3.0, 1.0]]:
		Engine.time_scale = leg[1]
		for _frame in 1000:
			await frames(1)
			near(client.me.position - lift.position, seat, 0.03)
			if is_equal_approx(lift.position.y, leg[0]):
				break
		near(lift.position.y, leg[0])
		same([client.me.platform, _character.is_on_floor()], [&"ferry", true])
	_travel = Vector3.FORWARD * 5.0
	await frames(60)
	near(client.me.position, Vector3(0, 3, -17), 0.3)
	same([client.me.platform, _placings], [&"", []])
