class_name SpellTactics
extends Tactics
## Looks after the party first, and throws bolts in between.

const SPELL_METRES: float = 8.0
## Below this share of their health, someone needs healing.
const HURT: float = 0.85
## What spare mana is spent on: a blessing, a spring and a shield.
const ROTA: Array[StringName] = [&"skill", &"special", &"guard"]

var _is_burning: bool = false
var _casts: int = 0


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
	elif _try(ROTA[_casts % ROTA.size()], has_plenty and weakest >= HURT):
		_casts += 1
	elif not _try(&"heal", weakest < HURT):
		super(target)


func _on_hit_confirmed(contact: AggroContact) -> void:
	_is_burning = _is_burning or (contact.victim.is_me and &"burn" in contact.tags)
