// A level rounded rectangle. place: centre, softness in metres.
// shape: half width, half depth, corner radius, border (0 fills it).
#include instance.glsl
out vec2 local;
flat out vec4 colour;
flat out vec4 form;
flat out float softness;

void main() {
    local = p3d_Vertex.xy * (shape.xy + place.w + 0.03);
    colour = tint;
    form = shape;
    softness = place.w;
    project(place.xyz + vec3(local, 0.0));
}
