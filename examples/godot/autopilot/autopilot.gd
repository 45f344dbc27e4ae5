class_name Autopilot
extends Node
## Plays in a person's place, from what is on the screen and with the same buttons.
##
## It first lets one blow land and dodges another, so that even a short run has each outcome. How it
## attacks is up to the [Tactics] of its class.

## A dodge or a parry begins this many seconds before the blow.
const REACTION: float = 0.13
## No attack begins with a blow this near, since it could not be broken off in time.
const CAUTION: float = 0.5
## The bite of a foe who is lower than this, in metres, is not worth a dodge.
const VERMIN: float = 1.0
const CHAT_SECONDS: float = 12.0

var _fight: Fight
var _client: AggroClient
var _player: Player
var _tactics: Dictionary[Kit.Style, Tactics]
var _was_hit: bool = false
var _has_evaded: bool = false
var _has_struck: bool = false
var _defences: int = 0
var _detour: float = 0.0
var _until_chat: float = 3.0


func _init(fight: Fight) -> void:
	_fight = fight
	_client = fight.client
	_player = fight.player
	_tactics = {
		Kit.Style.BLADE: BladeTactics.new(fight),
		Kit.Style.SPELL: SpellTactics.new(fight),
		Kit.Style.GUN: GunTactics.new(fight),
	}
	_client.hit_confirmed.connect(_on_hit_confirmed)


func _process(delta: float) -> void:
	var me: AggroFigure = _client.me
	_player.travel = Vector3.ZERO
	if not (_client.live and _player.get_kit() and me.health > 0):
		return
	var tactics: Tactics = _tactics[_player.get_kit().style]
	var target: AggroFigure = _player.lock_on.best(me.position, Vector3.ZERO, INF)
	tactics.watch(target, delta)
	_chat(delta, target)
	var danger: AggroVolume = _next_blow(me) if _was_hit else null
	if danger and danger.time_until < REACTION:
		_defend(me, danger)
	elif _is_shot_at(me):
		_player.press(&"dodge")
	elif not (danger or _leave_fire(me) or _recover(me, target)) and target:
		_player.travel = tactics.approach(target)
		if _has_evaded or not _has_struck:
			tactics.attack(target)
		_go_round_walls(delta)


func _next_blow(me: AggroFigure) -> AggroVolume:
	var soonest: AggroVolume = null
	for enemy: AggroFigure in _client.get_enemies():
		if not enemy.hostile or enemy.height < VERMIN:
			continue
		for volume: AggroVolume in _client.get_telegraphs(enemy):
			var is_sooner: bool = volume.time_until < (soonest.time_until if soonest else CAUTION)
			if is_sooner and _would_touch(volume, me):
				soonest = volume
	return soonest


func _would_touch(volume: AggroVolume, me: AggroFigure) -> bool:
	for height: float in [0.7, 1.4]:
		if volume.contains(me.position + Vector3.UP * height, me.radius + 0.3):
			return true
	return false


func _is_shot_at(me: AggroFigure) -> bool:
	for shot: AggroShot in _client.get_shots():
		var soon: Vector3 = shot.position + shot.velocity * REACTION
		if _was_hit and shot.hostile and soon.distance_to(me.get_centre()) < 1.0 + shot.radius:
			return true
	return false


func _defend(me: AggroFigure, blow: AggroVolume) -> void:
	if not _player.can(&"dodge"):
		return
	_defences += 1
	# A roll toward the blow keeps the player inside it, which makes an evade and not a miss.
	_player.travel = Tactics.toward(me, blow.from)
	var parries: bool = _player.get_kit().style == Kit.Style.BLADE and blow.parryable
	_player.press(&"parry" if parries and _has_evaded and _defences % 3 == 0 else &"dodge")


## Walks out of a hostile zone, and says whether it is in one.
func _leave_fire(me: AggroFigure) -> bool:
	for zone: AggroZone in _client.get_zones():
		if zone.hostile and me.position.distance_to(zone.position) < zone.radius + me.radius:
			_player.travel = -Tactics.toward(me, zone.position).rotated(Vector3.UP, 0.9)
			return true
	return false


## Heals, or goes to revive someone, and says whether it did.
func _recover(me: AggroFigure, target: AggroFigure) -> bool:
	if me.health < me.max_health * 0.45 and _player.can(&"heal"):
		_player.press(&"heal")
		return true
	for other: AggroFigure in _client.get_players():
		if other.health <= 0 and (not target or target.target != me):
			_player.travel = Tactics.toward(me, other.position)
			if me.position.distance_to(other.position) < 2.0 and not me.motion:
				_player.press(&"revive")
			return true
	return false


func _go_round_walls(delta: float) -> void:
	_detour -= delta
	if _player.is_on_wall() and _detour < 0.0:
		_detour = 0.4
	if _detour > 0.0:
		_player.travel = _player.travel.rotated(Vector3.UP, 1.3)


func _chat(delta: float, target: AggroFigure) -> void:
	_until_chat -= delta
	if _until_chat < 0.0 and target:
		_until_chat = CHAT_SECONDS
		_fight.messages.say("I have the %s!" % target.kind)
		_fight.messages.ping(target.position)


func _on_hit_confirmed(contact: AggroContact) -> void:
	var is_hit: bool = contact.outcome == AggroContact.OUTCOME_HIT
	if contact.victim.is_me:
		_was_hit = _was_hit or is_hit
		_has_evaded = _has_evaded or contact.outcome == AggroContact.OUTCOME_EVADED
	else:
		_has_struck = _has_struck or is_hit
