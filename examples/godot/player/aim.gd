class_name Aim
## Finds points on enemies to aim at. Where a blow or a shot lands is for the client to judge.

const RANGE: float = 60.0


## The point in an enemy that is nearest to [param from].
static func nearest(client: AggroClient, enemy: AggroFigure, from: Vector3) -> Vector3:
	var found: Vector3 = enemy.get_centre()
	for part: AggroPart in client.get_parts(enemy):
		if part.volume:
			var volume: AggroVolume = part.volume
			var at: Vector3 = Geometry3D.get_closest_point_to_segment(from, volume.from, volume.to)
			found = at if from.distance_to(at) < from.distance_to(found) else found
	return found


## The middle of the first of these parts that the enemy still has, or else of its body.
static func part_of(client: AggroClient, enemy: AggroFigure, names: Array[StringName]) -> Vector3:
	for wanted: StringName in names:
		for part: AggroPart in client.get_parts(enemy):
			if part.name == wanted and part.volume:
				return part.volume.get_centre()
	return enemy.get_centre()


## What is in the middle of the screen: an enemy, the level, or a point in the far distance.
static func under_crosshair(client: AggroClient, lens: Camera3D) -> Vector3:
	var ahead: Vector3 = -lens.global_basis.z
	# What lies between the camera and the player is not aimed at.
	var start: float = maxf((client.me.position - lens.global_position).dot(ahead), 0.0) + 1.0
	var from: Vector3 = lens.global_position + ahead * start
	var to: Vector3 = from + ahead * RANGE
	var query: PhysicsRayQueryParameters3D = PhysicsRayQueryParameters3D.create(from, to)
	to = lens.get_world_3d().direct_space_state.intersect_ray(query).get("position", to)
	for enemy: AggroFigure in client.get_enemies():
		if enemy.health <= 0 or not enemy.hostile:
			continue
		var parts: Array[AggroPart] = client.get_parts(enemy)
		if parts.is_empty():
			var top: Vector3 = enemy.position + Vector3.UP * enemy.height
			to = _stop_at(from, to, enemy.position, top, enemy.radius)
		for part: AggroPart in parts:
			if part.volume:
				to = _stop_at(from, to, part.volume.from, part.volume.to, part.volume.radius)
	return to


## Ends a line in a capsule, if it passes through that.
static func _stop_at(from: Vector3, to: Vector3, a: Vector3, b: Vector3, radius: float) -> Vector3:
	var ends: PackedVector3Array = Geometry3D.get_closest_points_between_segments(from, to, a, b)
	return ends[0] if ends[0].distance_to(ends[1]) < radius else to
