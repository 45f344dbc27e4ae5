class_name AggroDebugDraw
extends Node3D
## Draws the fight as Aggro judges it, in lines over the game. Hide the node to turn it off.
##
## Live hitboxes and projectiles are red, telegraphs yellow, parts cyan, broken parts grey, zones
## orange, or green if they are harmless, and the edge of the floor white. A body has the colour of
## whoever runs it, and a line leads from each enemy to its master. The server's colour is white.

const HITBOX: Color = Color(1.0, 0.15, 0.15)
const TELEGRAPH: Color = Color(1.0, 0.9, 0.2, 0.45)
const PART: Color = Color(0.2, 0.9, 1.0)
const BROKEN_PART: Color = Color(0.55, 0.55, 0.55)
const HOSTILE_ZONE: Color = Color(1.0, 0.5, 0.1)
const HARMLESS_ZONE: Color = Color(0.3, 1.0, 0.4)
const LEVEL: Color = Color(1.0, 1.0, 1.0, 0.6)

## A whole circle is drawn with this many lines.
const _SIDES: int = 24

## The client to draw. It can be left empty if the scene tree has only one.
@export var client: AggroClient
## Whether to draw live hitboxes and projectiles.
@export var hitboxes: bool = true
## Whether to draw the hitboxes that are still to come.
@export var telegraphs: bool = true
## Whether to draw each body's cylinder and facing, and its parts.
@export var bodies: bool = true
## Whether to draw a line from each enemy to the player whose machine runs it.
@export var masters: bool = true
## Whether to draw zones.
@export var zones: bool = true
## Whether to draw the edges of the pack's floor and platforms, to compare with the scene's.
@export var level: bool = true

## The lines of this frame, in global axes, as one surface with a colour for each vertex.
var mesh: ArrayMesh = ArrayMesh.new()

var _points: PackedVector3Array = []
var _colours: PackedColorArray = []
var _outline: PackedVector3Array = []
var _outline_of: StringName


## The colour of the bodies that a player's machine runs, or with -1, that the server runs.
static func master_colour(player: int) -> Color:
	return Color.from_hsv(fmod(0.6 + player * 0.382, 1.0), 0.7, 1.0) if player >= 0 else Color.WHITE


func _ready() -> void:
	var material: StandardMaterial3D = StandardMaterial3D.new()
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	material.vertex_color_use_as_albedo = true
	material.no_depth_test = true
	material.disable_fog = true
	var lines: MeshInstance3D = MeshInstance3D.new()
	lines.mesh = mesh
	lines.material_override = material
	lines.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	lines.top_level = true
	add_child(lines)
	if not client:
		client = AggroClient.find(self)
	if client:
		client.updated.connect(_redraw)
		client.state_changed.connect(_redraw.unbind(1))


func _redraw() -> void:
	mesh.clear_surfaces()
	if not is_visible_in_tree():
		return
	var feet: Dictionary[int, Vector3] = {}
	# Players come before enemies, so each master's place is known in time.
	for figure: AggroFigure in client.get_figures():
		if figure.is_player:
			feet[figure.id] = figure.position
		elif masters and figure.master in feet:
			_line(figure.position, feet[figure.master], master_colour(figure.master))
		_figure(figure)
	if hitboxes:
		for shot: AggroShot in client.get_shots():
			_capsule(shot.position - shot.velocity / 60.0, shot.position, shot.radius, HITBOX)
	if zones:
		for zone: AggroZone in client.get_zones():
			var colour: Color = HOSTILE_ZONE if zone.hostile else HARMLESS_ZONE
			_arc(zone.position, zone.radius, zone.height, 0.0, PI, colour)
	if level:
		_level()
	if _points:
		var arrays: Array = []
		arrays.resize(Mesh.ARRAY_MAX)
		arrays[Mesh.ARRAY_VERTEX] = _points
		arrays[Mesh.ARRAY_COLOR] = _colours
		mesh.add_surface_from_arrays(Mesh.PRIMITIVE_LINES, arrays)
	_points = []
	_colours = []


func _figure(figure: AggroFigure) -> void:
	if bodies:
		var colour: Color = master_colour(figure.master)
		_arc(figure.position, figure.radius, figure.height, figure.facing, PI, colour)
		_line(figure.position, figure.transform * (Vector3.FORWARD * figure.radius * 1.5), colour)
		for part: AggroPart in client.get_parts(figure):
			if part.volume:
				_volume(part.volume, BROKEN_PART if part.broken else PART)
	if hitboxes and figure.motion:
		for volume: AggroVolume in client.get_hitboxes(figure):
			_volume(volume, HITBOX)
	if telegraphs and figure.motion:
		for volume: AggroVolume in client.get_telegraphs(figure):
			_volume(volume, TELEGRAPH)


func _level() -> void:
	if _outline_of != client.level_name:
		_outline_of = client.level_name
		_outline = client.get_level_outline()
	var colours: PackedColorArray = []
	colours.resize(_outline.size())
	colours.fill(LEVEL)
	_points.append_array(_outline)
	_colours.append_array(colours)
	for platform: AggroPlatform in client.get_platforms():
		var half: Vector3 = Vector3(platform.size.x, 0.0, platform.size.y) / 2.0
		for corner: Vector3 in [half, -half]:
			for mirror: Vector3 in [Vector3(-1.0, 0.0, 1.0), Vector3(1.0, 0.0, -1.0)]:
				_line(platform.position + corner, platform.position + corner * mirror, LEVEL)


func _volume(volume: AggroVolume, colour: Color) -> void:
	if volume.shape == AggroVolume.SHAPE_ARC:
		_arc(volume.from, volume.radius, volume.height, volume.facing, volume.half_angle, colour)
	else:
		_capsule(volume.from, volume.to, volume.radius, colour)


func _arc(
	base: Vector3, radius: float, height: float, facing: float, half: float, colour: Color
) -> void:
	var ahead: Vector3 = Vector3.FORWARD.rotated(Vector3.UP, facing) * radius
	var left: Vector3 = Vector3.UP.cross(ahead)
	var up: Vector3 = Vector3.UP * height
	var is_whole: bool = half > PI - 0.01
	for centre: Vector3 in [base, base + up]:
		_curve(centre, ahead, left, half, colour)
	for angle: float in [0.0, PI / 2.0, PI, -PI / 2.0] if is_whole else [-half, half]:
		var rim: Vector3 = base + ahead * cos(angle) + left * sin(angle)
		_line(rim, rim + up, colour)
		if not is_whole:
			_line(base, rim, colour)
			_line(base + up, rim + up, colour)


func _capsule(from: Vector3, to: Vector3, radius: float, colour: Color) -> void:
	var axis: Vector3 = Vector3.UP if from.is_equal_approx(to) else from.direction_to(to)
	var across: Vector3 = (
		axis.cross(Vector3.UP if absf(axis.y) < 0.9 else Vector3.RIGHT).normalized()
	)
	var sides: Array[Vector3] = [across * radius, axis.cross(across) * radius]
	for side: Vector3 in sides:
		_curve(from, -axis * radius, side, PI / 2.0, colour)
		_curve(to, axis * radius, side, PI / 2.0, colour)
		_line(from + side, to + side, colour)
		_line(from - side, to - side, colour)
	for end: Vector3 in [from, to]:
		_curve(end, sides[0], sides[1], PI, colour)


## Draws the part of a circle that lies within [param half] radians of its radius [param middle].
func _curve(centre: Vector3, middle: Vector3, side: Vector3, half: float, colour: Color) -> void:
	var count: int = maxi(ceili(_SIDES * half / PI), 1)
	var last: Vector3 = centre + middle * cos(half) - side * sin(half)
	for index: int in count:
		var angle: float = lerpf(-half, half, (index + 1.0) / count)
		var next: Vector3 = centre + middle * cos(angle) + side * sin(angle)
		_line(last, next, colour)
		last = next


func _line(from: Vector3, to: Vector3, colour: Color) -> void:
	_points.append(from)
	_points.append(to)
	_colours.append(colour)
	_colours.append(colour)
