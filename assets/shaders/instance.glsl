// What every batch has: one mesh, and three vectors an instance.
uniform mat4 p3d_ModelViewProjectionMatrix;
uniform mat4 p3d_ModelViewMatrixInverse;
in vec4 p3d_Vertex;
in vec4 place;
in vec4 shape;
in vec4 tint;

vec3 eye() { return p3d_ModelViewMatrixInverse[3].xyz; }
void project(vec3 point) { gl_Position = p3d_ModelViewProjectionMatrix * vec4(point, 1.0); }
