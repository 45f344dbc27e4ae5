extends OmniLight3D
## The unsteady light of a fire.

var _time: float = randf() * 100.0

@onready var _steady: float = light_energy


func _process(delta: float) -> void:
	_time += delta
	light_energy = _steady * (1.0 + 0.08 * sin(_time * 9.0) + 0.05 * sin(_time * 23.0))
