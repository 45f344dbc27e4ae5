class_name Bar
extends Control
## A slanted bar. What was lost lingers for a moment, so that the size of a blow can be seen.

const FRAME: Color = Color(0.05, 0.04, 0.09, 0.8)
const LOST: Color = Color(1.0, 0.9, 0.7)

@export var colour: Color = Color.WHITE
## The number of separate charges in which it is drawn.
@export var segments: int = 1

var _share: float = 1.0
var _lingering: float = 0.0
var _wait: float = 0.0


func _init() -> void:
	mouse_filter = Control.MOUSE_FILTER_IGNORE


func _process(delta: float) -> void:
	_wait -= delta
	if _wait < 0.0:
		_lingering = move_toward(_lingering, _share, delta * 0.6)
	queue_redraw()


func _draw() -> void:
	var width: float = size.x / segments
	for index: int in segments:
		var cell: Rect2 = Rect2(index * width, 0.0, width - (8.0 if segments > 1 else 0.0), size.y)
		var filled: float = _share * segments - index
		var paint: Color = colour if segments == 1 or filled >= 1.0 else colour.darkened(0.55)
		_draw_slant(cell.grow_individual(3.0, 2.0, 3.0, 2.0), 1.0, FRAME)
		_draw_slant(cell, _lingering * segments - index, LOST)
		_draw_slant(cell, filled, paint)


func show_points(points: int, most: int) -> void:
	var share: float = clampf(float(points) / maxi(most, 1), 0.0, 1.0)
	if share < _share:
		_wait = 0.5
	_share = share
	_lingering = maxf(_lingering, share)


func _draw_slant(cell: Rect2, share: float, paint: Color) -> void:
	var run: Vector2 = Vector2(cell.size.x * minf(share, 1.0), 0.0)
	if run.x < 0.5:
		return
	var top: Vector2 = cell.position + Vector2(cell.size.y * 0.25, 0.0)
	var foot: Vector2 = cell.position + Vector2(-cell.size.y * 0.25, cell.size.y)
	var low: Color = paint.darkened(0.3)
	draw_primitive([top, top + run, foot + run, foot], [paint, paint, low, low], [])
