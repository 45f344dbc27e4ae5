class_name Overlay
extends Control
## What is drawn over things in the world: health bars, names, numbers, pings and the lock-on mark.

const INK: Color = Color(0.05, 0.04, 0.09, 0.85)
const ENEMY_HEALTH: Color = Color(0.87, 0.24, 0.2)
const TEXT_SECONDS: float = 0.9
const PING_SECONDS: float = 4.0
## Past this many numbers and pings, the oldest goes.
const MAX_NOTES: int = 64
const LAST_FEW: int = 3

@export var client: AggroClient
@export var spawner: AggroSpawner
@export var lock_on: LockOn

var _notes: Array[Note] = []
var _pain: float = 0.0
var _edges: GradientTexture2D = GradientTexture2D.new()


func _ready() -> void:
	_edges.fill = GradientTexture2D.FILL_RADIAL
	_edges.fill_from = Vector2(0.5, 0.5)
	_edges.fill_to = Vector2(1.05, 1.05)
	_edges.gradient = Gradient.new()
	_edges.gradient.colors = [Color(Color.WHITE, 0.0), Color.WHITE]
	_edges.gradient.offsets = [0.45, 1.0]


func _process(delta: float) -> void:
	_pain = move_toward(_pain, 0.0, delta * 2.0)
	for note: Note in _notes:
		note.age += delta / (TEXT_SECONDS if note.text else PING_SECONDS)
	_notes = _notes.filter(func(note: Note) -> bool: return note.age < 1.0)
	queue_redraw()


func _draw() -> void:
	var shade: Color = Color(INK, 0.55).lerp(Color(0.8, 0.05, 0.05, 0.9), _pain)
	draw_texture_rect(_edges, Rect2(Vector2.ZERO, size), false, shade)
	for figure: AggroFigure in client.get_enemies() + client.get_players():
		if _look_at(figure.position + Vector3.UP * (figure.height + 0.3)):
			_draw_label(figure)
	_draw_pointers()
	var target: AggroFigure = lock_on.target
	if target and _look_at(target.position + Vector3.UP * target.height * 0.62):
		draw_arc(Vector2.ZERO, 11.0, 0.0, TAU, 5, INK, 5.0, true)
		draw_arc(Vector2.ZERO, 11.0, 0.0, TAU, 5, Color.WHITE, 2.0, true)
	for note: Note in _notes:
		if _look_at(note.at):
			_draw_note(note)


## Shows a word or a number that rises from a point and fades.
func float_text(text: String, at: Vector3, colour: Color, emphasis: float = 1.0) -> void:
	var note: Note = Note.new()
	note.text = text
	note.at = at
	note.colour = colour
	note.font_size = roundi(26.0 * emphasis)
	_notes.append(note)
	if _notes.size() > MAX_NOTES:
		_notes.pop_front()


func ping(at: Vector3, colour: Color) -> void:
	float_text("", at, colour)


func flash_edges() -> void:
	_pain = 1.0


## Puts the origin of drawing on a point of the world, unless that is behind the camera.
func _look_at(point: Vector3) -> bool:
	var camera: Camera3D = get_viewport().get_camera_3d()
	if camera.is_position_behind(point):
		return false
	draw_set_transform(camera.unproject_position(point))
	return true


func _draw_label(figure: AggroFigure) -> void:
	var actor: Actor = spawner.get_node_of(figure) as Actor
	if figure.is_player:
		var text: String = figure.player_name + ("" if figure.health > 0 else " has fallen")
		_draw_text(text, Vector2.ZERO, 14, Paint.player_colour(figure.id).lightened(0.35))
	elif not figure.hostile:
		_draw_text(figure.kind.capitalize(), Vector2.ZERO, 14, Paint.COMPANION)
	elif figure.health > 0 and figure.health < figure.max_health and not (actor and actor.title):
		var bar: Rect2 = Rect2(-figure.radius * 50.0, 0.0, figure.radius * 100.0, 4.0)
		draw_rect(bar.grow(1.5), INK)
		bar.size.x *= float(figure.health) / figure.max_health
		draw_rect(bar, ENEMY_HEALTH)


## Points to each enemy off the screen that is attacking this player, or is one of the last.
func _draw_pointers() -> void:
	var camera: Camera3D = get_viewport().get_camera_3d()
	var living: Array[AggroFigure] = client.get_enemies().filter(
		func(enemy: AggroFigure) -> bool: return enemy.hostile and enemy.health > 0
	)
	for enemy: AggroFigure in living:
		if not client.me or camera.is_position_in_frustum(enemy.position + Vector3.UP):
			continue
		var is_attacking: bool = enemy.target == client.me and enemy.motion != &""
		if is_attacking or living.size() <= LAST_FEW:
			var yaw: float = camera.global_rotation.y
			var offset: Vector3 = (enemy.position - client.me.position).rotated(Vector3.UP, -yaw)
			var bearing: Vector2 = Vector2(offset.x, offset.z).normalized()
			var colour: Color = ENEMY_HEALTH if is_attacking else Color(Color.WHITE, 0.5)
			draw_set_transform(size / 2.0 + bearing * size * 0.34, bearing.angle())
			draw_polyline([Vector2(0, -16), Vector2(12, 0), Vector2(0, 16)], colour, 5.0, true)


func _draw_note(note: Note) -> void:
	var colour: Color = Color(note.colour, minf((1.0 - note.age) * 4.0, 1.0))
	if note.text:
		var rise: Vector2 = Vector2(note.drift, -80.0) * ease(note.age, 0.3) + Vector2.UP * 16.0
		_draw_text(note.text, rise, note.font_size, colour)
		return
	var pulse: float = fmod(note.age * PING_SECONDS, 1.0)
	draw_arc(Vector2.ZERO, 34.0 * pulse, 0.0, TAU, 32, Color(colour, 1.0 - pulse), 3.0, true)
	draw_colored_polygon(
		[Vector2.ZERO, Vector2(-11, -30), Vector2(0, -40), Vector2(11, -30)], colour
	)


func _draw_text(text: String, at: Vector2, font_size: int, colour: Color) -> void:
	var font: Font = get_theme_default_font()
	var from: Vector2 = at + Vector2.LEFT * 200.0
	var centred: HorizontalAlignment = HORIZONTAL_ALIGNMENT_CENTER
	draw_string_outline(
		font, from, text, centred, 400.0, font_size, 6, Color(INK, colour.a * INK.a)
	)
	draw_string(font, from, text, centred, 400.0, font_size, colour)


## A floating text, or with no text, a ping.
class Note:
	var text: String
	var at: Vector3
	var colour: Color
	var font_size: int
	var drift: float = randf_range(-50.0, 50.0)
	## The share of its life that has passed.
	var age: float = 0.0
