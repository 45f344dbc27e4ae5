@tool
extends EditorExportPlugin
## Compiles the project's packs into an exported game, where [method AggroPack.open] looks for them.

## The setting that lists the packs to export beside the one in `aggro/pack`.
const MORE_PACKS: String = "aggro/more_packs"


func _get_name() -> String:
	return "Aggro"


func _export_begin(_features: PackedStringArray, _debug: bool, _path: String, _flags: int) -> void:
	var paths: Array = Array(ProjectSettings.get_setting(MORE_PACKS, PackedStringArray()))
	var main: String = AggroPack.get_default_path()
	# A game that plays only online needs no pack.
	if main not in paths and (DirAccess.dir_exists_absolute(main) or FileAccess.file_exists(main)):
		paths.append(main)
	for path: String in paths:
		var pack: AggroPack = AggroPack.open(path)
		if pack:
			add_file(AggroPack.get_exported_path(path), pack.get_bytes(), false)
		else:
			var fault: String = "The game will lack the pack %s. Output has its errors." % path
			get_export_platform().add_message(
				EditorExportPlatform.EXPORT_MESSAGE_ERROR, "Aggro", fault
			)
