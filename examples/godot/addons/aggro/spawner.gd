class_name AggroSpawner
extends Node3D
## Keeps a scene in place for each enemy, player, projectile and zone in the fight.
##
## A scene's root is a [Node3D] that stands at its origin and faces -Z. Before it is ready, it is
## given what it shows, if its script has a variable for that: [code]figure[/code],
## [code]shot[/code] or [code]zone[/code]. It is given [code]client[/code] likewise.
## [br][br]
## A scene is freed when what it shows is gone. To fade out first, give its root the method
## [code]_aggro_vanish()[/code], and have that free it.

## A scene has been added. [param subject] is an [AggroFigure], an [AggroShot] or an [AggroZone].
signal spawned(node: Node3D, subject: RefCounted)
## A scene no longer shows its subject, and is about to be freed or told to vanish.
signal despawned(node: Node3D, subject: RefCounted)

const _PLACEHOLDER: GDScript = preload("placeholder.gd")
const _SUBJECT: StringName = &"aggro_subject"

## The client to draw. It can be left empty if the scene tree has only one.
@export var client: AggroClient
## The scene for each kind of enemy, by its name in the pack.
@export var enemies: Dictionary[StringName, PackedScene] = {}
## The scene for each class of player. A player who changes class gets the new one's.
@export var players: Dictionary[StringName, PackedScene] = {}
## The scene for each kind of projectile. Its -Z points along the flight.
@export var projectiles: Dictionary[StringName, PackedScene] = {}
## The scene for each kind of zone.
@export var zones: Dictionary[StringName, PackedScene] = {}
## Whether a kind with no scene is drawn as a plain shape of its size. Otherwise it is not drawn.
@export var placeholders: bool = true
## Whether this client's own player gets a scene like anyone else.
@export var spawn_me: bool = true

var _nodes: Dictionary[RefCounted, Node3D] = {}
## The turn and scale that each scene's root was saved with, which it keeps.
var _rests: Dictionary[RefCounted, Transform3D] = {}


## The figure that [param node] or one of its ancestors shows, or [code]null[/code].
static func figure_of(node: Node) -> AggroFigure:
	while node and not node.has_meta(_SUBJECT):
		node = node.get_parent()
	return node.get_meta(_SUBJECT) as AggroFigure if node else null


func _ready() -> void:
	if not client:
		client = AggroClient.find(self)
	if not client:
		return
	for appeared: Signal in [client.figure_appeared, client.shot_appeared, client.zone_appeared]:
		appeared.connect(_spawn)
	for vanished: Signal in [client.figure_vanished, client.shot_vanished, client.zone_vanished]:
		vanished.connect(_despawn)
	client.class_changed.connect(_despawn)
	client.class_changed.connect(_spawn)
	client.updated.connect(_place_all)
	for subjects: Array in [client.get_figures(), client.get_shots(), client.get_zones()]:
		for subject: RefCounted in subjects:
			_spawn(subject)


## The scene that shows a figure, a shot or a zone, or [code]null[/code].
func get_node_of(subject: RefCounted) -> Node3D:
	return _nodes[subject] if is_instance_valid(_nodes.get(subject)) else null


func _spawn(subject: RefCounted) -> void:
	var figure: AggroFigure = subject as AggroFigure
	if subject in _nodes or (figure and figure.is_me and not spawn_me):
		return
	var node: Node3D = _instantiate(subject)
	if not node:
		return
	node.set_meta(_SUBJECT, subject)
	node.set(&"figure" if figure else &"shot" if subject is AggroShot else &"zone", subject)
	node.set(&"client", client)
	node.physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
	_nodes[subject] = node
	_rests[subject] = Transform3D(node.basis, Vector3.ZERO)
	node.transform = global_transform.affine_inverse() * _transform_of(subject)
	add_child(node)
	spawned.emit(node, subject)


func _instantiate(subject: RefCounted) -> Node3D:
	var scenes: Dictionary[StringName, PackedScene] = projectiles if subject is AggroShot else zones
	if subject is AggroFigure:
		scenes = players if (subject as AggroFigure).is_player else enemies
	var scene: PackedScene = scenes.get(subject.get(&"kind"))
	if not scene:
		return _PLACEHOLDER.new(subject) if placeholders else null
	var node: Node = scene.instantiate()
	if node is not Node3D:
		push_error("Aggro: the root of %s must be a Node3D." % scene.resource_path)
		node.free()
		return null
	return node


func _despawn(subject: RefCounted) -> void:
	var node: Node3D = get_node_of(subject)
	_nodes.erase(subject)
	_rests.erase(subject)
	if not node:
		return
	despawned.emit(node, subject)
	node.call(&"_aggro_vanish" if node.has_method(&"_aggro_vanish") else &"queue_free")


func _place_all() -> void:
	for subject: RefCounted in _nodes:
		var node: Node3D = get_node_of(subject)
		if node and node.is_inside_tree():
			node.global_transform = _transform_of(subject)


func _transform_of(subject: RefCounted) -> Transform3D:
	return subject.get(&"transform") * _rests[subject]
