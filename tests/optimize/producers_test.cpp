// Modules in shapes that glslang never writes, and DXC, Slang or another optimizer may.
#include <catch2/catch.hpp>

#include "tests/harness/spirv.hpp"
#include "tests/optimize/optimized.hpp"

using namespace baker;
using namespace baker::test;

namespace {

/// A compute shader over `%buffer`, a block with one array of `%int`. `body` starts in the block `%entry`.
Optimized from_assembly(std::string_view body, std::string_view features = "",
                        std::string_view globals = "") {
  return {assemble(fmt::format(R"(
    OpCapability Shader
    {}
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main" %buffer
    OpExecutionMode %main LocalSize 1 1 1
    OpDecorate %array ArrayStride 4
    OpDecorate %int_pointer ArrayStride 4
    OpDecorate %block Block
    OpMemberDecorate %block 0 Offset 0
    OpDecorate %buffer DescriptorSet 0
    OpDecorate %buffer Binding 0
    %void = OpTypeVoid
    %signature = OpTypeFunction %void
    %bool = OpTypeBool
    %int = OpTypeInt 32 1
    %array = OpTypeRuntimeArray %int
    %block = OpTypeStruct %array
    %block_pointer = OpTypePointer StorageBuffer %block
    %int_pointer = OpTypePointer StorageBuffer %int
    %buffer = OpVariable %block_pointer StorageBuffer
    %zero = OpConstant %int 0
    %one = OpConstant %int 1
    %three = OpConstant %int 3
    {}
    %main = OpFunction %void None %signature
    %entry = OpLabel
    {}
    OpFunctionEnd)",
                               features, globals, body)),
          {}};
}

}  // namespace

TEST_CASE("producers: a loop of one block, a default-only switch and an unreachable merge") {
  const Optimized shader = from_assembly(R"(
      OpSelectionMerge %never None
      OpSwitch %zero %start
    %start = OpLabel
      OpBranch %loop
    %loop = OpLabel
      %i = OpPhi %int %zero %start %next %loop
      %sum = OpPhi %int %one %start %total %loop
      %place = OpAccessChain %int_pointer %buffer %zero %i
      %item = OpLoad %int %place
      %total = OpIAdd %int %sum %item
      %next = OpIAdd %int %i %one
      %again = OpSLessThan %bool %next %three
      OpLoopMerge %after %loop None
      OpBranchConditional %again %loop %after
    %after = OpLabel
      OpStore %place %total
      OpReturn
    %never = OpLabel
      OpUnreachable)");
  CHECK(shader.count("OpLabel") == 1);
  CHECK(shader.computes_the_same());
}

TEST_CASE("producers: a phi names an undefined value that is defined later, and for the second time") {
  const Optimized shader = from_assembly(R"(
      %place = OpAccessChain %int_pointer %buffer %zero %zero
      OpBranch %loop
    %loop = OpLabel
      %value = OpPhi %int %one %entry %again_undefined %loop
      %again_undefined = OpUndef %int
      %old = OpLoad %int %place
      OpStore %place %value
      %again = OpSLessThan %bool %old %zero
      OpLoopMerge %after %loop None
      OpBranchConditional %again %loop %after
    %after = OpLabel
      OpReturn)",
                                         "", "%undefined = OpUndef %int");
  CHECK(shader.computes_the_same());
}

TEST_CASE("producers: a loop whose variable pointer is used after it stays a loop") {
  const Optimized shader = from_assembly(R"(
      %first = OpAccessChain %int_pointer %buffer %zero %zero
      OpBranch %loop
    %loop = OpLabel
      %i = OpPhi %int %zero %entry %next %loop
      %place = OpPhi %int_pointer %first %entry %following %loop
      OpStore %place %i
      %following = OpPtrAccessChain %int_pointer %place %one
      %next = OpIAdd %int %i %one
      %again = OpSLessThan %bool %next %three
      OpLoopMerge %after %loop None
      OpBranchConditional %again %loop %after
    %after = OpLabel
      OpStore %following %one
      OpReturn)",
                                         "OpCapability VariablePointersStorageBuffer");
  CHECK(shader.count("OpLoopMerge") == 1);
}

// With older SPIRV-Headers such a module is beyond the grammar, and passes through.
#ifdef BAKER_HAS_UNTYPED_POINTERS
TEST_CASE("producers: accesses of different types through one untyped pointer all stay") {
  const Optimized shader = from_assembly(R"(
      %place = OpUntypedAccessChainKHR %untyped %block %buffer %zero %zero
      OpStore %place %pair
      OpStore %place %three
      %bits = OpLoad %float %place
      %twice = OpFAdd %float %bits %bits
      OpStore %place %twice
      OpReturn)",
                                         R"(OpCapability UntypedPointersKHR
    OpExtension "SPV_KHR_untyped_pointers")",
                                         R"(%untyped = OpTypeUntypedPointerKHR StorageBuffer
    %float = OpTypeFloat 32
    %int2 = OpTypeVector %int 2
    %pair = OpConstantComposite %int2 %one %one)");
  CHECK(shader.count("OpStore") == 3);
  CHECK(shader.count("OpLoad") == 1);
}
#endif
