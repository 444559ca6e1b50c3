// place: one end, width in pixels. shape: the other end, dashes to the metre.
#include instance.glsl
#include head.glsl
out vec2 across;
flat out vec4 colour;
flat out float width;

void main() {
    vec3 point = mix(place.xyz, shape.xyz, p3d_Vertex.x * 0.5 + 0.5);
    vec3 side = normalize(cross(shape.xyz - place.xyz, eye() - point) + 1e-9);
    width = place.w * 0.5;
    across = vec2(p3d_Vertex.y * (width + 1.0), distance(point, place.xyz) * shape.w);
    colour = tint;
    project(point + side * across.x * pixel_at(point));
}
