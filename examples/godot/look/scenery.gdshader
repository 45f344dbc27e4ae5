// The level: painted, with a pattern that is drawn from the position in the world.
shader_type spatial;

#include "paint.gdshaderinc"

uniform int pattern : hint_enum("None", "Paving", "Masonry", "Turf") = 0;
uniform float glow = 0.0;

varying vec3 place;
varying vec3 facing;

void vertex() {
	place = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
	facing = MODEL_NORMAL_MATRIX * NORMAL;
}

// Gives the brightness of a block in a wall or a floor, and the distance to its nearest joint.
vec2 blocks(vec2 at, vec2 size) {
	float row = floor(at.y / size.y);
	size.x *= 0.8 + 0.5 * hash(vec2(row, 7.0));
	vec2 grid = vec2(at.x + hash(vec2(row, 3.0)) * 9.0, at.y) / size;
	vec2 inside = (0.5 - abs(fract(grid) - 0.5)) * size;
	float joint = min(min(inside.x, inside.y), (inside.x + inside.y) * 0.7 - 0.05);
	return vec2(0.86 + 0.24 * hash(floor(grid)), joint);
}

void fragment() {
	vec3 colour = painted(COLOR.rgb, OUTPUT_IS_SRGB);
	if (pattern == 3) {
		float earth = noise(place.xz * 0.22) + 0.25 * noise(place.xz * 1.3);
		colour *= 0.86 + 0.07 * floor(noise(place.xz * 0.6) * 4.0);
		colour = mix(colour, vec3(0.37, 0.32, 0.3), smoothstep(0.8, 0.82, earth));
	} else if (pattern != 0) {
		vec2 along = normalize(vec2(facing.z, -facing.x) + 0.0001);
		vec2 at = pattern == 1 ? place.xz : vec2(dot(place.xz, along), place.y);
		vec2 wobble = vec2(noise(at * 1.7), noise(at * 1.7 + 31.0)) * 0.07;
		vec2 block = blocks(at + wobble, pattern == 1 ? vec2(1.15, 0.8) : vec2(1.2, 0.55));
		float moss = smoothstep(0.55, 0.85, noise(at * 0.23) + 0.15 * noise(at * 2.0) - place.y * 0.12);
		float blur = length(fwidth(at)) * 0.5;
		float stone = smoothstep(0.012 - blur, 0.035 + blur + moss * 0.04, block.y);
		vec3 joint = mix(colour * 0.66, vec3(0.24, 0.31, 0.22), moss);
		colour = mix(joint, colour * block.x * mix(vec3(1.0), vec3(0.88, 0.97, 0.84), moss), stone);
	}
	ALBEDO = colour * (1.0 - min(glow, 1.0));
	EMISSION = colour * glow;
	ROUGHNESS = 0.9;
	SPECULAR = 0.2;
}
