// A bubble that shows at its rim.
shader_type spatial;
render_mode unshaded, blend_add, depth_draw_never, fog_disabled;

void fragment() {
	float rim = pow(1.0 - max(dot(NORMAL, VIEW), 0.0), 2.5);
	ALBEDO = vec3(0.3, 0.65, 1.0) * (0.06 + 0.8 * rim);
}
