extends RefCounted
## Takes the root motion out of a skeleton's clips, since a figure's position already has it.
##
## It picks the bone that the pack's compiler picks, so these numbers and rules must stay the same
## as those in model/src/root.rs.

## A bone that rests higher than this share of the highest bone is not a root on the floor.
const _FLOOR: float = 0.1
## Hips that end further than this share of their height from where they began have gone somewhere.
const _STRIDE: float = 0.3
## Hips that end lower than this share of the height at which they began have fallen or sat down.
const _UPRIGHT: float = 0.7
## Hips that end turned by more than this many radians have turned the body.
const _TURN: float = 0.5
## Less than this, in metres or in radians, is an exporter's rounding.
const _NOISE: float = 0.002
const _RATE: float = 60.0
## Marks a clip that has been through here, since every instance of a model shares it.
const _DONE: StringName = &"aggro_in_place"

var _skeleton: Skeleton3D
## The skeleton's path in a clip's tracks.
var _path: String
## From the skeleton's space to the model's, in which y is up.
var _to_model: Transform3D
var _floor: float = 0.0
var _clip: Animation


## Changes the mixer's clips as they are loaded. Their files stay as they are. [param bone] is the
## one that carries the body, or empty to find that in each clip.
static func apply(mixer: AnimationMixer, bone: StringName) -> void:
	var model: Node3D = mixer.get_node_or_null(mixer.root_node) as Node3D
	var clips: Array[Animation] = []
	for name: StringName in mixer.get_animation_list():
		if model and not mixer.get_animation(name).has_meta(_DONE):
			clips.append(mixer.get_animation(name))
			clips[-1].set_meta(_DONE, true)
	if clips.is_empty():
		return
	var has_bone: bool = bone.is_empty()
	for skeleton: Skeleton3D in model.find_children("*", "Skeleton3D", true, false):
		if skeleton.get_bone_count() > 0 and (bone.is_empty() or skeleton.find_bone(bone) >= 0):
			has_bone = true
			new()._hold_all(model, skeleton, clips, skeleton.find_bone(bone))
	if not has_bone:
		push_error('Aggro: %s has no bone "%s" to be its root.' % [model.name, bone])


func _hold_all(model: Node3D, skeleton: Skeleton3D, clips: Array[Animation], named: int) -> void:
	_skeleton = skeleton
	_path = model.get_path_to(skeleton)
	var node: Node = skeleton
	while node != model:
		_to_model = (node as Node3D).transform * _to_model if node is Node3D else _to_model
		node = node.get_parent()
	for bone: int in skeleton.get_bone_count():
		_floor = maxf(_floor, _FLOOR * _rest(bone).origin.y)
	var trunk: Array[int] = _trunk()
	for clip: Animation in clips:
		_clip = clip
		var carrier: int = named if named >= 0 else _find_carrier(trunk)
		if carrier >= 0:
			_hold(carrier)


## The bones from the top down to the hips, following the branch with most bones.
func _trunk() -> Array[int]:
	var trunk: Array[int] = []
	var branches: PackedInt32Array = _skeleton.get_parentless_bones()
	while branches and not (trunk and _is_hips(trunk[-1])):
		var heaviest: int = branches[0]
		for bone: int in branches:
			heaviest = bone if _weight(bone) > _weight(heaviest) else heaviest
		if trunk and 3 * _weight(heaviest) < _weight(trunk[-1]):
			break
		trunk.append(heaviest)
		branches = _skeleton.get_bone_children(heaviest)
	return trunk


func _weight(bone: int) -> int:
	var count: int = 1
	for child: int in _skeleton.get_bone_children(bone):
		count += _weight(child)
	return count


## The last bone on the floor that moves, or else the hips if they end somewhere else and still
## standing, or else -1.
func _find_carrier(trunk: Array[int]) -> int:
	for index: int in range(trunk.size() - 1, -1, -1):
		if not _is_hips(trunk[index]) and _moves(trunk[index]):
			return trunk[index]
	var hips: int = trunk[-1]
	if not _is_hips(hips):
		return -1
	var first: Transform3D = _pose(hips, 0.0)
	var last: Transform3D = _pose(hips, _clip.length)
	var gone: Vector3 = (last.origin - first.origin).slide(Vector3.UP)
	var turn: Vector2 = _yaw_since(last, first)
	var has_gone: bool = gone.length() > _STRIDE * first.origin.y or absf(turn.x) > _TURN
	return hips if has_gone and last.origin.y >= _UPRIGHT * first.origin.y and turn.y > 0.5 else -1


func _moves(root: int) -> bool:
	if _track(root, Animation.TYPE_POSITION_3D) < 0 and _track(root, Animation.TYPE_ROTATION_3D) < 0:
		return false
	var stances: Array[Transform3D] = _stances(root)
	for stance: Transform3D in stances:
		var turn: float = stance.basis.z.distance_to(stances[0].basis.z)
		if maxf(stance.origin.distance_to(stances[0].origin), turn) > _NOISE:
			return true
	return false


## Where the body stands at each of the clip's frames. All of a root's movement is the body's. Hips
## keep their rise and fall, and a twist that they undo.
func _stances(carrier: int) -> Array[Transform3D]:
	var is_root: bool = not _is_hips(carrier)
	var from: Transform3D = _rest(carrier) if is_root else _pose(carrier, 0.0)
	var turns: bool = is_root or absf(_yaw_since(_pose(carrier, _clip.length), from).x) > _TURN
	var stances: Array[Transform3D] = []
	var facing: Basis = Basis.IDENTITY
	for frame: int in ceili(_clip.length * _RATE - 0.01) + 1:
		var now: Transform3D = _pose(carrier, _time(frame))
		var turn: Vector2 = _yaw_since(now, from)
		# What is upside down, as in a roll, faces no way in particular.
		if turns and turn.y > -0.5:
			facing = Basis(Vector3.UP, turn.x)
		var origin: Vector3 = now.origin - facing * from.origin
		stances.append(Transform3D(facing, origin if is_root else origin.slide(Vector3.UP)))
	return stances


## Keys the bone as a body that stands at each stance sees it.
func _hold(carrier: int) -> void:
	var stances: Array[Transform3D] = _stances(carrier)
	var poses: Array[Transform3D] = []
	for frame: int in stances.size():
		var parent: Transform3D = _pose(_skeleton.get_bone_parent(carrier), _time(frame))
		var seen: Transform3D = stances[frame].inverse() * _pose(carrier, _time(frame))
		poses.append(parent.affine_inverse() * seen)
	for type: Animation.TrackType in [Animation.TYPE_POSITION_3D, Animation.TYPE_ROTATION_3D]:
		if _track(carrier, type) >= 0:
			_clip.remove_track(_track(carrier, type))
		var track: int = _clip.add_track(type)
		_clip.track_set_path(track, _track_path(carrier))
		for frame: int in poses.size():
			var pose: Transform3D = poses[frame]
			if type == Animation.TYPE_POSITION_3D:
				_clip.position_track_insert_key(track, _time(frame), pose.origin)
			else:
				_clip.rotation_track_insert_key(track, _time(frame), pose.basis.get_rotation_quaternion())


## Where the clip has a bone, in the model's space. With -1, it is the skeleton itself.
func _pose(bone: int, time: float) -> Transform3D:
	if bone < 0:
		return _to_model
	var pose: Transform3D = _skeleton.get_bone_rest(bone)
	var moved: int = _track(bone, Animation.TYPE_POSITION_3D)
	var turned: int = _track(bone, Animation.TYPE_ROTATION_3D)
	if moved >= 0:
		pose.origin = _clip.position_track_interpolate(moved, time)
	if turned >= 0:
		var rotation: Basis = Basis(_clip.rotation_track_interpolate(turned, time))
		pose.basis = rotation * Basis.from_scale(pose.basis.get_scale())
	return _pose(_skeleton.get_bone_parent(bone), time) * pose


func _rest(bone: int) -> Transform3D:
	return _to_model * _skeleton.get_bone_global_rest(bone)


func _is_hips(bone: int) -> bool:
	return _rest(bone).origin.y > _floor + _NOISE


func _time(frame: int) -> float:
	return minf(frame / _RATE, _clip.length)


func _track(bone: int, type: Animation.TrackType) -> int:
	return _clip.find_track(_track_path(bone), type)


func _track_path(bone: int) -> NodePath:
	return "%s:%s" % [_path, _skeleton.get_bone_name(bone)]


## The turn about y that has brought a pose from another, and the cosine of its tilt since then.
static func _yaw_since(now: Transform3D, before: Transform3D) -> Vector2:
	var turn: Basis = now.basis.orthonormalized() * before.basis.orthonormalized().transposed()
	return Vector2(atan2(turn.z.x - turn.x.z, turn.x.x + turn.z.z), turn.y.y)
