class_name Buttons
## What the keys and the gamepad's buttons are called, for the hints and the list of controls.

## An input action's key, and its button on a gamepad.
const NAMES: Dictionary[StringName, Array] = {
	&"attack": ["Click", "X or RT"],
	&"dodge": ["Space", "A"],
	&"special": ["F", "Y"],
	&"guard": ["Right click", "LB or LT"],
	&"parry": ["Q", "RB"],
	&"skill": ["R", "Left"],
	&"heal": ["C", "Up"],
}
const COMMON: Array[Array] = [
	["Move", "W A S D", "Left stick"],
	["Look", "Mouse", "Right stick"],
	["Lock on", "Tab", "Right stick, pressed"],
	["Revive", "E", "B"],
	["Ping", "G", "Down"],
	["Chat", "Enter", ""],
	["Save and load, when solo", "F5 and F9", ""],
	["Hitboxes and masters", "F3", "Back"],
]


## Each control of a class, as what it does, its key and its button.
static func rows(kit: Kit) -> Array[Array]:
	var found: Array[Array] = []
	for action: StringName in NAMES:
		if kit and action in kit.labels:
			found.append([kit.labels[action]] + NAMES[action])
	return found
