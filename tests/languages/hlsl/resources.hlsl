struct Light { float3 direction; float range; };
struct Particle { float3 position; double mass; float2x3 frame; };
cbuffer Scene : register(b1) {
  float4x4 view;
  row_major float2x3 skew;
  float gain;
  Light lights[2];
  float3x1 columns[4];
};
Texture2D<float4> albedo : register(t3);
Texture2DArray<uint2> masks[4] : register(t4, space1);
TextureCube skies[] : register(t0, space3);
StructuredBuffer<Particle> particles : register(t5);
RWByteAddressBuffer bytes : register(u6);
SamplerState wrap : register(s2);
Texture2D unused : register(t9);

float4 main(float4 position : SV_Position, float2 uv : TEXCOORD0, nointerpolation uint id : ID) : SV_Target {
  bytes.Store(0, masks[id][uint3(0, 0, 0)].x);
  return albedo.Sample(wrap, uv) * view[id] + skies[id].Sample(wrap, particles[id].position);
}
