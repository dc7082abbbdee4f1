const vec4 tone = vec4(0.25);
