// place: the label's anchor, its slant. shape: the glyph's corners, in pixels from the anchor.
#include instance.glsl
#include head.glsl
uniform sampler2D atlas;
in vec4 cell_to;
out vec2 uv;
flat out vec4 colour;
flat out float card;

void main() {
    vec2 corner = p3d_Vertex.xy * 0.5 + 0.5;
    vec2 offset = mix(shape.xy, shape.zw, corner);
    offset = mat2(cos(place.w), sin(place.w), -sin(place.w), cos(place.w)) * offset;
    vec3 right = head[1].xyz, up = head[2].xyz;
    if (head[1].w > 0.5) {
        // Face the wearer but stay level, so that text does not roll with the head.
        vec3 away = normalize(place.xyz - head[0].xyz);
        right = normalize(cross(away, vec3(0.0, 0.0, 1.0)) + 1e-3 * right);
        up = cross(right, away);
    }
    uv = mix(cell_to.xy, cell_to.zw, corner) / vec2(textureSize(atlas, 0));
    // Squared, so that a label that leaves is gone before its successor is legible.
    colour = vec4(tint.rgb, tint.a * tint.a);
    card = float(cell_to.x < 0.0);
    project(place.xyz + (right * offset.x + up * offset.y) * pixel_at(place.xyz));
    // In stereo, solids hide text; but only those well before it, and not the one that it names.
    float share = min(0.6 / distance(eye(), place.xyz), 0.5);
    vec4 nearer = p3d_ModelViewProjectionMatrix * vec4(mix(place.xyz, eye(), share), 1.0);
    if (nearer.w > 0.1) gl_Position.z = nearer.z / nearer.w * gl_Position.w;
}
