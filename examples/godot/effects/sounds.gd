class_name Sounds
extends Node3D
## Plays the files of res://sounds by name. When every voice is busy, the oldest is cut short.

const VOICES: int = 16

var _streams: Dictionary[StringName, AudioStream] = {}
var _next: int = 0


func _ready() -> void:
	for index: int in VOICES:
		var voice: AudioStreamPlayer3D = AudioStreamPlayer3D.new()
		voice.unit_size = 9.0
		voice.volume_db = -9.0
		voice.max_db = -6.0
		voice.attenuation_filter_db = 0.0
		add_child(voice)


func play_at(sound: StringName, at: Vector3, pitch: float = randf_range(0.9, 1.1)) -> void:
	# With no display there is no mixer either, and a sound that has begun would never be freed.
	if DisplayServer.get_name() == "headless":
		return
	if sound not in _streams:
		_streams[sound] = load("res://sounds/%s.wav" % sound)
	var voice: AudioStreamPlayer3D = get_child(_next)
	_next = (_next + 1) % VOICES
	voice.stream = _streams[sound]
	voice.position = at
	voice.pitch_scale = pitch
	voice.play()


## Plays a sound that belongs to no place.
func play(sound: StringName) -> void:
	play_at(sound, get_viewport().get_camera_3d().global_position, 1.0)
