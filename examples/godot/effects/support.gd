extends Node
## Shows what lasts on a body, and the spells and shouts that reach others. It goes by the tags that
## the pack gives their hits.

## The colour of a tag's word.
const COLOURS: Dictionary[StringName, Color] = {
	&"ward": Feedback.GLINT,
	&"cleanse": Color.WHITE,
	&"bless": Feedback.STEEL,
	&"taunt": Color.WHITE,
	&"stun": Color(1.0, 0.95, 0.4),
}
const WORDS: Dictionary[StringName, String] = {
	&"ward": "Shielded",
	&"cleanse": "Cleansed",
	&"bless": "Blessed",
	&"taunt": "Taunted",
	&"stun": "Stunned",
}
const FLAME: Color = Color(1.0, 0.4, 0.08)
## How long the pack's modifiers last.
const BURNING_SECONDS: float = 6.0
const BLESSED_SECONDS: float = 12.0

@export var client: AggroClient
@export var spawner: AggroSpawner
@export var overlay: Overlay


func _ready() -> void:
	client.hit_confirmed.connect(_on_hit_confirmed)
	client.aided.connect(func(figure: AggroFigure, aid: AggroAid) -> void: _show(figure, aid.tags))


func _on_hit_confirmed(contact: AggroContact) -> void:
	if contact.outcome == AggroContact.OUTCOME_HIT:
		_show(contact.victim, contact.tags)
		_set_aura(contact.attacker, COLOURS[&"bless"], 0.0)


func _show(figure: AggroFigure, tags: Array[StringName]) -> void:
	for tag: StringName in tags:
		if tag in WORDS:
			var above: Vector3 = figure.position + Vector3.UP * figure.height
			overlay.float_text(WORDS[tag], above, COLOURS[tag], 0.9)
		match tag:
			&"burn":
				_set_aura(figure, FLAME, BURNING_SECONDS)
			&"cleanse":
				_set_aura(figure, FLAME, 0.0)
			&"bless":
				_set_aura(figure, COLOURS[tag], BLESSED_SECONDS)


func _set_aura(figure: AggroFigure, colour: Color, seconds: float) -> void:
	var actor: Actor = spawner.get_node_of(figure) as Actor
	if actor:
		actor.set_aura(colour, seconds)
