extends Node3D
## Marks the floor where each enemy's next blow will land. The mark is full as the blow lands.

const WARNING_SECONDS: float = 0.75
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
		_mark(get_child(used) as FloorMark, coming)
		used += 1
	for index: int in get_child_count():
		(get_child(index) as FloorMark).visible = index < used


## A hitbox that moves comes as one volume for each frame. The mark covers them all.
func _mark(mark: FloorMark, coming: Array[AggroVolume]) -> void:
	var first: AggroVolume = coming[0]
	var last: AggroVolume = first
	var swept: float = 0.0
	for volume: AggroVolume in coming:
		if volume.hitbox == first.hitbox:
			swept += angle_difference(last.facing, volume.facing)
			last = volume
	var height: float = _floor_under(last.from)
	var start: Vector3 = Vector3(first.from.x, height, first.from.z)
	var end: Vector3 = Vector3(last.to.x, height, last.to.z)
	if first.shape == AggroVolume.SHAPE_ARC:
		var half_angle: float = last.half_angle + absf(swept) / 2.0
		mark.shape_fan(end, last.radius, first.facing + swept / 2.0, half_angle)
	else:
		mark.shape_strip(start, end, last.radius)
	var colour: Color = PARRYABLE if first.parryable else PLAIN if first.guardable else UNGUARDABLE
	var share: float = 1.0 - first.time_until / WARNING_SECONDS
	mark.fill(share, Color(colour, minf(share * 5.0, 1.0)))


## The height of the floor, which is far below a blow that comes from the air.
func _floor_under(point: Vector3) -> float:
	var query: PhysicsRayQueryParameters3D = PhysicsRayQueryParameters3D.create(
		point + Vector3.UP * 0.3, point + Vector3.DOWN * 20.0
	)
	return get_world_3d().direct_space_state.intersect_ray(query).get("position", Vector3.ZERO).y
