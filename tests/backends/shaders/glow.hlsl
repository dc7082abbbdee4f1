cbuffer Glow : register(b0) {
  float4x4 mixing;
  float strength;
};
Texture2D source : register(t0);
Texture2D mask : register(t1);
SamplerState filtered : register(s0);

float4 main(float2 uv : TEXCOORD0) : SV_Target {
  return mul(mixing, source.Sample(filtered, uv)) * strength + mask.Load(int3(3, 2, 0));
}
