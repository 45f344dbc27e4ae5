// A shape on the floor, drawn on a square of 2 by 2 that is scaled to `extent`: a fan that points
// along -z, or with a `half_length`, a strip with round ends.
shader_type spatial;
render_mode unshaded, depth_draw_never, fog_disabled;

uniform vec4 colour : source_color;
uniform vec2 extent;
uniform float radius;
uniform float half_angle = 3.15;
uniform float half_length = 0.0;
// How much of the shape has filled, from its start.
uniform float filled = 0.0;

varying vec2 place;

void vertex() {
	place = vec2(VERTEX.x, -VERTEX.z) * extent;
}

void fragment() {
	float reach = length(vec2(place.x, max(abs(place.y) - half_length, 0.0)));
	float inside = radius - reach;
	float along = half_length > 0.0 ? 0.5 + 0.5 * place.y / extent.y : reach / radius;
	if (half_angle < PI) {
		inside = min(inside, reach * sin(clamp(half_angle - abs(atan(place.x, place.y)), -1.5, 1.5)));
	}
	float blur = fwidth(inside);
	float outline = 1.0 - smoothstep(0.06, 0.06 + blur, inside);
	float front = step(along, filled) * (0.2 + 0.4 * smoothstep(filled - 0.3, filled, along));
	ALBEDO = colour.rgb * (1.0 + 0.3 * outline);
	ALPHA = colour.a * smoothstep(0.0, blur, inside) * max(outline * 0.9, 0.13 + front);
}
