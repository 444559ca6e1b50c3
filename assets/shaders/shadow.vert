// A cone's instance, laid flat away from the sun.
#include instance.glsl
out vec2 flat_place;
flat out vec3 form;

void main() {
    const vec2 AWAY = vec2(0.707, 0.707);
    float reach = shape.y * shape.z * 0.75;
    flat_place = vec2(p3d_Vertex.x < 0.0 ? -1.5 * shape.x : reach + 1.5 * shape.x,
                      p3d_Vertex.y * 1.5 * shape.x);
    form = vec3(shape.x, max(reach, 1e-3), tint.a);
    vec2 offset = AWAY * flat_place.x + vec2(-AWAY.y, AWAY.x) * flat_place.y;
    project(place.xyz + vec3(offset, 0.0));
}
