extends SceneTree
## Does in the editor what docs/godot.md tells its reader to do, in an empty project, with the
## page's own code. It saves a scene for each of the page's stages, which play.gd then runs.

var _page = FileAccess.get_file_as_string(OS.get_cmdline_user_args()[0])
var _scene: Node


func _initialize():
	await create_timer(1.0).timeout
	while EditorInterface.get_resource_filesystem().is_scanning():
		await process_frame
	EditorInterface.set_plugin_enabled("aggro", true)
	_choose("Create Starter Pack")
	await _first_fight()
	_own_character()
	await _own_level()
	await _help()
	print("followed")
	quit()


func _first_fight():
	var empty = PackedScene.new()
	var top = Node3D.new()
	top.name = "Main"
	empty.pack(top)
	top.free()
	ResourceSaver.save(empty, "res://main.tscn")
	EditorInterface.open_scene_from_path("res://main.tscn")
	await process_frame
	_scene = EditorInterface.get_edited_scene_root()
	_add(ClassDB.instantiate("AggroClient"), "AggroClient").set("autostart", 1)
	_add(Node3D.new(), "AggroSpawner").set_script(load("res://addons/aggro/spawner.gd"))
	_add(Node3D.new(), "AggroDebugDraw").set_script(load("res://addons/aggro/debug_draw.gd"))
	_add(Camera3D.new(), "Camera3D").rotation_degrees.x = -40
	_add(DirectionalLight3D.new(), "DirectionalLight3D").rotation_degrees.x = -60
	var ground = _add(CSGBox3D.new(), "CSGBox3D")
	ground.size = Vector3(40, 1, 40)
	ground.position.y = -0.5
	_scene.set_script(_script("main", "$AggroClient"))
	EditorInterface.save_scene_as("res://first.tscn", false)


func _own_character():
	_scene.get_node("CSGBox3D").use_collision = true
	var character = _add(CharacterBody3D.new(), "CharacterBody3D")
	_add(Node.new(), "AggroBody", character).set_script(load("res://addons/aggro/body.gd"))
	var holder = _add(CollisionShape3D.new(), "CollisionShape3D", character)
	holder.shape = CapsuleShape3D.new()
	holder.shape.radius = 0.4
	holder.position.y = 1.0
	character.set_script(_script("character", "extends CharacterBody3D"))
	EditorInterface.save_scene_as("res://character.tscn", false)


func _own_level():
	var region = _add(NavigationRegion3D.new(), "Crypt")
	_scene.get_node("CSGBox3D").reparent(region)
	await process_frame
	region.navigation_mesh = NavigationMesh.new()
	region.bake_navigation_mesh(false)
	_add(Marker3D.new(), "Door", region).position = Vector3(5, 0, 12)
	_add(Marker3D.new(), "Altar", region).position = Vector3(5, 0, 0)
	_choose("Export Level")
	var pack = FileAccess.open("res://pack/pack.kdl", FileAccess.READ_WRITE)
	pack.seek_end()
	pack.store_string(_code("encounter vigil"))
	pack.close()
	_choose("Check Pack")
	_scene.get_node("AggroClient").set("encounter", "vigil")
	EditorInterface.save_scene_as("res://level.tscn", false)


## With no window, Godot builds the help of native classes alone.
func _help():
	EditorInterface.get_script_editor().goto_help("class_name:AggroClient")
	await create_timer(1.0).timeout
	var pages = root.find_children("*", "RichTextLabel", true, false)
	for text in ["Freeing the client leaves", "Begins a move of the player's class"]:
		if not pages.any(func(page): return text in page.get_parsed_text()):
			push_error("The help lacks: " + text)


func _choose(item):
	for menu in root.find_children("*", "PopupMenu", true, false):
		for index in menu.item_count:
			if menu.get_item_text(index) == item:
				menu.id_pressed.emit(menu.get_item_id(index))
				return
	push_error("No menu has " + item)


func _add(node, title, parent = _scene):
	node.name = title
	parent.add_child(node)
	node.owner = _scene
	return node


## The page's block of code that has this text.
func _code(text):
	var blocks = _page.split("```")
	for index in range(1, blocks.size(), 2):
		if text in blocks[index]:
			var indent = blocks[index].get_slice("\n", blocks[index].count("\n"))
			return blocks[index].replace("\n" + indent, "\n").split("\n", true, 1)[1]
	push_error("The page has no code with " + text)
	return ""


func _script(title, text):
	var path = "res://%s.gd" % title
	FileAccess.open(path, FileAccess.WRITE).store_string(_code(text))
	return load(path)
