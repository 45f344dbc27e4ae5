class_name Options
extends RefCounted
## What to play, from the menu or from the flags after `--`. README.md lists the flags.

const SWITCHES: Array[String] = ["solo", "spectate", "autopilot"]
const TEXTS: Array[String] = [
	"server", "cert", "room", "name", "class", "encounter", "difficulty", "report", "screenshot"
]
const NUMBERS: Array[String] = ["seconds", "seed"]

var solo: bool = false
var spectate: bool = false
var autopilot: bool = false
## The server's HOST:PORT. With none, play is solo.
var server: String = ""
var cert: String = ""
var room: String = "keep"
var name: String = "Hero"
var player_class: String = ""
var encounter: String = ""
var difficulty: String = ""
var report: String = ""
var screenshot: String = ""
var seconds: float = 0.0
var seed: int = 0


## Takes the flags, and gives what is wrong with them, or nothing.
func parse(arguments: PackedStringArray) -> String:
	var left: Array = Array(arguments)
	while left:
		var flag: String = left.pop_front()
		var key: String = flag.substr(2) if flag.begins_with("--") else ""
		if key in SWITCHES:
			set(key, true)
			continue
		if key not in TEXTS + NUMBERS:
			var known: String = ", --".join(PackedStringArray(SWITCHES + TEXTS + NUMBERS))
			return "%s is not a flag of this game. It has --%s." % [flag, known]
		if left.is_empty():
			return "%s needs a value." % flag
		var value: String = left.pop_front()
		if key in NUMBERS and not (value.is_valid_float() and value.to_float() >= 0.0):
			return "%s needs a number of 0 or more, not %s." % [flag, value]
		key = "player_class" if key == "class" else key
		set(key, type_convert(value, typeof(get(key))))
	if spectate and not server:
		return "--spectate needs --server."
	return "--report and --screenshot need --seconds." if _lacks_an_end() else ""


func skips_menu() -> bool:
	return solo or autopilot or server != "" or report != ""


func _lacks_an_end() -> bool:
	return (report != "" or screenshot != "") and seconds == 0.0
