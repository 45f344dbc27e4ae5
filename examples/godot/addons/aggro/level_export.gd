@tool
class_name AggroLevelExport
extends RefCounted
## Writes a baked [NavigationRegion3D] into a pack, as a level.
##
## Project > Tools > Aggro > Export Level does this for the open scene. The level has the region's
## name in kebab case. Its floor is the navigation mesh, and the upright faces of what that was
## baked from stop sight and shots. Nodes beneath the region become, by their names:
## [br][br]
## - a [Marker3D], a marker that faces its -Z, or with the metadata [code]aggro_item[/code], an item
## of that kind;[br]
## - a [NavigationLink3D], a jump;[br]
## - a [Path3D] with the metadata [code]aggro_platform[/code], a platform of that [Vector2] size,
## which stops at each of the path's points;[br]
## - an [Area3D] with one box shape, an area, or with the metadata [code]aggro_gate[/code], a gate
## along its longer side, which starts closed if that is true.
## [br][br]
## The metadata [code]aggro_settings[/code] adds to a node's line, as in [code]respawn="10s"[/code].

## The first line of each file, by which a later export knows that it may replace the file.
const _STAMP: String = "Exported from Godot. The next export replaces this file."
const _AXES: String = 'axes="x y -z"'

## The level's file, once [method save] has been called.
var path: String

var _faults: PackedStringArray = []


## Writes the level into the folder [code]levels[/code] of [param pack]. It returns why it could
## not, or an empty string. [method AggroPack.check] then says whether the level is sound.
func save(region: NavigationRegion3D, pack: String) -> String:
	var navmesh: NavigationMesh = region.navigation_mesh
	if not navmesh or navmesh.get_polygon_count() == 0:
		return "Bake the navigation mesh of %s first." % region.name
	if not DirAccess.dir_exists_absolute(pack):
		return "There is no pack in %s. Project > Tools > Aggro makes one." % pack
	_faults = []
	var stem: String = "levels/" + _name(region)
	path = pack.path_join(stem + ".kdl")
	var source: PackedVector3Array = _source_faces(region)
	var walls: PackedVector3Array = _upright(source, navmesh.agent_max_slope)
	var files: Dictionary[String, String] = {stem + ".obj": _obj(_floor_faces(region, source))}
	var lines: PackedStringArray = ["mesh %s %s" % [_quoted(stem + ".obj"), _AXES]]
	if walls:
		files[stem + ".walls.obj"] = _obj(walls)
		lines.append("blockers %s %s" % [_quoted(stem + ".walls.obj"), _AXES])
	for node: Node in region.find_children("*", "Node3D", true, false):
		var line: String = _line(node as Node3D)
		if line:
			lines.append(line + _settings(node) + _stops(node as Path3D))
	# A bake keeps whole cells away from the walls.
	var inset: float = ceilf(navmesh.agent_radius / navmesh.cell_size - 0.001) * navmesh.cell_size
	var step: float = minf(navmesh.agent_max_climb, 1.0)
	var head: String = "level %s inset=%s" % [_quoted(_name(region)), _number(inset)]
	head += " headroom=%s step=%s" % [_number(navmesh.agent_height), _number(step)]
	head += _settings(region)
	files[stem + ".kdl"] = "// %s\n%s {\n    %s\n}\n" % [_STAMP, head, "\n    ".join(lines)]
	return "\n".join(_faults) if _faults else _write(pack, files)


func _write(pack: String, files: Dictionary[String, String]) -> String:
	for file: String in files:
		var target: String = pack.path_join(file)
		if FileAccess.file_exists(target) and _STAMP not in FileAccess.get_file_as_string(target):
			return "%s was not exported from Godot. Move it, or rename the region." % target
	DirAccess.make_dir_recursive_absolute(pack.path_join("levels"))
	for file: String in files:
		var out: FileAccess = FileAccess.open(pack.path_join(file), FileAccess.WRITE)
		if not out or not out.store_string(files[file]):
			return "%s cannot be written." % pack.path_join(file)
	return ""


## The level's line for a node, or an empty string if it is nothing to a level.
func _line(node: Node3D) -> String:
	if node is Marker3D and node.has_meta(&"aggro_item"):
		return (
			"item %s %s"
			% [_quoted(str(node.get_meta(&"aggro_item"))), _point(node.global_position)]
		)
	if node is Marker3D:
		var ahead: Vector3 = -node.global_basis.z
		var facing: String = _number(rad_to_deg(atan2(ahead.x, -ahead.z)))
		return (
			"marker %s %s facing=%s" % [_quoted(_name(node)), _point(node.global_position), facing]
		)
	var link: NavigationLink3D = node as NavigationLink3D
	if link and link.enabled:
		var from: String = _point(link.get_global_start_position())
		var to: String = _point(link.get_global_end_position())
		return "jump from=%s to=%s both-ways=%s" % [from, to, "yes" if link.bidirectional else "no"]
	if node is Path3D and node.has_meta(&"aggro_platform"):
		return _platform_line(node as Path3D)
	return _box_line(node) if node is Area3D else ""


func _platform_line(way: Path3D) -> String:
	var size: Variant = way.get_meta(&"aggro_platform")
	if size is not Vector2 or not way.curve:
		_faults.append("The platform %s needs a curve, and a Vector2 for its size." % way.name)
		return ""
	var line: String = "platform %s" % _quoted(_name(way))
	line += " width=%s length=%s" % [_number(size.x), _number(size.y)]
	return line + (" loop=yes" if way.curve.closed else "")


static func _stops(way: Path3D) -> String:
	if not way:
		return ""
	var stops: PackedStringArray = []
	for index: int in way.curve.point_count:
		stops.append("stop " + _point(way.to_global(way.curve.get_point_position(index))))
	return " { %s }" % "; ".join(stops)


func _box_line(area: Node3D) -> String:
	var shapes: Array[Node] = area.find_children("*", "CollisionShape3D", false, false)
	var holder: CollisionShape3D = shapes[0] if shapes.size() == 1 else null
	if not holder or holder.shape is not BoxShape3D:
		if area.has_meta(&"aggro_gate"):
			_faults.append("The gate %s needs one CollisionShape3D, with a box." % area.name)
		return ""
	var size: Vector3 = (holder.shape as BoxShape3D).size
	var box: Basis = holder.global_basis * Basis.from_scale(size / 2.0)
	var foot: Vector3 = holder.global_position - box.y
	var height: String = _number(box.y.length() * 2.0)
	if area.has_meta(&"aggro_gate"):
		var half: Vector3 = box.x if box.x.length() > box.z.length() else box.z
		var ends: String = "from=%s to=%s" % [_point(foot - half), _point(foot + half)]
		var closed: String = "yes" if area.get_meta(&"aggro_gate") else "no"
		return "gate %s %s height=%s closed=%s" % [_quoted(_name(area)), ends, height, closed]
	var corners: Array = [box.x + box.z, box.x - box.z, -box.x - box.z, -box.x + box.z].map(
		func(corner: Vector3) -> String: return _point(foot + corner)
	)
	return "area %s %s height=%s" % [_quoted(_name(area)), " ".join(corners), height]


## The triangles that the region is baked from, in global axes.
static func _source_faces(region: NavigationRegion3D) -> PackedVector3Array:
	var source: NavigationMeshSourceGeometryData3D = NavigationMeshSourceGeometryData3D.new()
	NavigationServer3D.parse_source_geometry_data(region.navigation_mesh, source, region)
	var vertices: PackedVector3Array = source.get_vertices().to_byte_array().to_vector3_array()
	var faces: PackedVector3Array = []
	for index: int in source.get_indices():
		faces.append(vertices[index])
	return region.global_transform * faces


static func _upright(faces: PackedVector3Array, steepest_floor: float) -> PackedVector3Array:
	var kept: PackedVector3Array = []
	for first: int in range(0, faces.size(), 3):
		var normal: Vector3 = Plane(faces[first], faces[first + 1], faces[first + 2]).normal
		if normal and absf(normal.y) < cos(deg_to_rad(steepest_floor)):
			kept.append_array(faces.slice(first, first + 3))
	return kept


## The triangles of the navigation mesh. A bake hovers a cell or two above the ground, which would
## have enemies walk on air, so each corner is lowered onto [param source].
static func _floor_faces(
	region: NavigationRegion3D, source: PackedVector3Array
) -> PackedVector3Array:
	var navmesh: NavigationMesh = region.navigation_mesh
	var corners: PackedVector3Array = region.global_transform * navmesh.get_vertices()
	var ground: TriangleMesh = TriangleMesh.new()
	if source and ground.create_from_faces(source):
		var cell: Vector3 = Vector3.UP * navmesh.cell_height
		var reach: Vector3 = cell * 3.0 + Vector3.UP * navmesh.agent_max_climb
		for index: int in corners.size():
			var hit: Dictionary = ground.intersect_segment(
				corners[index] + cell, corners[index] - reach
			)
			if hit:
				corners[index].y = hit["position"].y
	var faces: PackedVector3Array = []
	for index: int in navmesh.get_polygon_count():
		var polygon: PackedInt32Array = navmesh.get_polygon(index)
		for last: int in range(2, polygon.size()):
			faces.append_array(
				[corners[polygon[0]], corners[polygon[last - 1]], corners[polygon[last]]]
			)
	return faces


static func _obj(faces: PackedVector3Array) -> String:
	var lines: PackedStringArray = ["# " + _STAMP]
	for index: int in faces.size():
		lines.append("v %.3f %.3f %.3f" % [faces[index].x, faces[index].y, faces[index].z])
		if index % 3 == 2:
			lines.append("f %d %d %d" % [index - 1, index, index + 1])
	return "\n".join(lines) + "\n"


static func _name(node: Node) -> String:
	return String(node.name).to_kebab_case().validate_filename()


static func _settings(node: Node) -> String:
	return " %s" % node.get_meta(&"aggro_settings") if node.has_meta(&"aggro_settings") else ""


## A point in Aggro's axes, where z is mirrored.
static func _point(point: Vector3) -> String:
	return '"%s %s %s"' % [_number(point.x), _number(point.y), _number(-point.z)]


static func _number(value: float) -> String:
	return String.num(snappedf(value, 0.001) + 0.0, 3).trim_suffix(".0")


static func _quoted(text: String) -> String:
	return '"%s"' % text.json_escape()
