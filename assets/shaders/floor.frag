// The table, one texel to a group of cells.
uniform sampler2D cells;   // colour, and how much less a box lights it
uniform sampler2D before;  // the same, as it was
uniform sampler2D lookup;  // the group at each place: columns in row 0, rows in row 1
uniform sampler2D lights;  // each group's share in the chosen, the pointed and the marked box
uniform vec4 window;       // from the floor in view to the part that `cells` holds
uniform float fade;        // how far `cells` has replaced `before`
uniform vec3 chosen;
uniform vec3 marked;
in vec2 uv;
out vec4 fragment;

void main() {
    vec2 place = vec2(uv.x, 1.0 - uv.y) * window.xy + window.zw;
    float samples = float(textureSize(lookup, 0).x);
    vec2 spot = (place * (samples - 1.0) + 0.5) / samples;
    vec2 group = vec2(texture(lookup, vec2(spot.x, 0.25)).r, texture(lookup, vec2(spot.y, 0.75)).r);
    // Blend neighbours only across the one pixel where they meet.
    vec2 pixel = max(fwidth(group), 1e-5);
    vec2 seam = floor(group + 0.5);
    vec2 sharp = seam + clamp((group - seam) / min(pixel, 1.0), -0.5, 0.5);
    vec2 at = sharp / vec2(textureSize(cells, 0));
    vec4 cell = texture(cells, at);
    if (fade < 1.0) cell = mix(texture(before, at), cell, fade);

    vec2 along = sharp / float(textureSize(lights, 0).x);
    vec4 column = texture(lights, vec2(along.x, 0.25)), row = texture(lights, vec2(along.y, 0.75));
    vec4 light = column * row;
    vec3 colour = cell.rgb + 0.035 * (column.r + column.b * 2.0);
    // What is covered already lights up less, so that what is new stands out.
    float fresh = 1.0 - 0.42 * cell.a;
    colour = mix(colour, chosen * fresh, light.r * 0.92 * (1.0 - 0.6 * light.g));
    colour = mix(colour, marked, light.b * 0.85);
    colour = mix(colour, vec3(0.93, 0.95, 1.0) * fresh, light.g * 0.85);
    colour += 0.09 * (column.a + row.a);

    vec2 line = (1.0 - min(abs(group - seam) / pixel, 1.0)) * (1.0 - smoothstep(0.10, 0.25, pixel));
    colour *= 1.0 - 0.45 * max(line.x, line.y);
    vec2 rim = min(uv, 1.0 - uv) / fwidth(uv);
    vec2 held = step(vec2(-1e-3), place) * step(place, vec2(1.001));
    fragment = vec4(colour, clamp(min(rim.x, rim.y), 0.0, 1.0) * held.x * held.y);
}
