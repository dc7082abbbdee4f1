// A shortcut for finite values must not turn a NaN that constants spell out into a number.
// expect: 100=1 101=1 102=0
// count: OpFDiv == 2
// count: OpFMul == 1
// count: Fma == 1
#version 450
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer B { uint data[]; };

void main() {
    float zero = 0.0, infinity = uintBitsToFloat(0x7f800000u), x = float(data[3]);
    data[100] = uint(isnan(zero / zero));
    data[101] = uint(isnan((vec2(zero) / vec2(2.0, zero)).y));
    data[102] = uint(zero / x + x * zero);
    if (data[0] != 0u) {  // Counted but not run, since lavapipe takes these shortcuts itself.
        data[103] = uint(isnan(infinity * zero));
        data[104] = uint(isnan(fma(infinity, zero, x)));
    }
}
