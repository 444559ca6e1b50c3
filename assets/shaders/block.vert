// place: the centre of the base, glow. shape: width, depth, height.
#include instance.glsl
#include light.glsl
in vec3 p3d_Normal;
out vec3 local;
flat out vec3 normal;
flat out vec4 colour;

void main() {
    local = p3d_Vertex.xyz;
    normal = abs(p3d_Normal);
    vec3 point = place.xyz + (local - vec3(0.5, 0.5, 0.0)) * shape.xyz;
    vec3 shade = lit(tint.rgb, p3d_Normal, normalize(eye() - point));
    colour = vec4(shade * (0.86 + 0.20 * p3d_Normal.z) + 0.30 * place.w, tint.a);
    project(point);
}
