class_name Actor
extends Node3D
## How a player or an enemy looks. The spawner places it and the animator poses it.
##
## A new kind inherits actor.tscn, and adds its model as a child called Model.

## A hitbox has become live.
signal swung(volume: AggroVolume)
## The figure's own signals, which end with this node. A figure outlives it in a change of class.
signal began(motion: StringName)
signal health_changed(health: int, previous: int)

const FLASH_SECONDS: float = 0.16
const AURA: PackedScene = preload("res://effects/aura.tscn")

## The name over its health bar, which makes it a boss.
@export var title: String = ""
## The buttons of a player's class.
@export var kit: Kit
## The meshes of the model that this kind does not show, such as another class's gun.
@export var hidden_meshes: Array[String] = []
## Multiplies the colours of the model, so that one model can serve two kinds.
@export var tint: Color = Color.WHITE
@export var trail_colour: Color = Color.WHITE
## The sound with which a motion begins.
@export var voices: Dictionary[StringName, StringName] = {}
## The bone that deals a motion's blow, if that is not `weapon`. It is empty for a shout.
@export var blades: Dictionary[StringName, String] = {}
## The motions in which a player aims and can walk.
@export var walking_motions: Array[StringName] = []
## The parts whose damage numbers stand out.
@export var weak_parts: Array[StringName] = []
## The motions whose blows shake the ground.
@export var quakes: Array[StringName] = []
## What is announced as it enters a phase.
@export var phase_titles: Dictionary[StringName, String] = {}

## The spawner sets these before the node is ready. An actor with no figure stands idle.
var figure: AggroFigure
var client: AggroClient
var hitboxes: Array[AggroVolume] = []

var _materials: Dictionary[String, ShaderMaterial] = {}
var _flash: Tween
var _auras: Dictionary[Color, Node] = {}

@onready var _skeleton: Skeleton3D = $Model/rig/Skeleton3D
@onready var _clips: AnimationPlayer = $Model/AnimationPlayer
@onready var _trail: Trail = $Trail
@onready var _shield: Node3D = $Shield


func _ready() -> void:
	_materials = Paint.apply($Model, Paint.ACTOR)
	_shade(tint, &"tint")
	if "team" in _materials:
		var colour: Color = Paint.friend_colour(figure) if figure else Paint.player_colour(0)
		_materials["team"].set_shader_parameter(&"tint", colour)
	_trail.colour = trail_colour
	if figure:
		figure.motion_started.connect(began.emit)
		figure.health_changed.connect(health_changed.emit)
	if figure and not figure.is_player:
		create_tween().tween_method(_crumble, 0.9, 0.0, 0.6)
	if figure and kit:
		_skeleton.add_child(Bearing.new(self, _clips))
	for mesh: String in hidden_meshes:
		(_skeleton.get_node(mesh) as Node3D).hide()


func _process(delta: float) -> void:
	if not (figure and figure.present and client):
		_trail.advance(delta)
		return
	var was_swinging: bool = not hitboxes.is_empty()
	hitboxes.clear()
	if figure.motion:
		hitboxes = client.get_hitboxes(figure)
	if hitboxes and not was_swinging:
		swung.emit(hitboxes[0])
	if hitboxes and get_blade():
		_trail.extend(get_blade()[0], get_blade()[1], was_swinging)
	_trail.advance(delta)
	_shield.visible = figure.shield > 0


func flash(colour: Color) -> void:
	if _flash:
		_flash.kill()
	_flash = create_tween()
	_flash.tween_method(_shade.bind(&"flash"), colour, Color(colour, 0.0), FLASH_SECONDS)


## Wreathes the body in motes of one colour for a time. A time of zero ends them.
func set_aura(colour: Color, seconds: float) -> void:
	if is_instance_valid(_auras.get(colour)):
		_auras[colour].queue_free()
	if seconds > 0.0:
		var aura: CPUParticles3D = AURA.instantiate()
		aura.color = colour
		add_child(aura)
		aura.create_tween().tween_callback(aura.queue_free).set_delay(seconds)
		_auras[colour] = aura


## The two ends of what deals the present motion's blow, or nothing for a shout or a spell.
func get_blade() -> PackedVector3Array:
	var bone: String = blades.get(figure.motion, "weapon")
	if not bone:
		return []
	var has_tip: bool = _skeleton.find_bone(bone + ".tip") >= 0
	return [bone_position(bone), bone_position(bone + ".tip" if has_tip else bone)]


## The point that is [param along] metres from a bone's joint toward its end.
func bone_position(bone: String, along: float = 0.0) -> Vector3:
	var pose: Transform3D = _skeleton.get_bone_global_pose(_skeleton.find_bone(bone))
	return _skeleton.global_transform * pose * (Vector3.UP * along)


## The length in seconds of the model's clip for a motion, or zero if it has none.
func clip_length(motion: StringName) -> float:
	var clip: StringName = ($Animator as AggroAnimator).clips.get(motion, motion)
	return _clips.get_animation(clip).length if _clips.has_animation(clip) else 0.0


func _aggro_vanish() -> void:
	# A player who changes class is drawn anew at once.
	if figure.present:
		queue_free()
		return
	var tween: Tween = create_tween()
	tween.tween_method(_crumble, 0.0, 1.0, 0.6)
	tween.tween_callback(queue_free)


func _crumble(share: float) -> void:
	_shade(share, &"crumbled")


func _shade(value: Variant, parameter: StringName) -> void:
	for material: ShaderMaterial in _materials.values():
		material.set_shader_parameter(parameter, value)
