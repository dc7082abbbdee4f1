"""A fragment shader of any size, shaped like the layered materials that node editors write."""

HEAD = """#version 450
struct Surface { vec3 color; vec3 normal; float roughness; float weights[3]; };
layout(binding = 0) uniform Parameters { vec4 parameters[1024]; };
layout(binding = 1) uniform sampler2D map;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
"""

# A call with an early return, a branch, a loop that can unroll, one that cannot, a struct and an array.
LAYER = """
void layer{n}(inout Surface surface) {{
    vec4 settings = parameters[{n}];
    if (settings.w <= 0.0) return;
    vec4 texel = textureLod(map, uv * settings.xy + {n}.0, 0.0);
    for (int i = 0; i < 3; ++i) surface.weights[i] = mix(surface.weights[i], texel[i], settings.w);
    for (int step = 0; step < int(settings.z); ++step) {{
        texel.xyz = abs(texel.yzx * 2.0 - surface.normal);
        if (dot(texel.xyz, texel.xyz) > {n}.5) break;
    }}
    if (texel.a > surface.roughness) {{
        surface.normal = normalize(surface.normal + texel.xyz * surface.weights[1]);
    }} else {{
        surface.roughness = clamp(surface.roughness * texel.a + surface.weights[0], 0.0, 1.0);
    }}
    surface.color = mix(surface.color, texel.rgb, smoothstep(0.0, 1.0, surface.weights[2]));
}}
"""

MAIN = """
void main() {{
    Surface surface = Surface(vec3(0.5), vec3(0.0, 0.0, 1.0), 0.5, float[3](0.0, 0.0, 0.0));
    {calls}
    color = vec4(surface.color * surface.normal.z, surface.roughness);
}}
"""


def shader_with_layers(count: int) -> str:
    calls = "\n    ".join(f"layer{n}(surface);" for n in range(count))
    return HEAD + "".join(LAYER.format(n=n) for n in range(count)) + MAIN.format(calls=calls)
