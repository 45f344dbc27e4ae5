class_name Paint
## Gives imported models the game's shaders, by the names of their materials.

const ACTOR: Shader = preload("actor.gdshader")
const SCENERY: Shader = preload("scenery.gdshader")
const PATTERNS: Array[String] = ["matte", "paving", "masonry", "turf"]
const GLOW: float = 1.5
const COMPANION: Color = Color("8ff0c8")
const PLAYER_COLOURS: Array[Color] = [
	Color("3f7dff"),
	Color("f2c230"),
	Color("3fcf6f"),
	Color("ff6fb5"),
	Color("38d6e0"),
	Color("ff8a3c")
]


static func player_colour(id: int) -> Color:
	return PLAYER_COLOURS[posmod(id, PLAYER_COLOURS.size())]


## The colour of a player or a companion.
static func friend_colour(figure: AggroFigure) -> Color:
	return player_colour(figure.id) if figure.is_player else COMPANION


## Shades every mesh beneath [param model], and gives the new materials by name.
static func apply(model: Node, shader: Shader) -> Dictionary[String, ShaderMaterial]:
	var made: Dictionary[String, ShaderMaterial] = {}
	for part: MeshInstance3D in model.find_children("*", "MeshInstance3D", true, false):
		for surface: int in part.mesh.get_surface_count():
			var label: String = part.mesh.surface_get_material(surface).resource_name
			if label not in made:
				made[label] = ShaderMaterial.new()
				made[label].shader = shader
				made[label].set_shader_parameter(&"glow", GLOW if label == "glow" else 0.0)
				made[label].set_shader_parameter(&"shine", 1.0 if label == "metal" else 0.0)
				made[label].set_shader_parameter(&"pattern", maxi(PATTERNS.find(label), 0))
			part.set_surface_override_material(surface, made[label])
	return made
