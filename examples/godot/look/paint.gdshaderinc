// What the game's surfaces share. Models have no textures: their colour is in their vertices.

// glTF's vertex colours are linear, and the Compatibility renderer wants sRGB.
vec3 painted(vec3 vertex_colour, bool is_srgb) {
	return is_srgb ? pow(vertex_colour, vec3(1.0 / 2.2)) : vertex_colour;
}

float hash(vec2 cell) {
	vec3 mixed = fract(cell.xyx * 0.1031);
	mixed += dot(mixed, mixed.yzx + 33.33);
	return fract((mixed.x + mixed.y) * mixed.z);
}

float noise(vec2 at) {
	vec2 cell = floor(at);
	vec2 share = smoothstep(0.0, 1.0, fract(at));
	float low = mix(hash(cell), hash(cell + vec2(1.0, 0.0)), share.x);
	float high = mix(hash(cell + vec2(0.0, 1.0)), hash(cell + vec2(1.0, 1.0)), share.x);
	return mix(low, high, share.y);
}
