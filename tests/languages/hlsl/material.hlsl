// It has what legalization must take apart: resources in a struct, an empty base, and an unused input.
struct Empty {};
struct Material : Empty {
  Texture2D map;
  SamplerState filter;
  float4 sample(float2 uv) { return map.Sample(filter, uv); }
};
cbuffer Scene : register(b0) { float3 tint; float2x3 frame; float weights[2]; };
Texture2D albedo : register(t1);
Texture2D detail : register(t1, space1);
Texture2D unused : register(t2);
SamplerState wrap : register(s3);

float4 never_called(float2 uv) { return unused.Sample(wrap, uv); }

float4 main(float2 uv : TEXCOORD0, float3 normal : NORMAL) : SV_Target {
  Material material;
  material.map = unused;
  material.map = albedo;
  material.filter = wrap;
  return material.sample(uv) * detail.Sample(wrap, mul(frame, tint)) * weights[1];
}
