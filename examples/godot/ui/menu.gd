class_name Menu
extends Node3D
## The title screen, which fills in the options of a fight.

signal chosen

## The pack's encounters, with what the menu calls them.
const ENCOUNTERS: Dictionary[String, String] = {
	"siege": "The siege: three waves, then the Warden",
	"hunt": "The hunt: a wyvern in its eyrie",
	"raid": "The raid: a patrol, a sniper and 150 rats",
	"warden": "The Warden alone",
	"horde": "The barrow: a horde",
}
const CLASSES: Dictionary[String, String] = {
	"knight": "Knight: sword and shield",
	"gunner": "Gunner: rifle and scattergun",
	"healer": "Healer: spells for the party",
}
const DIFFICULTIES: Array[String] = ["easy", "normal", "hard"]
## Where `aggro serve` leaves its certificate when it is run at the top of the repository.
const LOCAL_CERTIFICATE: String = "../../.aggro/cert.pem"

var options: Options
## Why the last fight ended, if the player did not leave it.
var notice: String = ""

var _time: float = 0.0

@onready var _encounter: OptionButton = %Encounter
@onready var _class: OptionButton = %Class
@onready var _difficulty: OptionButton = %Difficulty
@onready var _name: LineEdit = %Name
@onready var _server: LineEdit = %Server
@onready var _room: LineEdit = %Room
@onready var _certificate: LineEdit = %Certificate
@onready var _camera: Camera3D = $Camera


func _ready() -> void:
	Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
	(%Notice as Label).text = notice
	for title: String in ENCOUNTERS.values():
		_encounter.add_item(title)
	for title: String in CLASSES.values():
		_class.add_item(title)
	for difficulty: String in DIFFICULTIES:
		_difficulty.add_item(difficulty.capitalize())
	_encounter.select(maxi(ENCOUNTERS.keys().find(options.encounter), 0))
	_class.select(maxi(CLASSES.keys().find(options.player_class), 0))
	_difficulty.select(DIFFICULTIES.find(options.difficulty if options.difficulty else "normal"))
	_name.text = options.name
	_server.text = options.server
	_room.text = options.room
	_certificate.text = options.cert
	if not options.cert and FileAccess.file_exists(LOCAL_CERTIFICATE):
		_certificate.text = LOCAL_CERTIFICATE
	(%Solo as Button).pressed.connect(_choose.bind(false, false))
	(%Join as Button).pressed.connect(_choose.bind(true, false))
	(%Spectate as Button).pressed.connect(_choose.bind(true, true))
	(%Quit as Button).pressed.connect(get_tree().quit)
	(%Solo as Button).grab_focus()


func _process(delta: float) -> void:
	_time += delta
	_camera.h_offset = sin(_time * 0.25) * 0.25


func _choose(is_online: bool, spectates: bool) -> void:
	options.encounter = "" if spectates else ENCOUNTERS.keys()[_encounter.selected]
	options.difficulty = "" if spectates else DIFFICULTIES[maxi(_difficulty.selected, 0)]
	options.player_class = "" if spectates else CLASSES.keys()[_class.selected]
	options.name = _entry(_name)
	options.server = _entry(_server) if is_online else ""
	options.room = _entry(_room)
	options.cert = _certificate.text.strip_edges()
	options.spectate = spectates
	chosen.emit()


func _entry(field: LineEdit) -> String:
	return field.text.strip_edges() if field.text.strip_edges() else field.placeholder_text
