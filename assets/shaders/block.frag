in vec3 local;
flat in vec3 normal;
flat in vec4 colour;
out vec4 fragment;

void main() {
    vec3 inside = min(local, 1.0 - local) / max(fwidth(local), 1e-6) + normal * 1e3;
    float edge = clamp(min(inside.x, min(inside.y, inside.z)), 0.0, 1.0);
    // Darkened edges part neighbouring bars, and hide the steps of their outlines.
    fragment = vec4(colour.rgb * (0.70 + 0.30 * local.z) * (0.55 + 0.45 * edge), colour.a);
}
