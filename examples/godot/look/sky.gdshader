// Dusk: a band of afterglow, streaks of cloud, stars and a moon.
shader_type sky;

#include "paint.gdshaderinc"

uniform vec3 zenith : source_color = vec3(0.06, 0.07, 0.2);
uniform vec3 haze : source_color = vec3(0.33, 0.25, 0.46);
uniform vec3 afterglow : source_color = vec3(1.0, 0.52, 0.36);
uniform vec3 moon = vec3(0.5, 0.3, -0.8);

void sky() {
	float up = max(EYEDIR.y, 0.0);
	float sunward = 0.55 + 0.45 * dot(EYEDIR, normalize(vec3(-0.7, 0.0, -0.7)));
	vec3 colour = mix(haze, zenith, smoothstep(0.0, 0.6, up));
	colour = mix(colour, afterglow, sunward * (1.0 - smoothstep(0.02, 0.36, up)));

	vec2 dome = EYEDIR.xz / (up + 1.0) * 110.0;
	float star = step(0.985, hash(floor(dome))) * smoothstep(0.22, 0.0, length(fract(dome) - 0.5));
	colour += star * smoothstep(0.15, 0.45, up);

	float from_moon = distance(EYEDIR, normalize(moon));
	colour += vec3(0.22, 0.22, 0.3) * exp(-from_moon * 7.0);
	colour = mix(colour, vec3(1.0, 0.96, 0.88), smoothstep(0.055, 0.052, from_moon));

	vec2 layer = EYEDIR.xz / (up + 0.12) * vec2(0.7, 1.5);
	float cloud = smoothstep(0.72, 0.8, noise(layer) + 0.25 * noise(layer * 3.1));
	COLOR = mix(colour, mix(haze, afterglow, sunward * 0.45) * 0.9, cloud * 0.55 * smoothstep(0.0, 0.1, up));
}
