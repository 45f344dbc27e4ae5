class_name SpellTactics
extends Tactics
## Looks after the party first, and throws bolts in between.

const SPELL_METRES: float = 8.0

var _is_burning: bool = false
var _has_blessed: bool = false


func _init(fight: Fight) -> void:
	super(fight)
	_client.hit_confirmed.connect(_on_hit_confirmed)


func attack(target: AggroFigure) -> void:
	var me: AggroFigure = _client.me
	var weakest: float = float(me.health) / me.max_health
	for other: AggroFigure in _client.get_players():
		if other.health > 0 and other.position.distance_to(me.position) < SPELL_METRES:
			weakest = minf(weakest, float(other.health) / other.max_health)
	var has_plenty: bool = _client.get_meter(&"mana") > 85
	if _try(&"parry", _is_burning):
		_is_burning = false
	elif _try(&"skill", has_plenty and (me.shield > 0 or not _has_blessed)):
		_has_blessed = true
	elif not (
		_try(&"heal", weakest < 0.7)
		or _try(&"special", has_plenty and weakest < 0.95)
		or _try(&"guard", has_plenty)
	):
		super(target)


func _on_hit_confirmed(contact: AggroContact) -> void:
	_is_burning = _is_burning or (contact.victim.is_me and &"burn" in contact.tags)
