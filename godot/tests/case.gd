extends Node3D
## What every test has: a solo fight in the tests' pack, and ways to wait and to check.

## The errors and warnings that Godot has printed during this test.
var errors: Array[String]
var checks = 0
var client: AggroClient


func check(holds, what = ""):
	checks += 1
	if not holds:
		push_error("This does not hold: %s" % what)


func same(found, wanted):
	check(found == wanted, "%s == %s" % [found, wanted])


func near(found, wanted, margin = 0.02):
	var distance = absf(found - wanted) if wanted is float else found.distance_to(wanted)
	check(distance <= margin, "%s is within %s of %s" % [found, margin, wanted])


## Takes away the errors so far, one of which must have this text.
func expect_error(text):
	var found = errors.any(func(line): return text in line)
	errors.clear()
	check(found, "an error has " + text)


func add(node, parent = self):
	parent.add_child(node)
	return node


func solo():
	if not client:
		client = add(AggroClient.new())
	client.seed = 1
	client.play_solo()
	await until(func(): return client.live and client.me)
	await frames(10)


func spawn(kind, at):
	var appeared = record(client.figure_appeared)
	client.command({"type": "spawn", "kind": kind, "at": at})
	await until(func(): return appeared)
	await frames(10)
	return appeared[0][0]


## An array that gains the arguments of each emission of the signal.
func record(source: Signal):
	var calls = []
	source.connect(func(...arguments): calls.append(arguments))
	# A figure whose own signal is recorded would otherwise hold itself.
	tree_exiting.connect(func(): calls.clear())
	return calls


func frames(count):
	for _frame in count:
		await get_tree().process_frame


## Waits for at most ten seconds of a solo fight.
func until(condition):
	for _frame in 600:
		if condition.call():
			return
		await get_tree().process_frame
	check(false, "what was waited for has happened")


func add_box(size, at, parent = self, body = StaticBody3D.new()):
	var holder = add(CollisionShape3D.new(), body)
	holder.shape = BoxShape3D.new()
	holder.shape.size = size
	body.position = at
	return add(body, parent)


func packed(node):
	for child in node.find_children("*", "", true, false):
		child.owner = node
	var scene = PackedScene.new()
	scene.pack(node)
	node.free()
	return scene
