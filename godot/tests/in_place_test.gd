extends "case.gd"
## The armature lies on its back and is in centimetres, as many exports are, and has no root bone.

const UPRIGHT = Quaternion.IDENTITY


## Where the hips are drawn at the end of a clip that takes them from a metre up to `to`, in metres.
func _hips_after(to, turn, root_bone = &""):
	var model = Node3D.new()
	var skeleton = add(Skeleton3D.new(), model)
	skeleton.name = "Bones"
	skeleton.basis = Basis(Vector3.RIGHT, PI / 2.0).scaled(Vector3.ONE * 0.01)
	var inward = skeleton.transform.affine_inverse()
	var lying = inward.basis.get_rotation_quaternion()
	skeleton.set_bone_rest(skeleton.add_bone("hips"), Transform3D(lying, inward * Vector3.UP))
	var clip = Animation.new()
	for type in [Animation.TYPE_POSITION_3D, Animation.TYPE_ROTATION_3D]:
		clip.track_set_path(clip.add_track(type), "Bones:hips")
	for key in [[0.0, Vector3.UP, UPRIGHT], [0.5, to, turn]]:
		clip.position_track_insert_key(0, key[0], inward * key[1])
		clip.rotation_track_insert_key(1, key[0], lying * key[2])
	var library = AnimationLibrary.new()
	library.add_animation(&"idle", clip)
	add(AnimationPlayer.new(), model).add_animation_library(&"", library)
	add(AggroAnimator.new(), model).root_bone = root_bone
	add(model)
	await frames(45)
	return (skeleton.transform * skeleton.get_bone_global_pose(0)).orthonormalized()


func test_hips_that_carry_the_body_keep_only_their_height():
	var hips = await _hips_after(Vector3(1, 0.9, 2), Quaternion(Vector3.UP, 1.5))
	near(hips.origin, Vector3(0, 0.9, 0), 0.001)
	near(hips.basis.z, Vector3.BACK, 0.001)


func test_a_fall_and_a_sway_are_not_root_motion():
	for to in [Vector3(0, 0.2, -1), Vector3(0.1, 1, 0)]:
		near((await _hips_after(to, UPRIGHT)).origin, to, 0.001)


func test_the_root_bone_can_be_named_or_turned_off():
	near((await _hips_after(Vector3(0, 0.2, -1), UPRIGHT, &"hips")).origin, Vector3(0, 0.2, 0))
	near((await _hips_after(Vector3(1, 1, 2), UPRIGHT, &"none")).origin, Vector3(1, 1, 2))
	await _hips_after(Vector3.UP, UPRIGHT, &"pelvis")
	expect_error('has no bone "pelvis"')
