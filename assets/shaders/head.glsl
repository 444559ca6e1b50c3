// The one pose that text is laid out from, whichever eye or wall is being drawn.
// Rows: position and the size of a pixel at one metre; right and 1 for a head that turns;
// up; forward.
uniform mat4 head;

float pixel_at(vec3 point) {
    vec3 away = point - head[0].xyz;
    return head[0].w * mix(abs(dot(away, head[3].xyz)), length(away), head[1].w);
}
