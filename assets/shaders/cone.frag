#include light.glsl
in vec3 local;
in vec3 to_eye;
flat in vec4 colour;
flat in vec4 form;
flat in float pixel;
out vec4 fragment;

void main() {
    vec3 view = normalize(to_eye);
    vec3 side = normalize(vec3(normalize(local.xy + 1e-6) * form.y, form.x));
    float top = form.z < 0.999 ? step(form.z - 1e-4, local.z) : 0.0;
    vec3 normal = mix(side, vec3(0.0, 0.0, 1.0), top);
    // Towards the outline, facing squared falls in step with the distance: that smooths the edge.
    float facing = max(dot(side, view), 0.0);
    float outline = facing * facing * form.x * (1.0 - local.z) / (2.0 * pixel);
    float foot = local.z / max(fwidth(local.z), 1e-6);
    float edge = max(clamp(outline, 0.0, 1.0) * clamp(foot, 0.0, 1.0), top);
    float rim = (1.0 - facing) * (1.0 - facing) * (1.0 - top);
    vec3 shade = lit(colour.rgb, normal, view) * (0.80 + 0.28 * local.z);
    shade += rim * colour.rgb * 0.22 + form.w * (0.07 + 0.15 * rim + 0.10 * colour.rgb);
    if (edge * colour.a < 0.02) discard;
    fragment = vec4(shade, colour.a * edge);
}
