class_name Likeness
extends RefCounted
## Holds what an actor draws against what the pack says: its clips, its blades and its head.

## How far outside its hitbox a blade may be drawn, or outside its hurtbox a head, in metres.
const MARGIN: float = 0.25
## How far along its bone the middle of a head is.
const HEAD_MIDDLE: float = 0.7

## By motion, the frames with a live hitbox, and those of them on which the blade was outside it.
var _blade_frames: Dictionary[StringName, int] = {}
var _stray_blades: Dictionary[StringName, int] = {}
var _stray_heads: Dictionary[StringName, int] = {}
var _wrong_clips: Dictionary[StringName, String] = {}


func inspect(actor: Actor) -> void:
	var motion: StringName = actor.figure.motion
	var clip: int = roundi(actor.clip_length(motion) * 60.0)
	var length: int = roundi(actor.figure.motion_length * 60.0)
	if motion and clip != length:
		_wrong_clips[motion] = "the clip has %d frames, and the motion %d" % [clip, length]
	var blade: PackedVector3Array = actor.get_blade() if actor.hitboxes else PackedVector3Array()
	for volume: AggroVolume in actor.hitboxes if blade else []:
		_blade_frames[motion] = _blade_frames.get(motion, 0) + 1
		if not _covers(actor, volume, blade[0].lerp(blade[1], 0.75)):
			_stray_blades[motion] = _stray_blades.get(motion, 0) + 1
	# One clip fades into the next, and a hurtbox does not. A corpse has none.
	if actor.figure.health <= 0 or (motion and actor.figure.motion_time < 0.1):
		return
	for part: AggroPart in actor.client.get_parts(actor.figure):
		var is_head: bool = part.name == &"head"
		if is_head and not part.volume.contains(actor.bone_position("head", HEAD_MIDDLE), MARGIN):
			_stray_heads[motion] = _stray_heads.get(motion, 0) + 1


## A blade is drawn between two of its motion's frames, so it may be in the next one's hitbox.
func _covers(actor: Actor, live: AggroVolume, point: Vector3) -> bool:
	var volumes: Array[AggroVolume] = [live]
	for coming: AggroVolume in actor.client.get_telegraphs(actor.figure):
		if coming.time_until < 1.0 / 60.0:
			volumes.append(coming)
	# Past the middle of a blow's last frame, the blade is nearer to a frame that has no hitbox.
	var is_leaving: bool = volumes.size() == 1 and fmod(actor.figure.motion_frame, 1.0) > 0.5
	if is_leaving and live.shape == AggroVolume.SHAPE_CAPSULE:
		return true
	return volumes.any(func(volume: AggroVolume) -> bool: return volume.contains(point, MARGIN))


func findings() -> Dictionary:
	return {
		"blade_frames": _blade_frames,
		"stray_blades": _stray_blades,
		"stray_heads": _stray_heads,
		"wrong_clips": _wrong_clips,
	}
