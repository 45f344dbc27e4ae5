class_name Feedback
extends Node3D
## Turns the fight's events into sparks, flashes, numbers, sounds and shakes.
##
## A blow by or on this player is felt when it is predicted, and counted when it is confirmed. Other
## players' blows show only as a change of health.

const SPARKS: PackedScene = preload("sparks.tscn")
const SHARD: Mesh = preload("shard.tres")
const STEEL: Color = Color(1.0, 0.85, 0.5)
const BLOOD: Color = Color(1.0, 0.25, 0.2)
const HEALING: Color = Color(0.45, 1.0, 0.5)
const GLINT: Color = Color(0.65, 0.85, 1.0)
const WEAK: Color = Color(1.0, 0.55, 0.1)
const TRACER_SECONDS: float = 0.14
## A blow of this much damage gets a larger number.
const HEAVY_DAMAGE: int = 25

@export var client: AggroClient
@export var spawner: AggroSpawner
@export var camera: FollowCamera
@export var overlay: Overlay
@export var crosshair: Crosshair
@export var sounds: Sounds

var _last_report: int = 0


func _ready() -> void:
	spawner.spawned.connect(_on_spawned)
	client.hit_predicted.connect(_on_hit_predicted)
	client.hit_confirmed.connect(_on_hit_confirmed)
	client.ray_fired.connect(_on_ray_fired)
	client.part_broke.connect(_on_part_broke)
	client.shot_appeared.connect(func(it: AggroShot) -> void: sounds.play_at(&"shot", it.position))
	client.shot_vanished.connect(func(it: AggroShot) -> void: _spark(it.position, STEEL, 8))
	client.wave_started.connect(sounds.play.bind(&"wave").unbind(1))
	client.won.connect(sounds.play.bind(&"victory"))
	client.wiped.connect(sounds.play.bind(&"wipe"))


func _on_spawned(node: Node, _subject: RefCounted) -> void:
	var actor: Actor = node as Actor
	if actor:
		actor.swung.connect(_on_swung.bind(actor))
		actor.began.connect(_on_motion_started.bind(actor))
		actor.health_changed.connect(_on_health_changed.bind(actor))


func _on_motion_started(motion: StringName, actor: Actor) -> void:
	if motion in actor.voices:
		sounds.play_at(actor.voices[motion], actor.position)
		if actor.title:
			camera.shake(0.7)


func _on_swung(volume: AggroVolume, actor: Actor) -> void:
	if not actor.get_blade():
		_ripple(actor.position, volume.radius, actor.trail_colour)
		sounds.play_at(&"heal" if actor.kit and actor.kit.style else &"wave", actor.position, 1.4)
		return
	sounds.play_at(&"swing", actor.position, randf_range(1.7, 1.9) / actor.figure.height)
	if actor.figure.motion not in actor.quakes:
		return
	var is_round: bool = volume.half_angle > 3.0
	var centre: Vector3 = volume.from
	if volume.shape == AggroVolume.SHAPE_CAPSULE:
		centre = Vector3(volume.to.x, actor.position.y, volume.to.z)
	elif not is_round:
		centre += Vector3.FORWARD.rotated(Vector3.UP, volume.facing) * volume.radius * 0.8
	_ripple(centre, volume.radius * 2.0 if is_round else 1.5, actor.trail_colour)
	_spark(centre, actor.trail_colour, 40, 1.6)
	sounds.play_at(&"slam", centre)
	camera.shake(clampf(1.0 - centre.distance_to(camera.position) / 16.0, 0.0, 0.8))


func _on_health_changed(health: int, previous: int, actor: Actor) -> void:
	var figure: AggroFigure = actor.figure
	if health < previous:
		actor.flash(_glare(figure) if figure.hostile else Color(BLOOD, 0.6))
	else:
		actor.flash(HEALING)
		_ripple(figure.position, 1.6, HEALING)
		_spark(_chest(figure), HEALING, 20, 0.6)
		overlay.float_text("+%d" % (health - previous), _chest(figure), HEALING)
		sounds.play_at(&"heal", figure.position, 1.0)
	if health <= 0 and previous > 0:
		_spark(_chest(figure), actor.trail_colour, roundi(figure.height * 12.0))


func _on_hit_predicted(contact: AggroContact) -> void:
	var victim: AggroFigure = contact.victim
	var point: Vector3 = contact.point
	match contact.outcome:
		AggroContact.OUTCOME_HIT when victim.is_me and contact.by_zone:
			_impact(point, BLOOD, &"hurt", 0.25)
		AggroContact.OUTCOME_HIT when victim.is_me:
			_impact(point, BLOOD, &"hurt", 0.6)
			overlay.flash_edges()
			Input.start_joy_vibration(0, 0.4, 0.8, 0.18)
		AggroContact.OUTCOME_HIT:
			_impact(point, WEAK if _is_weak(contact) else STEEL, &"hit", 0.3)
			crosshair.mark_hit(WEAK if _is_weak(contact) else Color.WHITE)
			if not (contact.is_shot or contact.by_zone):
				_hit_stop(0.07 if contact.damage >= HEAVY_DAMAGE else 0.035)
			Input.start_joy_vibration(0, 0.5, 0.0, 0.06)
			var actor: Actor = spawner.get_node_of(victim) as Actor
			if actor:
				actor.flash(_glare(victim))
		AggroContact.OUTCOME_GUARDED:
			_impact(point, GLINT, &"guard", 0.3)
		AggroContact.OUTCOME_PARRIED:
			_impact(point, STEEL, &"parry", 0.55)
			_ripple(victim.position, 2.5, STEEL)
			_hit_stop(0.2)
			overlay.float_text("Parried!", point, STEEL, 1.3)
		AggroContact.OUTCOME_EVADED when victim.is_me:
			overlay.float_text("Evaded", point, GLINT, 0.8)


func _on_hit_confirmed(contact: AggroContact) -> void:
	if contact.damage > 0:
		var colour: Color = STEEL.lightened(0.4) if contact.victim.hostile else BLOOD
		var emphasis: float = 1.45 if contact.damage >= HEAVY_DAMAGE else 1.0
		if _is_weak(contact):
			overlay.float_text("%d!" % contact.damage, contact.point, WEAK, emphasis * 1.3)
		else:
			overlay.float_text(str(contact.damage), contact.point, colour, emphasis)
	if contact.shielded > 0:
		overlay.float_text("(%d)" % contact.shielded, contact.point, GLINT)


func _on_ray_fired(ray: AggroRay) -> void:
	var from: Vector3 = ray.from.move_toward(ray.to, 0.6)
	if from.distance_to(ray.to) > 0.1:
		var tracer: MeshInstance3D = MeshInstance3D.new()
		var along: Basis = Basis(Quaternion(Vector3.UP, from.direction_to(ray.to)))
		tracer.mesh = SHARD
		tracer.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
		tracer.transform = Transform3D(along, from.lerp(ray.to, 0.5))
		tracer.scale = Vector3(0.12, from.distance_to(ray.to), 0.12)
		add_child(tracer)
		var thin: Vector3 = tracer.scale * Vector3(0.05, 1.0, 0.05)
		var tween: Tween = tracer.create_tween()
		tween.tween_property(tracer, "scale", thin, TRACER_SECONDS)
		tween.tween_callback(tracer.queue_free)
	_spark(ray.to, STEEL, 5, 0.6)
	# The pellets of one blast share its flash and its sound.
	if _last_report != Engine.get_process_frames():
		_last_report = Engine.get_process_frames()
		_spark(from, WEAK, 8, 0.4)
		sounds.play_at(&"gun", from)
		if ray.attacker.is_me:
			camera.shake(0.25)


func _on_part_broke(figure: AggroFigure, part: StringName) -> void:
	var at: Vector3 = Aim.part_of(client, figure, [part, &"stump"])
	_spark(at, BLOOD, 50, 1.6)
	overlay.float_text("%s severed!" % part.capitalize(), at, WEAK, 1.6)
	sounds.play_at(&"parry", at, 0.6)


func _is_weak(contact: AggroContact) -> bool:
	var actor: Actor = spawner.get_node_of(contact.victim) as Actor
	return actor != null and contact.part in actor.weak_parts


func _impact(at: Vector3, colour: Color, sound: StringName, shake: float) -> void:
	_spark(at, colour, 16)
	sounds.play_at(sound, at)
	camera.shake(shake)


## Slows time for a moment. Only solo play can, since a server's clock waits for no one.
func _hit_stop(seconds: float) -> void:
	if client.server.is_empty() and Engine.time_scale == 1.0:
		Engine.time_scale = 0.15
		var timer: SceneTreeTimer = get_tree().create_timer(seconds, true, false, true)
		timer.timeout.connect(Engine.set_time_scale.bind(1.0))


func _spark(at: Vector3, colour: Color, count: int, size: float = 1.0) -> void:
	var sparks: CPUParticles3D = SPARKS.instantiate()
	sparks.position = at
	sparks.scale *= size
	sparks.color = colour
	sparks.amount = count
	add_child(sparks)
	sparks.emitting = true


func _ripple(at: Vector3, radius: float, colour: Color) -> void:
	var mark: FloorMark = FloorMark.new()
	var spread: Callable = func(share: float) -> void:
		mark.shape_fan(at, lerpf(0.3, radius, ease(share, 0.3)))
		mark.fill(1.0, Color(colour, 1.0 - share))
	spread.call(0.0)
	add_child(mark)
	var tween: Tween = mark.create_tween()
	tween.tween_method(spread, 0.0, 1.0, 0.45)
	tween.tween_callback(mark.queue_free)


## The flash of an enemy that is struck. A large one's is fainter, since it fills the screen.
func _glare(enemy: AggroFigure) -> Color:
	return Color(Color.WHITE, minf(0.28 / enemy.radius, 0.7))


func _chest(figure: AggroFigure) -> Vector3:
	return figure.position + Vector3.UP * figure.height * 0.62
