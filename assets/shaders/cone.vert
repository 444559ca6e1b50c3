// place: base, glow. shape: radius, height, the share of the height that is left standing.
#include instance.glsl
#include head.glsl
out vec3 local;
out vec3 to_eye;
flat out vec4 colour;
flat out vec4 form;
flat out float pixel;

void main() {
    // The mesh's z is 0 at the foot, 1 at the rim of the top and 2 at the top's centre.
    float up = min(p3d_Vertex.z, 1.0) * shape.z;
    local = vec3(p3d_Vertex.xy * (1.0 - up), up);
    vec3 point = place.xyz + local * shape.xxy;
    to_eye = eye() - point;
    colour = tint;
    pixel = pixel_at(place.xyz);
    form = vec4(shape.xyz, place.w);
    project(point);
}
