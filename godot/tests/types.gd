extends SceneTree
## Compiles every script of a project but its tests, so that Godot reports what has no static type.


func _initialize() -> void:
	print("%d scripts compiled" % _compile("res://"))
	quit()


func _compile(folder: String) -> int:
	var count: int = 0
	for file: String in DirAccess.get_files_at(folder):
		if file.ends_with(".gd"):
			count += int(load(folder.path_join(file)).can_instantiate())
	for inner: String in DirAccess.get_directories_at(folder):
		if inner != "tests":
			count += _compile(folder.path_join(inner))
	return count
