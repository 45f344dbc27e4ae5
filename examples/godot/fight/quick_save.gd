class_name QuickSave
extends Node
## Saves a solo fight on F5, and loads it on F9. Each encounter has one save.

## The fight has been replaced by the saved one.
signal loaded
## There is something to tell the player.
signal told(headline: String, byline: String)

var _client: AggroClient


func _init(client: AggroClient) -> void:
	_client = client


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"quick_save"):
		_save()
	elif event.is_action_pressed(&"quick_load"):
		_load()


func _path() -> String:
	return "user://quick-%s.save" % _client.encounter_name.validate_filename()


func _save() -> void:
	var save: PackedByteArray = _client.save_solo()
	# The old save is replaced only by a whole new one.
	var draft: String = _path() + ".new"
	var file: FileAccess = FileAccess.open(draft, FileAccess.WRITE)
	var is_saved: bool = file != null and not save.is_empty() and file.store_buffer(save)
	if file:
		file.close()
	is_saved = is_saved and DirAccess.rename_absolute(draft, _path()) == OK
	told.emit("Saved" if is_saved else "The fight could not be saved", "")


func _load() -> void:
	if not FileAccess.file_exists(_path()):
		told.emit("This fight has no save", "F5 makes one")
	elif _client.load_solo(FileAccess.get_file_as_bytes(_path())) != OK:
		told.emit("The save could not be loaded", _client.load_error)
	else:
		for note: String in _client.load_notes:
			print("The save was made before a patch: ", note)
		loaded.emit()
		told.emit("Loaded", "The game has changed since this save" if _client.load_notes else "")
