in vec2 flat_place;
flat in vec3 form;
out vec4 fragment;

void main() {
    float along = clamp(flat_place.x / form.y, 0.0, 1.0);
    float outside = length(flat_place - vec2(along * form.y, 0.0)) - form.x * (1.0 - along);
    float shade = 1.0 - smoothstep(-0.3 * form.x, 0.45 * form.x, outside);
    fragment = vec4(0.0, 0.0, 0.02, shade * (0.55 - 0.35 * along) * form.z);
}
