const vec3 SUN = vec3(-0.557, -0.557, 0.616);

vec3 lit(vec3 colour, vec3 normal, vec3 to_eye) {
    float sun = max(dot(normal, SUN) * 0.8 + 0.2, 0.0);
    float shine = max(dot(normal, normalize(SUN + to_eye)), 0.0);
    shine *= shine; shine *= shine; shine *= shine; shine *= shine;
    vec3 sky = vec3(0.30, 0.32, 0.40) + 0.10 * normal.z;
    return colour * (sky + 0.80 * sun) + 0.20 * shine * (colour + 0.35);
}
