class_name Hud
extends Control
## The player's bars, the party, the boss's bar, announcements, and the state of the connection.

const GOLD: Color = Color(1.0, 0.84, 0.5)
const RED: Color = Color(0.95, 0.25, 0.22)
const MAX_PARTY_ROWS: int = 7

@export var client: AggroClient
@export var spawner: AggroSpawner
@export var player: Player
@export var camera: FollowCamera

var _wave: int = 0
var _fade: Tween

@onready var _name: Label = %Name
@onready var _health: Bar = %Health
@onready var _meter: Bar = %Meter
@onready var _charges: Bar = %Charges
@onready var _party: Control = %Party
@onready var _boss: Control = %Boss
@onready var _boss_name: Label = %BossName
@onready var _boss_health: Bar = %BossHealth
@onready var _status: Label = %Status
@onready var _prompt: Label = %Prompt
@onready var _banner: Control = %Banner
@onready var _headline: Label = %Headline
@onready var _byline: Label = %Byline
@onready var _sign: Label = %Sign


func _ready() -> void:
	client.wave_started.connect(_on_wave_started)
	client.phase_entered.connect(_on_phase_entered)
	client.custom_event.connect(_on_custom_event)
	client.won.connect(_announce.bind("Victory", "All is still, for now", GOLD, 8.0))
	client.wiped.connect(_announce.bind("All have fallen", "The fight begins again", RED, 4.5))
	client.restarted.connect(forget_wave)
	spawner.spawned.connect(_on_spawned)
	create_tween().tween_property(%Hints, "modulate:a", 0.0, 2.0).set_delay(20.0)


func _process(_delta: float) -> void:
	_show_player()
	_show_party()
	_show_foes()
	_prompt.text = _advice()
	_sign.text = _trouble()
	_sign.visible = _sign.text != ""


func shows_connection_lost() -> bool:
	return _sign.visible and client.waiting == AggroClient.WAITING_SERVER


func tell(headline: String, byline: String) -> void:
	_announce(headline, byline, Color.WHITE, 3.0 if byline else 0.8)


func forget_wave() -> void:
	_wave = 0


func _show_player() -> void:
	var subject: AggroFigure = camera.subject
	var kit: Kit = player.get_kit()
	_health.visible = subject != null
	_meter.visible = kit != null and kit.bar_meter != &""
	_charges.visible = kit != null and kit.charge_meter != &""
	if subject:
		_name.text = subject.player_name
		_health.show_points(subject.health, subject.max_health)
	if _meter.visible:
		_meter.show_points(client.get_meter(kit.bar_meter), client.get_meter_max(kit.bar_meter))
	if _charges.visible:
		var most: int = client.get_meter_max(kit.charge_meter)
		_charges.colour = kit.charge_colour
		_charges.segments = maxi(floori(float(most) / kit.charge_points), 1)
		_charges.show_points(client.get_meter(kit.charge_meter), most)


func _show_party() -> void:
	var others: Array[AggroFigure] = client.get_players() + _companions()
	others.erase(camera.subject)
	while _party.get_child_count() < mini(others.size(), MAX_PARTY_ROWS):
		_party.add_child(_party.get_child(0).duplicate())
	for index: int in _party.get_child_count():
		var row: Control = _party.get_child(index)
		row.visible = index < others.size()
		if row.visible:
			var bar: Bar = row.get_child(1)
			var other: AggroFigure = others[index]
			var label: Label = row.get_child(0)
			label.text = other.player_name if other.is_player else other.kind.capitalize()
			bar.colour = Paint.friend_colour(other)
			bar.show_points(other.health, other.max_health)


func _companions() -> Array[AggroFigure]:
	return client.get_enemies().filter(func(it: AggroFigure) -> bool: return not it.hostile)


func _show_foes() -> void:
	var living: int = 0
	_boss.visible = false
	for enemy: AggroFigure in client.get_enemies():
		var actor: Actor = spawner.get_node_of(enemy) as Actor
		living += int(enemy.hostile and enemy.health > 0)
		if actor and actor.title and enemy.health > 0:
			_boss.visible = true
			_boss_name.text = actor.title
			_boss_health.show_points(enemy.health, enemy.max_health)
	var lines: PackedStringArray = []
	if _wave > 0 and living > 0 and not _boss.visible:
		lines.append("Wave %d  ·  %d left" % [_wave, living])
	if client.server and client.live:
		lines.append("%d ms" % roundi(client.get_stats()["round_trip"] * 1000.0))
	_status.text = "\n".join(lines)


func _advice() -> String:
	var me: AggroFigure = client.me
	if client.spectator:
		return "Spectating. Attack to watch someone else"
	for other: AggroFigure in client.get_players():
		if me and me.health <= 0 and other.health > 0:
			return "You have fallen. Another player can revive you"
		if me and me.health > 0 and other.health <= 0:
			if other.position.distance_to(me.position) < 3.0:
				return "E or B: revive %s" % other.player_name
	if me and me.health <= 0 and _companions().any(func(it: AggroFigure) -> int: return it.health):
		return "You have fallen. Your companion may revive you"
	return ""


func _trouble() -> String:
	if client.state == AggroClient.STATE_CONNECTING:
		return "Connecting to %s…" % client.server
	match client.waiting:
		AggroClient.WAITING_SERVER:
			return "Connection lost\nNothing can harm you. Trying again…"
		AggroClient.WAITING_ROUND_TRIP:
			return "Your connection is too slow to play"
	return ""


func _on_wave_started(wave: int) -> void:
	# The raid's first wave comes with its alarm, whose banner stays.
	if wave != _wave and not (_fade and _fade.is_running()):
		_announce("Wave %d" % wave, "", Color.WHITE, 1.2)
	_wave = wave


func _on_custom_event(_figure: AggroFigure, event: StringName, _value: float) -> void:
	if event == &"alarm":
		_announce("The alarm is up", "Something stirs behind the walls", RED, 2.5)


func _on_spawned(node: Node, _subject: RefCounted) -> void:
	var actor: Actor = node as Actor
	if actor and actor.figure.is_me:
		var hints: PackedStringArray = []
		for row: Array in Buttons.rows(actor.kit):
			hints.append("%s: %s" % [row[1], row[0].to_lower()])
		(%Hints as Label).text = "    ".join(hints) + "    Esc or Start: all controls"
	if actor and actor.title and actor.figure.health > 0:
		_announce(actor.title, "", GOLD, 2.0)


func _on_phase_entered(figure: AggroFigure, phase: StringName) -> void:
	var actor: Actor = spawner.get_node_of(figure) as Actor
	if actor and phase in actor.phase_titles:
		_announce(actor.phase_titles[phase], "", RED, 1.5)


func _announce(headline: String, byline: String, colour: Color, seconds: float) -> void:
	_headline.text = headline
	_headline.self_modulate = colour
	_byline.text = byline
	_byline.visible = byline != ""
	if _fade:
		_fade.kill()
	_fade = create_tween()
	_fade.tween_property(_banner, "modulate:a", 1.0, 0.3)
	_fade.tween_property(_banner, "modulate:a", 0.0, 0.6).set_delay(seconds)
