class_name Crosshair
extends Control
## A gun's sights in the middle of the screen, with its ammunition and the progress of a reload.

const INK: Color = Color(0.05, 0.04, 0.09, 0.7)
const BRASS: Color = Color(1.0, 0.82, 0.4)

@export var client: AggroClient
@export var player: Player

var _hit_colour: Color = Color.TRANSPARENT


func _process(delta: float) -> void:
	var kit: Kit = player.get_kit()
	visible = kit != null and kit.style == Kit.Style.GUN and client.me.health > 0
	_hit_colour.a = move_toward(_hit_colour.a, 0.0, delta * 5.0)
	queue_redraw()


func _draw() -> void:
	var kit: Kit = player.get_kit()
	if not (kit and kit.ammunition):
		return
	# The gap is as wide as the gun's spread, which its reach stands for.
	var gap: float = 130.0 / kit.reach
	for quarter: int in 4:
		var way: Vector2 = Vector2.RIGHT.rotated(quarter * PI / 2.0)
		draw_line(way * (gap - 1.0), way * (gap + 13.0), INK, 6.0)
		draw_line(way * gap, way * (gap + 12.0), Color.WHITE, 3.0)
		way = way.rotated(PI / 4.0)
		draw_line(way * 10.0, way * 20.0, _hit_colour, 3.0, true)
	var most: int = client.get_meter_max(kit.ammunition)
	for index: int in most:
		var cell: Rect2 = Rect2(64.0 + index * 10.0, 40.0, 6.0, 18.0)
		draw_rect(cell.grow(1.5), INK)
		if index < client.get_meter(kit.ammunition):
			draw_rect(cell, BRASS)
	if "reload" in client.me.motion:
		var end: float = TAU * client.me.motion_progress - PI / 2.0
		draw_arc(Vector2.ZERO, 42.0, -PI / 2.0, end, 40, BRASS, 3.0, true)


func mark_hit(colour: Color) -> void:
	_hit_colour = colour
