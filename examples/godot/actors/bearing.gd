class_name Bearing
extends SkeletonModifier3D
## Tips a player's chest to their aim, and keeps their legs walking in a motion that lets them move.

const LEGS: Array[String] = ["thigh.l", "shin.l", "foot.l", "thigh.r", "shin.r", "foot.r"]
## The speed at which the walking clips keep pace, in metres a second.
const WALK_SPEED: float = 1.6

var _actor: Actor
var _clips: AnimationPlayer
var _phase: float = 0.0
var _pitch: float = 0.0


func _init(actor: Actor, clips: AnimationPlayer) -> void:
	_actor = actor
	_clips = clips


func _process_modification_with_delta(delta: float) -> void:
	var figure: AggroFigure = _actor.figure
	var is_aiming: bool = figure.motion in _actor.walking_motions
	var is_ready: bool = not figure.motion and _actor.kit.style == Kit.Style.GUN
	var wanted: float = figure.pitch if is_aiming or is_ready else 0.0
	_pitch = lerpf(_pitch, wanted, minf(delta * 20.0, 1.0))
	var skeleton: Skeleton3D = get_skeleton()
	var chest: int = skeleton.find_bone("chest")
	var pose: Transform3D = skeleton.get_bone_global_pose(chest)
	pose.basis = pose.basis.rotated(Vector3.LEFT, _pitch)
	skeleton.set_bone_global_pose(chest, pose)
	if is_aiming:
		_walk(skeleton, figure.local_velocity, delta)


func _walk(skeleton: Skeleton3D, velocity: Vector3, delta: float) -> void:
	var gait: StringName = &"walk" if velocity.z < 0.0 else &"walk-back"
	if absf(velocity.x) > absf(velocity.z):
		gait = &"strafe-right" if velocity.x > 0.0 else &"strafe-left"
	var clip: Animation = _clips.get_animation(gait)
	var pace: float = Vector2(velocity.x, velocity.z).length() / WALK_SPEED
	_phase = fmod(_phase + delta * pace, clip.length)
	for leg: String in LEGS:
		var track: int = clip.find_track("rig/Skeleton3D:%s" % leg, Animation.TYPE_ROTATION_3D)
		var bone: int = skeleton.find_bone(leg)
		var stepping: Quaternion = clip.rotation_track_interpolate(track, _phase)
		var standing: Quaternion = skeleton.get_bone_pose_rotation(bone)
		skeleton.set_bone_pose_rotation(bone, standing.slerp(stepping, minf(pace, 1.0)))
