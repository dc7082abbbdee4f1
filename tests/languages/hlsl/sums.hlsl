// dxc leaves the buffer in a struct and the methods as calls, so baker's legalization decides the result.
[[vk::binding(0)]] RWStructuredBuffer<uint> data;
groupshared uint squares[4];

template <class T>
struct Window {
  RWStructuredBuffer<uint> buffer;
  uint first;
  T at(uint index) { return (T)buffer[first + index]; }
};

void square(Window<uint> window, uint index, out uint result) { result = window.at(index) * window.at(index); }

[numthreads(4, 1, 1)]
void main(uint lane : SV_GroupIndex) {
  Window<uint> window = {data, 4};
  square(window, lane, squares[lane]);
  GroupMemoryBarrierWithGroupSync();
  data[lane] = mul(uint2x2(1, 2, 3, 4), uint2(squares[3 - lane], lane)).y;
}
