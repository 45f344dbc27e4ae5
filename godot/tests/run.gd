extends SceneTree
## Runs every method called test_* in every script called *_test.gd, or those whose name has the
## text that is given after `--`. An error that a test does not expect fails it.

const Case = preload("case.gd")


class Errors:
	extends Logger

	var lines: Array[String] = []

	func _log_error(_function, _file, _line, code, rationale, _notify, _type, _traces):
		lines.append(code + rationale)


func _initialize():
	var errors = Errors.new()
	OS.add_logger(errors)
	await process_frame
	var filter = "".join(OS.get_cmdline_user_args())
	var passed = 0
	var failed = 0
	for file in DirAccess.get_files_at("res://"):
		if not file.ends_with("_test.gd"):
			continue
		var script = load("res://" + file)
		if not script or not script.can_instantiate():
			failed += 1
			continue
		for method in script.get_script_method_list():
			var test = method["name"]
			if not test.begins_with("test_") or (filter and filter not in file + test):
				continue
			var case = script.new()
			errors.lines.clear()
			case.errors = errors.lines
			root.add_child(case)
			await case.call(test)
			var is_good = case.checks > 0
			case.free()
			await process_frame
			is_good = is_good and errors.lines.is_empty()
			print("ok     " if is_good else "FAILED ", file.get_basename(), ": ", test)
			passed += int(is_good)
			failed += int(not is_good)
	print("%d passed, %d failed" % [passed, failed])
	OS.remove_logger(errors)
	quit(0 if passed > 0 and failed == 0 else 1)
