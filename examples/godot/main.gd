extends Node
## Goes between the menu and a fight, and ends a run that was given `--seconds`.

const MENU: PackedScene = preload("res://ui/menu.tscn")
const FIGHT: PackedScene = preload("res://fight/fight.tscn")

var _options: Options = Options.new()
var _screen: Node
var _report: Report


func _ready() -> void:
	var fault: String = _options.parse(OS.get_cmdline_user_args())
	if fault:
		printerr(fault)
		get_tree().quit(2)
		return
	if DisplayServer.get_name() == "headless":
		Engine.max_fps = 60
	if _options.skips_menu():
		_fight()
	else:
		_show_menu("")
	if _options.seconds > 0.0:
		get_tree().create_timer(_options.seconds).timeout.connect(_finish.bind(""))


func _show_menu(notice: String) -> void:
	var menu: Menu = MENU.instantiate()
	menu.options = _options
	menu.notice = notice
	menu.chosen.connect(_fight, CONNECT_DEFERRED)
	_show(menu)


func _fight() -> void:
	var fight: Fight = FIGHT.instantiate()
	var is_unattended: bool = _options.autopilot or _options.seconds > 0.0
	fight.left.connect(_finish if is_unattended else _show_menu, CONNECT_DEFERRED)
	_show(fight)
	if _options.report:
		_report = Report.new(fight)
		fight.add_child(_report)
	fight.begin(_options)


func _show(screen: Node) -> void:
	if _screen:
		_screen.free()
	get_tree().paused = false
	_screen = screen
	add_child(screen)


func _finish(fault: String) -> void:
	var faults: PackedStringArray = [fault] if fault else []
	if _report:
		var error: Error = _report.save(_options.report)
		if error:
			faults.append("%s: %s." % [_options.report, error_string(error)])
	if _options.screenshot and DisplayServer.get_name() == "headless":
		faults.append("--screenshot needs a display.")
	elif _options.screenshot:
		await RenderingServer.frame_post_draw
		var error: Error = get_viewport().get_texture().get_image().save_png(_options.screenshot)
		if error:
			faults.append("%s: %s." % [_options.screenshot, error_string(error)])
	for line: String in faults:
		printerr(line)
	get_tree().quit(1 if faults else 0)
