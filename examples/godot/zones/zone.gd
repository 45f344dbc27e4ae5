extends Node3D
## An area that lingers on the floor: a disc, and the particles that rise from it.

const FADE_SECONDS: float = 0.5

@export var colour: Color = Color.WHITE

## The spawner sets this before the node is ready.
var zone: AggroZone

var _mark: FloorMark = FloorMark.new()

@onready var _motes: CPUParticles3D = $Motes


func _ready() -> void:
	_mark.shape_fan(Vector3.ZERO, zone.radius)
	_mark.fill(1.0, colour)
	add_child(_mark)
	_motes.emission_ring_radius = zone.radius * 0.9


func _process(_delta: float) -> void:
	_mark.fill(1.0, Color(colour, minf(zone.time_left / FADE_SECONDS, 1.0)))
	_motes.emitting = zone.time_left > _motes.lifetime
