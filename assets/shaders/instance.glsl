// What every batch has: one mesh, and three vectors an instance.
uniform mat4 p3d_ModelViewProjectionMatrix;
uniform mat4 p3d_ModelViewMatrixInverse;
in vec4 p3d_Vertex;
// Each glides, and has the share `left` of its way still to go.
uniform float left;
in vec4 place_to, shape_to, tint_to, place_from, shape_from, tint_from;
#define place (place_to + (place_from - place_to) * left)
#define shape (shape_to + (shape_from - shape_to) * left)
#define tint (tint_to + (tint_from - tint_to) * left)

vec3 eye() { return p3d_ModelViewMatrixInverse[3].xyz; }
void project(vec3 point) { gl_Position = p3d_ModelViewProjectionMatrix * vec4(point, 1.0); }
