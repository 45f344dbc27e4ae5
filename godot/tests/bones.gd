extends SceneTree
## Holds the sample game's hitboxes and parts to the bones that Godot draws, on every frame.
##
## It runs in the sample's project, at 60 frames a second, with the addon's spawner and animator. A
## hitbox and its bone both go with the figure, so the figure's path is held to the clip's too.

@warning_ignore_start("untyped_declaration")

const LIMIT = 0.03
## A time scale at which nothing is seen to move.
const STILL = 0.00001
const BLADE = [["weapon", 0.0], ["weapon.tip", 0.0]]
const HAMMER = [["hammer", 0.0], ["hammer", 1.0]]
## One more model, whose armature is turned and scaled, and whose hips carry it.
const HIPS = "../../pack/tests/authoring/fixtures/models/hips.glb"
const HIPS_PACK = """
	enemy hips { sensors hearing=70 }
	motion Hammer model=hips.glb {
		hitbox 10 100 damage=1 { capsule bone=hammer to="0 1 0" radius=0.2 }
	}
	motion Turn model=hips.glb { hitbox 10 58 damage=1 { capsule bone=hammer to="0 1 0" radius=0.2 } }
	motion Death extends=Turn
	motion slow-blow 200 extends=Hammer clip=Hammer
"""
## For each attack: who makes it, and its hitbox's two ends, as a bone and the metres along it.
const ATTACKS = {
	"grunt-swing": ["grunt", BLADE],
	"grunt-lunge": ["grunt", BLADE],
	"brute-sweep": ["brute", BLADE],
	"sentry-thrust": ["sentry", BLADE],
	"rat-bite": ["rat", [["head", 0.2], ["head", 0.2]]],
	"warden-combo": ["warden", BLADE],
	"warden-lunge": ["warden", BLADE],
	"warden-grab": ["warden", [["hand.l", 0.0], ["hand.l", 0.0]]],
	"wyvern-bite": ["wyvern", [["neck.2", 0.0], ["jaw", 0.8]]],
	"wyvern-sweep": ["wyvern", [["stump", 0.0], ["tail.tip", 1.4]]],
	"wyvern-charge": ["wyvern", [["body", 0.7], ["head", 0.3]]],
	"knight-strike": ["knight", BLADE],
	"knight-whirl": ["knight", BLADE],
	"Hammer": ["hips", HAMMER],
	"slow-blow": ["hips", HAMMER],
	"Turn": ["hips", HAMMER],
	"Death": ["hips", HAMMER],
}
## The move with which the player begins each of its attacks.
const MOVES = {"knight-strike": "strike", "knight-whirl": "heavy"}
const PARTS = {
	"head": [["head", 0.7], ["head", 0.7]],
	"tail": [["tail", 0.3], ["tail.tip", 1.5]],
	"left-wing": [["arm.l", 1.1], ["finger.1.l", 1.8]],
}

var _worst = {"hitbox": 0.0, "part": 0.0, "root": 0.0}
var _faults = []
var _client: AggroClient
var _spawner: AggroSpawner


func _initialize():
	await process_frame
	var pack = AggroPack.open(_write_pack())
	for motion in _attacks() if pack else {}:
		await _watch(pack, motion)
	for fault in _faults:
		printerr(fault)
	var worst = [_worst.hitbox * 100.0, _worst.part * 100.0, _worst.root * 100.0]
	print("bones: at worst %.2f cm from a hitbox, %.2f cm from a part, %.2f cm from the root" % worst)
	quit(0 if pack and _faults.is_empty() else 1)


func _attacks():
	return ATTACKS


func _scene(kind):
	if kind != "hips":
		return load("res://actors/%s.tscn" % kind)
	var document = GLTFDocument.new()
	var state = GLTFState.new()
	document.append_from_file("user://bones/hips.glb", state)
	var actor = Node3D.new()
	actor.add_child(document.generate_scene(state, 60.0))
	actor.get_child(0).rotation.y = PI
	actor.add_child(AggroAnimator.new())
	actor.get_child(1).name = "Animator"
	for node in actor.find_children("*", "", true, false):
		node.owner = actor
	var scene = PackedScene.new()
	scene.pack(actor)
	actor.free()
	return scene


## A copy of the sample's pack, with an encounter for each attack in which an enemy does only that.
func _write_pack():
	_copy("res://pack", "user://bones")
	var here = get_script().resource_path.get_base_dir()
	DirAccess.copy_absolute(here.path_join(HIPS).simplify_path(), "user://bones/hips.glb")
	var text = HIPS_PACK + "level open size=200\n"
	for motion in _attacks():
		var lines = "encounter only-{0} level=open { entrance 3 -40 }\n"
		if motion not in MOVES:
			lines = """
				brain only-{0} { steps { idle for=30; play {0} } }
				enemy only-{0} extends={1} { brain only-{0}{2} }
				encounter only-{0} level=open { entrance -10 -20; spawn only-{0} at="5 10" }
			"""
		var kind = _attacks()[motion][0]
		text += lines.format([motion, kind, "; remove flight" if kind == "wyvern" else ""])
	FileAccess.open("user://bones/only.kdl", FileAccess.WRITE).store_string(text)
	return "user://bones"


func _copy(from, to):
	DirAccess.make_dir_recursive_absolute(to)
	for file in DirAccess.get_files_at(from):
		DirAccess.copy_absolute(from.path_join(file), to.path_join(file))
	for folder in DirAccess.get_directories_at(from):
		_copy(from.path_join(folder), to.path_join(folder))


func _watch(pack, motion):
	var kind = _attacks()[motion][0]
	_client = AggroClient.new()
	_client.pack = pack
	_client.encounter = "only-" + motion
	_client.seed = 1
	_spawner = AggroSpawner.new()
	_spawner.client = _client
	_spawner.players[kind] = _scene(kind)
	_spawner.enemies["only-" + motion] = _scene(kind)
	root.add_child(_client)
	root.add_child(_spawner)
	_client.play_solo()
	var figure = await _begun(motion)
	if figure:
		await _follow(figure, motion)
	else:
		_faults.append("%s never began" % motion)
	_spawner.free()
	_client.free()


## The figure that plays the motion, at the start of it.
func _begun(motion):
	for frame in 600:
		await _pass(1.0)
		if frame == 60 and motion in MOVES:
			_client.press(MOVES[motion])
		for figure in _client.get_figures() if frame >= 60 else []:
			if figure.motion == motion and figure.motion_frame == 0.0:
				return figure
	return null


func _follow(figure, motion):
	var node = _spawner.get_node_of(figure)
	var skeleton = node.find_children("*", "Skeleton3D", true, false)[0]
	var animator = node.get_node("Animator")
	var clip = _as_imported(node, figure.clip)
	var length = roundi(figure.motion_length * 60.0)
	var start = figure.motion_start
	var origin = Transform3D.IDENTITY
	var was_tracking = true
	var frames = {}
	var live = 0
	while figure.motion == motion and figure.motion_start == start:
		var at = "%s, frame %.2f" % [motion, figure.motion_frame]
		frames[floori(figure.motion_frame)] = true
		for volume in _client.get_hitboxes(figure):
			_measure("hitbox", at, _gap(volume, skeleton, _attacks()[motion][1]))
			live += 1
		# A clip fades in, and a part does not.
		for part in _client.get_parts(figure) if figure.motion_time > animator.fade else []:
			if PARTS.has(String(part.name)):
				_measure("part", at, _gap(part.volume, skeleton, PARTS[String(part.name)]))
		# With no tracking to turn the figure, the clip's origin stays where it is in the level.
		var carried = _carried(clip, skeleton, figure.motion_time)
		var now = skeleton.global_transform * carried.inverse()
		origin = now if was_tracking else origin
		was_tracking = _is_tracking(figure)
		for point in [Vector3.ZERO, Vector3.BACK] if skeleton.find_bone("root") >= 0 else []:
			_measure("root", at, (origin * carried * point).distance_to(now * carried * point))
		await _draw_next_frame(figure)
	Engine.time_scale = 1.0
	print("%s: %d frames, %d with a hitbox" % [motion, frames.size(), live])
	# The last frame is drawn for only an instant, since what follows it is no longer the motion.
	if live == 0 or frames.keys() != range(length - 1):
		_faults.append("%s was seen only on the frames %s" % [motion, frames.keys()])


## Runs the clock until what is drawn is the motion's next frame, and not a moment between two. The
## client may run its own clock a little fast or slow, so it takes a long step and then short ones.
func _draw_next_frame(figure):
	var start = figure.motion_start
	var next = floorf(figure.motion_frame) + 1.0
	while figure.motion and figure.motion_start == start and figure.motion_frame < next:
		var left = next - figure.motion_frame
		# The first frame is held for a tick, so it does not tell how much of that has gone.
		var step = left * 0.95 if left > 0.01 else left + 0.0005
		await _pass(step if figure.motion_frame > 0.0 else 0.25)


## Lets this many sixtieths of a second pass. The frame that is under way has its length already.
func _pass(frames):
	Engine.time_scale = frames
	await process_frame
	Engine.time_scale = STILL
	await process_frame


func _is_tracking(figure):
	return _client.get_telegraphs(figure).slice(0, 1).any(func(it): return it.tracking)


## A clip with its root motion, which the animator takes out of the one that it plays.
func _as_imported(node, clip):
	if not node.has_node("Model"):
		return node.find_child("AnimationPlayer").get_animation(clip)
	var path = node.get_node("Model").scene_file_path
	var model = ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE_DEEP).instantiate()
	var animation = model.get_node("AnimationPlayer").get_animation(clip)
	model.free()
	return animation


## How far the clip has moved and turned the bone `root`, in the skeleton's space.
func _carried(clip, skeleton, time):
	var rest = skeleton.get_bone_rest(maxi(skeleton.find_bone("root"), 0))
	var pose = rest
	for track in clip.get_track_count():
		if String(clip.track_get_path(track)).ends_with(":root"):
			match clip.track_get_type(track):
				Animation.TYPE_POSITION_3D:
					pose.origin = clip.position_track_interpolate(track, time)
				Animation.TYPE_ROTATION_3D:
					pose.basis = Basis(clip.rotation_track_interpolate(track, time))
	return pose * rest.inverse()


## How far the ends of a volume are from where their bones are drawn, at most.
func _gap(volume, skeleton, ends):
	var drawn = []
	for end in ends:
		var pose = skeleton.get_bone_global_pose(skeleton.find_bone(end[0]))
		drawn.append((skeleton.global_transform * pose).orthonormalized() * (Vector3.UP * end[1]))
	return maxf(drawn[0].distance_to(volume.from), drawn[1].distance_to(volume.to))


func _measure(what, at, metres):
	_worst[what] = maxf(_worst[what], metres)
	if not metres <= LIMIT:
		_faults.append("%s: the %s is %.1f cm from its bone" % [at, what, metres * 100.0])
