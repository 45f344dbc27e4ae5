class_name Kit
extends Resource
## Which of a class's moves each button begins, and how it is aimed. The moves are in the pack.

enum Style {
	## Blows turn toward the nearest part of an enemy.
	BLADE,
	## Shots go to the locked enemy, or else to the one that is ahead.
	SPELL,
	## Shots go to the crosshair, and the camera looks over the shoulder.
	GUN,
}

@export var style: Style = Style.BLADE
## The move of each input action.
@export var moves: Dictionary[StringName, StringName] = {}
## What the hints and the list of controls call each input action.
@export var labels: Dictionary[StringName, String] = {}
## The input actions whose move begins again for as long as they are held.
@export var held: Array[StringName] = []
## The input actions whose move goes the way of the stick, and not toward an enemy.
@export var steered: Array[StringName] = [&"dodge", &"revive"]
## The distance in metres from which an attack lands well.
@export var reach: float = 2.2
## The meter that is shown as a bar.
@export var bar_meter: StringName = &"stamina"
## The meter that is shown as charges, and the points in one charge.
@export var charge_meter: StringName = &"flask"
@export var charge_points: int = 100
@export var charge_colour: Color = Color(1.0, 0.72, 0.25)
## The meter that a gun fires from, which the move `reload` fills.
@export var ammunition: StringName
