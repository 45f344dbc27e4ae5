class_name Report
extends Node
## Counts what happens in a fight for `--report`.

## What a confirmed attack on this player is counted as.
const OUTCOMES: Dictionary[int, String] = {
	AggroContact.OUTCOME_HIT: "hits",
	AggroContact.OUTCOME_EVADED: "evades",
	AggroContact.OUTCOME_GUARDED: "guards",
	AggroContact.OUTCOME_PARRIED: "parries",
}
const COUNTS: Array[String] = ["strikes", "outages", "chats", "pings", "most_players", "placings"]

var _fight: Fight
var _counts: Dictionary[String, int] = {}
var _outcome: String = "undecided"
var _outcome_seconds: float = 0.0
var _seconds: float = 0.0
var _height: float = 0.0
var _ride_metres: float = 0.0
var _was_lost: bool = false
var _likeness: Likeness = Likeness.new()
## How often each motion began, each part was struck or broken, and each zone or aid showed.
var _seen: Dictionary[StringName, int] = {}


func _init(fight: Fight) -> void:
	_fight = fight
	process_priority = 100
	for key: String in OUTCOMES.values() + COUNTS:
		_counts[key] = 0
	fight.client.hit_confirmed.connect(_on_hit_confirmed)
	fight.client.figure_appeared.connect(_on_figure_appeared)
	fight.client.ray_fired.connect(_see.bind(&"ray").unbind(1))
	fight.client.zone_appeared.connect(func(zone: AggroZone) -> void: _see(zone.kind, "zone"))
	fight.client.part_broke.connect(
		func(_on: AggroFigure, it: StringName) -> void: _see(it, "broke")
	)
	fight.client.aided.connect(_on_aided)
	fight.player.body.placed.connect(_count.bind("placings"))
	fight.client.won.connect(_decide.bind("won"))
	fight.client.wiped.connect(_decide.bind("wiped"))
	fight.messages.said.connect(_count.bind("chats").unbind(3))
	fight.messages.pinged.connect(_count.bind("pings").unbind(2))


func _process(delta: float) -> void:
	var client: AggroClient = _fight.client
	_seconds += delta
	var is_lost: bool = _fight.hud.shows_connection_lost()
	if is_lost and not _was_lost:
		_count("outages")
	_was_lost = is_lost
	var players: int = client.get_players().size() + int(client.me != null)
	_counts["most_players"] = maxi(_counts["most_players"], players)
	if client.me and client.me.platform:
		_ride_metres += absf(client.me.position.y - _height)
	_height = client.me.position.y if client.me else 0.0
	_counts["most_enemies"] = maxi(_counts.get("most_enemies", 0), client.get_enemies().size())
	if _fight.player.lock_on.target and not _fight.player.lock_on.target.hostile:
		_see(&"friend", "locked")
	for figure: AggroFigure in client.get_figures():
		var actor: Actor = _fight.spawner.get_node_of(figure) as Actor
		if actor:
			_likeness.inspect(actor)


func save(path: String) -> Error:
	var stats: Dictionary = _fight.client.get_stats()
	var report: Dictionary = {
		"outcome": _outcome,
		"outcome_seconds": snappedf(_outcome_seconds, 0.1),
		"seconds": snappedf(_seconds, 0.1),
		"live": _fight.client.live,
		"desyncs": stats["desyncs"],
		"resets": stats["resets"],
		"round_trip_ms": roundi(stats["round_trip"] * 1000.0),
		"ride_metres": snappedf(_ride_metres, 0.1),
		"seen": _seen,
	}
	report.merge(_counts)
	report.merge(_likeness.findings())
	var file: FileAccess = FileAccess.open(path, FileAccess.WRITE)
	if not file:
		return FileAccess.get_open_error()
	return OK if file.store_line(JSON.stringify(report, "  ")) else ERR_FILE_CANT_WRITE


func _on_figure_appeared(figure: AggroFigure) -> void:
	if not figure.motion_started.is_connected(_see):
		figure.motion_started.connect(_see)


func _on_aided(_figure: AggroFigure, aid: AggroAid) -> void:
	for tag: StringName in aid.tags:
		_see(tag, "aid")


func _see(what: StringName, sort: String = "") -> void:
	var key: StringName = "%s %s" % [sort, what] if sort else String(what)
	_seen[key] = _seen.get(key, 0) + 1


func _on_hit_confirmed(contact: AggroContact) -> void:
	if contact.victim.is_me and contact.outcome in OUTCOMES:
		_count(OUTCOMES[contact.outcome])
	elif contact.attacker.is_me and contact.outcome == AggroContact.OUTCOME_HIT:
		_count("strikes")
		if contact.part:
			_see(contact.part, "struck")


func _decide(outcome: String) -> void:
	if _outcome == "undecided":
		_outcome = outcome
		_outcome_seconds = _seconds


func _count(key: String) -> void:
	_counts[key] += 1
