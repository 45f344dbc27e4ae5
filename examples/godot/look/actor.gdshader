// A character: painted, lit at the rim so that it stands out, able to flash and to crumble away.
shader_type spatial;

#include "paint.gdshaderinc"

uniform vec3 tint : source_color = vec3(1.0);
uniform float shine = 0.0;
uniform float glow = 0.0;
uniform vec4 flash : source_color = vec4(0.0);
uniform float crumbled = 0.0;

varying vec3 place;

void vertex() {
	place = VERTEX;
}

void fragment() {
	float edge = noise(place.xy * 7.0 + place.z * 5.0) - crumbled * 1.1 + 0.1;
	// A body that comes between the camera and the player thins out.
	float grain = fract(52.9829 * fract(dot(FRAGCOORD.xy, vec2(0.06711, 0.00584))));
	bool is_in_the_way = !IN_SHADOW_PASS && grain > smoothstep(1.4, 3.0, length(VERTEX)) + 0.2;
	if (edge < 0.0 || is_in_the_way) {
		discard;
	}
	vec3 colour = painted(COLOR.rgb, OUTPUT_IS_SRGB) * tint;
	float rim = pow(1.0 - max(dot(NORMAL, VIEW), 0.0), 3.0);
	ALBEDO = colour * (1.0 - min(glow, 1.0));
	METALLIC = shine * 0.15;
	ROUGHNESS = mix(0.95, 0.45, shine);
	// A lamp at the camera's shoulder, for characters alone, keeps them readable in any shadow.
	float lamp = 0.2 + 0.36 * max(dot(NORMAL, vec3(-0.48, 0.6, 0.64)), 0.0);
	EMISSION = colour * max(glow, lamp) + rim * vec3(0.2, 0.24, 0.36);
	EMISSION = mix(EMISSION, flash.rgb, flash.a) + step(edge, 0.08) * vec3(0.4, 1.3, 0.9);
}
