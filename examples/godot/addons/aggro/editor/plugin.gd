@tool
extends EditorPlugin
## Adds Project > Tools > Aggro and the project's settings, and has exports include the pack.

enum Action { CREATE_PACK, CHECK_PACK, EXPORT_LEVEL }

const PackExport: GDScript = preload("pack_export.gd")

var _pack_export: EditorExportPlugin = PackExport.new()


func _enter_tree() -> void:
	_add_setting("aggro/pack", "res://pack")
	_add_setting(PackExport.MORE_PACKS, PackedStringArray())
	add_export_plugin(_pack_export)
	var menu: PopupMenu = PopupMenu.new()
	menu.add_item("Create Starter Pack", Action.CREATE_PACK)
	menu.add_item("Check Pack", Action.CHECK_PACK)
	menu.add_item("Export Level", Action.EXPORT_LEVEL)
	menu.id_pressed.connect(_on_menu_id_pressed)
	add_tool_submenu_item("Aggro", menu)


func _exit_tree() -> void:
	remove_tool_menu_item("Aggro")
	remove_export_plugin(_pack_export)


func _on_menu_id_pressed(action: Action) -> void:
	var pack: String = AggroPack.get_default_path()
	match action:
		Action.CREATE_PACK:
			if AggroPack.create_starter(pack) == OK:
				_tell("There is now a pack in %s." % ProjectSettings.globalize_path(pack))
		Action.CHECK_PACK:
			_check(pack, "")
		Action.EXPORT_LEVEL:
			_export_level(pack)


func _export_level(pack: String) -> void:
	var regions: Array[Node] = EditorInterface.get_selection().get_selected_nodes().filter(
		func(node: Node) -> bool: return node is NavigationRegion3D
	)
	var scene: Node = EditorInterface.get_edited_scene_root()
	if regions.is_empty() and scene:
		regions = scene.find_children("*", "NavigationRegion3D")
		if scene is NavigationRegion3D:
			regions.append(scene)
	if regions.size() != 1:
		_tell("Select the one NavigationRegion3D to export.", EditorToaster.SEVERITY_ERROR)
		return
	var level: AggroLevelExport = AggroLevelExport.new()
	var fault: String = level.save(regions[0] as NavigationRegion3D, pack)
	if fault:
		_tell(fault, EditorToaster.SEVERITY_ERROR)
	else:
		_check(pack, "Wrote %s. " % level.path)


func _check(pack: String, news: String) -> void:
	var errors: int = 0
	var found: Array[Dictionary] = AggroPack.check(pack)
	for entry: Dictionary in found:
		if entry["is_error"]:
			errors += 1
			push_error(entry["text"])
		else:
			push_warning(entry["text"])
	var verdict: String = "The pack has no errors."
	if found:
		verdict = (
			"Errors in the pack: %d. Warnings: %d. See Output." % [errors, found.size() - errors]
		)
	_tell(news + verdict, EditorToaster.SEVERITY_ERROR if errors else EditorToaster.SEVERITY_INFO)


func _tell(text: String, severity: EditorToaster.Severity = EditorToaster.SEVERITY_INFO) -> void:
	print("Aggro: ", text)
	EditorInterface.get_editor_toaster().push_toast(text, severity)


func _add_setting(setting: String, default: Variant) -> void:
	if not ProjectSettings.has_setting(setting):
		ProjectSettings.set_setting(setting, default)
	ProjectSettings.set_initial_value(setting, default)
	ProjectSettings.set_as_basic(setting, true)
