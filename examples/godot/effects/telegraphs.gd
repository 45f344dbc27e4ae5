extends Node3D
## Marks the floor where each enemy's next blow will land. The mark is full as the blow lands.

const WARNING_SECONDS: float = 0.75
## A blade that turns through more than this many radians is marked by a fan, not a strip.
const SWING: float = 0.6
const PLAIN: Color = Color(1.0, 0.25, 0.16)
const PARRYABLE: Color = Color(1.0, 0.66, 0.16)
const UNGUARDABLE: Color = Color(0.86, 0.25, 1.0)

@export var client: AggroClient


func _process(_delta: float) -> void:
	var used: int = 0
	for enemy: AggroFigure in client.get_enemies():
		if not (enemy.motion and enemy.hostile):
			continue
		var coming: Array[AggroVolume] = client.get_telegraphs(enemy)
		if coming.is_empty() or coming[0].time_until > WARNING_SECONDS:
			continue
		if used == get_child_count():
			add_child(FloorMark.new())
		_mark(get_child(used) as FloorMark, enemy, coming)
		used += 1
	for index: int in get_child_count():
		(get_child(index) as FloorMark).visible = index < used


## A hitbox that moves comes as one volume for each frame. The mark covers them all.
func _mark(mark: FloorMark, enemy: AggroFigure, coming: Array[AggroVolume]) -> void:
	var first: AggroVolume = coming[0]
	var places: Array[AggroVolume] = []
	var swept: float = 0.0
	for volume: AggroVolume in coming:
		if volume.hitbox == first.hitbox:
			swept += angle_difference(_bearing(places[-1] if places else first), _bearing(volume))
			places.append(volume)
	var last: AggroVolume = places[-1]
	var height: float = _floor_under(last.from)
	if first.shape == AggroVolume.SHAPE_ARC:
		var half_angle: float = last.half_angle + absf(swept) / 2.0
		mark.shape_fan(_at(last.to, height), last.radius, first.facing + swept / 2.0, half_angle)
	elif absf(swept) > SWING:
		_mark_swing(mark, _at(enemy.position, height), places)
	else:
		_mark_thrust(mark, _at(enemy.position, height), places)
	var colour: Color = PARRYABLE if first.parryable else PLAIN if first.guardable else UNGUARDABLE
	var share: float = 1.0 - first.time_until / WARNING_SECONDS
	mark.fill(share, Color(colour, minf(share * 5.0, 1.0)))


## A fan from the enemy's feet, over all that the blade's point passes.
func _mark_swing(mark: FloorMark, feet: Vector3, places: Array[AggroVolume]) -> void:
	var begins: float = _yaw(places[0].to - feet)
	var ends: float = begins
	var reach: float = 0.0
	for volume: AggroVolume in places:
		ends += angle_difference(ends, _yaw(volume.to - feet))
		reach = maxf(reach, feet.distance_to(_at(volume.to, feet.y)) + volume.radius)
	var half_angle: float = absf(ends - begins) / 2.0 + places[0].radius / reach
	mark.shape_fan(feet, reach, (begins + ends) / 2.0, half_angle)


## A strip from the blade's hilt to the furthest that its point goes.
func _mark_thrust(mark: FloorMark, feet: Vector3, places: Array[AggroVolume]) -> void:
	var furthest: Vector3 = feet
	for volume: AggroVolume in places:
		var point: Vector3 = _at(volume.to, feet.y)
		furthest = point if feet.distance_to(point) > feet.distance_to(furthest) else furthest
	mark.shape_strip(_at(places[0].from, feet.y), furthest, places[-1].radius)


## The way that an arc or a blade points, as a `rotation.y`.
static func _bearing(volume: AggroVolume) -> float:
	return volume.facing if volume.shape == AggroVolume.SHAPE_ARC else _yaw(volume.to - volume.from)


static func _yaw(direction: Vector3) -> float:
	return atan2(-direction.x, -direction.z) if direction else 0.0


static func _at(point: Vector3, height: float) -> Vector3:
	return Vector3(point.x, height, point.z)


## The height of the floor, which is far below a blow that comes from the air.
func _floor_under(point: Vector3) -> float:
	var query: PhysicsRayQueryParameters3D = PhysicsRayQueryParameters3D.create(
		point + Vector3.UP * 0.3, point + Vector3.DOWN * 20.0
	)
	return get_world_3d().direct_space_state.intersect_ray(query).get("position", Vector3.ZERO).y
