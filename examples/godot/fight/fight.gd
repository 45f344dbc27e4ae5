class_name Fight
extends Node3D
## One visit to a room, solo or online. The scene's nodes each listen to the client by themselves.

## The visit is over, with the reason if it was not the player's choice.
signal left(fault: String)

var _level: Level

@onready var client: AggroClient = $Client
@onready var spawner: AggroSpawner = $Spawner
@onready var player: Player = $Player
@onready var camera: FollowCamera = $Camera
@onready var messages: Messages = $Messages
@onready var hud: Hud = $Screen/Hud
@onready var _debug: Node3D = $Debug
@onready var _pause: PauseMenu = $Screen/Pause


func _ready() -> void:
	client.ticking.connect(_load_level)
	client.updated.connect(_load_level)
	client.gate_changed.connect(_on_gate_changed)
	client.ended.connect(func(_kind: StringName, why: String) -> void: left.emit(why))
	_pause.left.connect(left.emit.bind(""))


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"debug"):
		_debug.visible = not _debug.visible


func begin(options: Options) -> void:
	client.player_name = options.name
	client.player_class = options.player_class
	client.encounter = options.encounter
	client.difficulty = options.difficulty
	client.seed = options.seed
	client.server = options.server
	client.certificate = options.cert
	client.room = options.room
	client.spectator = options.spectate
	_pause.stops_time = options.server.is_empty()
	if options.autopilot:
		$Controls.free()
		add_child(Autopilot.new(self))
	else:
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
	if not options.server:
		var quick_save: QuickSave = QuickSave.new(client)
		quick_save.loaded.connect(_on_loaded)
		quick_save.told.connect(hud.tell)
		add_child(quick_save)
	var error: Error = client.play_online() if options.server else client.play_solo()
	if error and client.state != AggroClient.STATE_ENDED:
		left.emit(client.error_message if client.error_message else error_string(error))


func _load_level() -> void:
	if _level or not client.level_name:
		return
	var path: String = "res://levels/%s.tscn" % client.level_name
	if not ResourceLoader.exists(path):
		left.emit("This room plays the level %s, which the game lacks." % client.level_name)
		client.leave()
		return
	_level = (load(path) as PackedScene).instantiate()
	add_child(_level)
	for gate: StringName in client.get_gate_names():
		_level.move_gate(gate, client.is_gate_closed(gate))


## The level is made again, since only the gates that are closed are announced after a load.
func _on_loaded() -> void:
	hud.forget_wave()
	if _level:
		_level.free()
	_level = null


func _on_gate_changed(gate: StringName, is_closed: bool) -> void:
	if _level:
		_level.move_gate(gate, is_closed)
