class_name AggroAnimator
extends Node
## Drives an [AnimationPlayer] or an [AnimationTree] from the figure that its scene shows.
##
## Put it anywhere in a scene that an [AggroSpawner] makes. Each motion plays the clip that the
## pack took it from, or else the clip of the same name. It is held to the motion's own time, so the
## blade is where its hitbox is even when an enemy comes into view in mid-swing. A corpse keeps the
## last frame of its death.
## [br][br]
## Between motions, an [AnimationPlayer] blends [member idle_clip], [member walk_clip] and
## [member run_clip] by speed. An [AnimationTree] plays its own root, which this node wraps in a
## blend tree, so set that root's parameters with [method set_parameter].
## [br][br]
## The figure already includes root motion, so this node takes that out of a skeleton's clips, as
## the pack's compiler finds it. It leaves them alone if the mixer has a
## [member AnimationMixer.root_motion_track].

## A clip is played up to the motion's time, so that its sounds and calls happen. Past this many
## seconds behind, it jumps there instead.
const _LONGEST_STEP: float = 0.25
const _SLOTS: Array[StringName] = [&"a", &"b"]
const _EMPTY_CLIP: StringName = &"aggro/empty"
const _IN_PLACE: GDScript = preload("in_place.gd")

## The [AnimationPlayer] or [AnimationTree]. If it is empty, the scene's first tree is used, or else
## its first player.
@export var mixer: AnimationMixer
## The clip for each motion whose clip has another name. An empty name plays nothing.
@export var clips: Dictionary[StringName, StringName] = {}
## Whether each clip is stretched to its motion's length, for clips that were not timed for the
## pack. A clip that the pack took its motion from is always stretched as the pack has it.
@export var stretch: bool = false
## The bone that carries the body, if the pack's motions name a [code]root[/code]. With
## [code]none[/code], the clips play as they are.
@export var root_bone: StringName
## The seconds in which a motion fades in and out.
@export_range(0.0, 1.0) var fade: float = 0.1
## The speed at which the locomotion blend reaches 1, in metres a second.
@export_range(0.1, 20.0, 0.1, "or_greater") var run_speed: float = 5.0

@export_group("With an AnimationTree")
## The parameter that follows the figure's velocity, as a share of [member run_speed]. A [Vector2]
## gets x to the right and y ahead, and a float gets the speed. Leave it empty to drive none.
@export var blend_parameter: StringName = &"parameters/blend_position"
## A float parameter that fades to 1 while the figure is [member AggroFigure.flying], such as the
## amount of an [AnimationNodeBlend2].
@export var flying_parameter: StringName

@export_group("With an AnimationPlayer")
## The clip for standing still. Any of these four may be missing.
@export var idle_clip: StringName = &"idle"
## The clip at 40% of [member run_speed].
@export var walk_clip: StringName = &"walk"
## The clip at [member run_speed].
@export var run_clip: StringName = &"run"
## The clip that takes the place of the other three while the figure is in flight.
@export var fly_clip: StringName = &"fly"

## The figure to follow. Set it yourself in a scene that no spawner made.
var figure: AggroFigure

var _tree: AnimationTree
var _graph: AnimationNodeBlendTree = AnimationNodeBlendTree.new()
## The motion that was last begun, with the tick of its start.
var _play: Array = []
## The clip of that motion, or empty once it has ended.
var _clip: StringName
var _clip_time: float = 0.0
## Which of the two slots has that clip. The other has the clip that is fading out.
var _slot: int = 0
var _slot_weight: float = 0.0
var _motion_weight: float = 0.0
var _flight_weight: float = 0.0
var _missing: Array[StringName] = []


func _ready() -> void:
	if not figure:
		figure = AggroSpawner.figure_of(self)
	if not mixer:
		mixer = _find_mixer(owner if owner else get_parent())
	if not mixer or mixer.get_animation_list().is_empty():
		push_error(
			"Aggro: %s needs an AnimationPlayer or an AnimationTree with clips." % get_path()
		)
		set_process(false)
		return
	if root_bone != &"none" and mixer.root_motion_track.is_empty():
		_IN_PLACE.apply(mixer, root_bone)
	_tree = mixer as AnimationTree
	if not _tree:
		_tree = _tree_for(mixer as AnimationPlayer)
	_wrap_root()
	_process(0.0)


func _process(delta: float) -> void:
	if figure:
		_follow_velocity()
		_follow_flight(delta)
		_follow_motion(delta)
	_tree.advance(delta)


## Sets a parameter of the [AnimationTree]'s own root, by the path that it has in the editor.
func set_parameter(path: StringName, value: Variant) -> void:
	_tree.set(_wrapped(path), value)


## Reads a parameter of the [AnimationTree]'s own root, by the path that it has in the editor.
func get_parameter(path: StringName) -> Variant:
	return _tree.get(_wrapped(path))


func _follow_velocity() -> void:
	var pace: Vector2 = Vector2(figure.local_velocity.x, -figure.local_velocity.z) / run_speed
	match typeof(get_parameter(blend_parameter)):
		TYPE_VECTOR2:
			set_parameter(blend_parameter, pace)
		TYPE_FLOAT:
			set_parameter(blend_parameter, pace.length())


func _follow_flight(delta: float) -> void:
	if flying_parameter:
		var step: float = delta / fade if delta > 0.0 and fade > 0.0 else 1.0
		_flight_weight = move_toward(_flight_weight, float(figure.flying), step)
		set_parameter(flying_parameter, _flight_weight)


func _follow_motion(delta: float) -> void:
	var is_corpse: bool = not figure.motion and figure.health <= 0
	var play: Array = [figure.motion, figure.motion_start]
	if is_corpse:
		play = _play if _play and _play[0] == figure.death_motion else [figure.death_motion, 0]
	var is_new: bool = play != _play
	if is_new:
		_begin(play)
	var step: float = delta / fade if fade > 0.0 else 1.0
	if _clip:
		var length: float = _tree.get_animation(_clip).length
		var is_retimed: bool = roundi(length * 60.0) != roundi(figure.motion_length * 60.0)
		var stretches: bool = stretch or (is_retimed and not figure.clip.is_empty())
		var time: float = figure.motion_progress * length if stretches else figure.motion_time
		_play_to(length if is_corpse else minf(time, length), is_new, delta)
		# A motion that is first seen when it is under way has done its fading.
		step = maxf(
			step, 1.0 if is_corpse else figure.motion_time / maxf(fade, 1e-6) * float(is_new)
		)
	_motion_weight = move_toward(_motion_weight, 1.0 if _clip else 0.0, step)
	_slot_weight = move_toward(_slot_weight, _slot, step)
	_tree.set(&"parameters/motion/blend_amount", _motion_weight)
	_tree.set(&"parameters/slots/blend_amount", _slot_weight)


func _begin(play: Array) -> void:
	_play = play
	_tree.set("parameters/%s_pace/scale" % _SLOTS[_slot], 0.0)
	var source: StringName = figure.clip if figure.motion else figure.death_clip
	_clip = clips.get(play[0], _as_imported(source) if source else play[0])
	if _clip and not _tree.has_animation(_clip):
		if _clip not in _missing:
			_missing.append(_clip)
			push_warning('Aggro: the %s has no clip "%s" in %s.' % [figure.kind, _clip, mixer.name])
		_clip = &""
	if _clip:
		_slot = 1 - _slot
		(_graph.get_node(_SLOTS[_slot]) as AnimationNodeAnimation).animation = _clip
		if _motion_weight == 0.0:
			_slot_weight = _slot


## Godot's importer changes some characters of a clip's name, and drops a hint that it loops.
func _as_imported(source: String) -> StringName:
	var valid: String = source.validate_node_name().remove_chars(",[")
	var plain: String = RegEx.create_from_string("(?i)[-_$](loop|cycle)").sub(valid, "")
	for candidate: String in [source, valid, plain]:
		if _tree.has_animation(candidate):
			return candidate
	return source


func _play_to(time: float, is_new: bool, delta: float) -> void:
	var ahead: float = time - _clip_time
	var jumps: bool = is_new or ahead < 0.0 or ahead > _LONGEST_STEP or delta <= 0.0
	if jumps:
		_tree.set("parameters/%s_seek/seek_request" % _SLOTS[_slot], time)
	_tree.set("parameters/%s_pace/scale" % _SLOTS[_slot], 0.0 if jumps else ahead / delta)
	_clip_time = time


## Puts the tree's root beneath two slots for clips, and keeps the values of its parameters.
func _wrap_root() -> void:
	var values: Dictionary[StringName, Variant] = {}
	for property: Dictionary in _tree.get_property_list():
		var path: String = property["name"]
		if path.begins_with("parameters/") and property["usage"] & PROPERTY_USAGE_STORAGE:
			values[path] = _tree.get(path)
	var any_clip: StringName = _tree.get_animation_list()[0]
	_graph.add_node(&"own", _tree.tree_root if _tree.tree_root else _node_for(any_clip))
	for blend: StringName in [&"slots", &"motion"]:
		var node: AnimationNodeBlend2 = AnimationNodeBlend2.new()
		node.sync = true
		_graph.add_node(blend, node)
	for index: int in _SLOTS.size():
		var slot: StringName = _SLOTS[index]
		_graph.add_node(slot, _node_for(any_clip))
		_graph.add_node(slot + "_pace", AnimationNodeTimeScale.new())
		_graph.add_node(slot + "_seek", AnimationNodeTimeSeek.new())
		_graph.connect_node(slot + "_pace", 0, slot)
		_graph.connect_node(slot + "_seek", 0, slot + "_pace")
		_graph.connect_node(&"slots", index, slot + "_seek")
	_graph.connect_node(&"motion", 0, &"own")
	_graph.connect_node(&"motion", 1, &"slots")
	_graph.connect_node(&"output", 0, &"motion")
	_tree.tree_root = _graph
	_tree.callback_mode_process = AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_MANUAL
	_tree.active = true
	for path: StringName in values:
		set_parameter(path, values[path])


## A tree that plays a player's clips in its place, since a player cannot blend by speed.
func _tree_for(player: AnimationPlayer) -> AnimationTree:
	player.active = false
	var tree: AnimationTree = AnimationTree.new()
	add_child(tree)
	tree.root_node = tree.get_path_to(player.get_node(player.root_node))
	for property: StringName in [
		&"deterministic", &"root_motion_track", &"callback_mode_discrete", &"callback_mode_method"
	]:
		tree.set(property, player.get(property))
	for library: StringName in player.get_animation_library_list():
		tree.add_animation_library(library, player.get_animation_library(library))

	var gaits: AnimationNodeBlendSpace1D = AnimationNodeBlendSpace1D.new()
	gaits.sync = true
	for gait: Array in [[idle_clip, 0.0], [walk_clip, 0.4], [run_clip, 1.0]]:
		if tree.has_animation(gait[0]):
			gaits.add_blend_point(_loop_for(tree, gait[0]), gait[1])
	if gaits.get_blend_point_count() == 0:
		var library: AnimationLibrary = AnimationLibrary.new()
		library.add_animation(&"empty", Animation.new())
		tree.add_animation_library(&"aggro", library)
		gaits.add_blend_point(
			_node_for(&"RESET" if tree.has_animation(&"RESET") else _EMPTY_CLIP), 0.0
		)
	var root: AnimationNodeBlendTree = AnimationNodeBlendTree.new()
	var flies: bool = tree.has_animation(fly_clip)
	root.add_node(&"gaits", gaits)
	if flies:
		root.add_node(&"wings", _loop_for(tree, fly_clip))
		root.add_node(&"flying", AnimationNodeBlend2.new())
		root.connect_node(&"flying", 0, &"gaits")
		root.connect_node(&"flying", 1, &"wings")
	root.connect_node(&"output", 0, &"flying" if flies else &"gaits")
	tree.tree_root = root
	blend_parameter = &"parameters/gaits/blend_position"
	flying_parameter = &"parameters/flying/blend_amount" if flies else &""
	return tree


## An imported clip does not loop unless someone has said so, and this node has it loop regardless.
static func _loop_for(tree: AnimationTree, clip: StringName) -> AnimationNodeAnimation:
	var node: AnimationNodeAnimation = _node_for(clip)
	node.use_custom_timeline = true
	node.timeline_length = tree.get_animation(clip).length
	node.loop_mode = Animation.LOOP_LINEAR
	return node


static func _find_mixer(scene: Node) -> AnimationMixer:
	var found: Array[Node] = scene.find_children("*", "AnimationTree", true, false)
	found.append_array(scene.find_children("*", "AnimationPlayer", true, false))
	return found[0] if found else null


static func _node_for(clip: StringName) -> AnimationNodeAnimation:
	var node: AnimationNodeAnimation = AnimationNodeAnimation.new()
	node.animation = clip
	return node


static func _wrapped(path: StringName) -> StringName:
	return "parameters/own/" + path.trim_prefix("parameters/")
