// A rod with round ends. place: one end, its radius. shape: the other end, its radius.
#include instance.glsl
uniform mat4 p3d_ModelMatrix;
in vec3 p3d_Normal;
out vec3 normal;
out vec3 to_eye;
flat out vec4 colour;

void main() {
    vec3 along = normalize(shape.xyz - place.xyz + vec3(0.0, 0.0, 1e-6));
    vec3 side = normalize(cross(along, abs(along.z) < 0.9 ? vec3(0, 0, 1) : vec3(1, 0, 0)));
    normal = mat3(side, cross(along, side), along) * p3d_Normal;
    // The mesh's x says which end a vertex belongs to.
    vec4 end = mix(place, shape, p3d_Vertex.x);
    vec3 point = end.xyz + normal * end.w;
    // The light stays where it is as a controller turns.
    to_eye = mat3(p3d_ModelMatrix) * (eye() - point);
    normal = mat3(p3d_ModelMatrix) * normal;
    colour = tint;
    project(point);
}
