struct Payload { float4 colour; };
RaytracingAccelerationStructure scene : register(t0);
RWTexture2D<float4> image : register(u1);
cbuffer Sky : register(b2) { float4 horizon; };

[shader("raygeneration")] void Generate() {
  Payload payload = (Payload)0;
  RayDesc ray = (RayDesc)0;
  TraceRay(scene, 0, 255, 0, 1, 0, ray, payload);
  image[DispatchRaysIndex().xy] = payload.colour;
}

[shader("miss")] void Miss(inout Payload payload) { payload.colour = horizon; }
