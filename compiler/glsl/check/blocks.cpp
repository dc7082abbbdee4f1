// Structs, interface blocks and buffer references.
#include "compiler/glsl/built_ins/variables.hpp"
#include "compiler/glsl/check/declarations.hpp"

namespace baker::glsl {
namespace {

constexpr size_t max_members = 4096;  ///< Each name is compared with the earlier ones.
constexpr const char* wrong_member = "a member of this type or with these qualifiers";
constexpr const char* wrong_block = "a block with these qualifiers, or in this stage";

void check_members(const Context& context, std::span<const Member> members) {
  require(members.size() <= max_members, "more members than the limit");
  for (const Member& member : members) {
    const Member* first = &*std::ranges::find(members, member.name, &Member::name);
    if (first != &member)
      reject(member.token, member.name, "duplicate member name", {{first->token, "the earlier one is here"}});
    if (member.type->basic == Basic::void_) reject(member.token, member.name, "illegal use of type 'void'");
    require(!member.qualifiers.is_non_uniform && !member.qualifiers.is(flag::patch | flag::layout),
            wrong_member);
    if (!member.name.starts_with("gl_")) check_name(context, member.token);
  }
}

void check_block_storage(const Context& context, const Qualifiers& block) {
  const Dialect& dialect = context.dialect;
  bool is_allowed =
      !block.is(flag::interpolation | flag::centroid | flag::sample | flag::invariant) &&
      block.precision == Precision::none && !block.is_non_uniform && !block.is_precise && block.format == 0 &&
      !block.has(Layout::offset, Layout::component, Layout::index) &&
      (block.memory == 0 || block.storage == Storage::buffer ||
       (block.storage == Storage::uniform &&
        (block.memory & ~(memory::readonly | memory::nonprivate | memory::nontemporal)) == 0)) &&
      (block.is_varying() || !block.is(flag::auxiliary | flag::per_primitive));
  switch (block.storage) {
    case Storage::uniform:
      is_allowed &= block.packing != Packing::std430 || block.is(flag::push_constant) ||
                    dialect.has("EXT_scalar_block_layout");
      break;
    case Storage::buffer: is_allowed &= dialect.has(Since{430, 310}); break;
    case Storage::input:
      is_allowed &= dialect.has_io_blocks() &&
                    dialect.is_in(stages(Stage::tesc, Stage::tese, Stage::geom, Stage::frag));
      break;
    case Storage::output:
      is_allowed &= dialect.has_io_blocks() &&
                    dialect.is_in(stages(Stage::vert, Stage::tesc, Stage::tese, Stage::geom, Stage::mesh));
      break;
    case Storage::shared:
      is_allowed &= dialect.spirv_minor >= 4 && dialect.has("EXT_shared_memory_block");
      break;
    default: is_allowed &= block.storage >= Storage::payload && block.storage != Storage::task_payload;
  }
  require(is_allowed &&
              (!block.is(flag::patch) || (block.storage == Storage::input) == (dialect.stage == Stage::tese)),
          wrong_block);
}

void inherit_defaults(const Context& context, Qualifiers& block) {
  inherit_output_defaults(context, block);
  if (!block.is_resource() && block.storage != Storage::shared) return;
  const DefaultLayouts& all = context.defaults;
  const Qualifiers& defaults = block.storage == Storage::uniform  ? all.uniform
                               : block.storage == Storage::buffer ? all.buffer
                                                                  : all.shared;
  if (block.packing == Packing::none)
    block.packing = block.is(flag::push_constant | flag::shader_record) ? Packing::std430 : defaults.packing;
  if (block.order == MatrixOrder::none) block.order = defaults.order;
}

void inherit_from_block(const Context& context, const Qualifiers& block, Member& member, bool is_last) {
  Qualifiers& own = member.qualifiers;
  const Storage written = outside_parameters(own.storage);
  require(written == Storage::temporary || written == block.storage, wrong_member);
  require(own.packing == Packing::none && own.format == 0 &&
              !member.type->contains(holds::opaque | holds::cooperative) &&
              !own.has(Layout::binding, Layout::set, Layout::index, Layout::constant_id,
                       Layout::input_attachment_index, Layout::buffer_reference_align) &&
              (block.is_varying() || (own.flags == 0 && !own.has(Layout::location))) &&
              (own.memory == 0 || block.storage == Storage::buffer) &&
              (!own.is(flag::invariant) || block.storage == Storage::output) &&
              (block.packing != Packing::none || !own.has(Layout::offset, Layout::align)),
          wrong_member);
  own.storage = block.storage;
  own.memory |= block.memory & memory::inherited;
  own.flags |= block.flags & flag::per_primitive;
  if (own.order == MatrixOrder::none) own.order = block.order;
  if (!own.has(Layout::align) && block.has(Layout::align)) own.set(Layout::align, block[Layout::align]);
  for (Layout id : {Layout::stream, Layout::xfb_buffer}) {
    require(!own.has(id) || (block.has(id) && own[id] == block[id]), wrong_member);
    if (block.has(id)) own.set(id, block[id]);
  }
  check_array_lengths(context,
                      {{.storage = block.storage == Storage::buffer ? Storage::buffer : Storage::uniform}},
                      *member.type, is_last);
  if (!block.is_varying()) return;
  require(!member.type->contains(holds::any(Basic::boolean, Basic::reference) | holds::specialized_length) &&
              !own.is(flag::per_vertex),
          wrong_member);
}

void assign_offsets(const Qualifiers& block, std::span<Member> members) {
  uint32_t offset = 0;
  for (Member& member : members) {
    Qualifiers& own = member.qualifiers;
    const MemoryLayout layout = layout_of(*member.type, block.packing, own.order);
    // glslang checks offsets and applies `align` only in a block that names its packing.
    require(block.names_packing ? own[Layout::offset] % layout.alignment == 0
                                : own[Layout::align] <= layout.alignment,
            "an offset that is not aligned");
    require(offset < (1 << 30), "a type of a gigabyte or more");
    // glslang lays a block out before it knows such a length.
    require(!member.type->is_unsized() || (&member == &members.back() && block.storage == Storage::buffer),
            "a member that is an array without a length");
    offset = round_up(own.has(Layout::offset) ? own[Layout::offset] : offset,
                      std::max(layout.alignment, own[Layout::align]));
    own.set(Layout::offset, offset);
    offset += layout.size;
  }
}

/// If any member has a location, each gets one and the block loses its own.
void assign_locations(const Context& context, Qualifiers& block, const BlockDeclaration& declaration) {
  const auto has_location = [](const Member& member) { return member.qualifiers.has(Layout::location); };
  if (std::ranges::none_of(declaration.members, has_location))
    return check_has_location(context, block, declaration.name);
  require((block.has(Layout::location) || std::ranges::all_of(declaration.members, has_location)) &&
              context.dialect.has(Since{440, 310}) &&
              declaration.lengths.size() <= is_arrayed_interface(block, context.dialect.stage),
          "these locations of members");
  uint32_t next = block[Layout::location];
  block.clear(Layout::location);
  for (Member& member : declaration.members) {
    require(has_location(member) || (next < 4095 && !member.qualifiers.has(Layout::component)),
            "these locations of members");
    if (!has_location(member)) member.qualifiers.set(Layout::location, next);
    next = member.qualifiers[Layout::location] + location_count(*member.type, false);
  }
}

void assign_feedback_offsets(Qualifiers& block, std::span<Member> members) {
  if (!block.has(Layout::xfb_offset)) return;
  uint32_t next = block[Layout::xfb_offset];
  block.clear(Layout::xfb_offset);
  for (Member& member : members) {
    const MemoryLayout layout = feedback_layout_of(*member.type);
    if (!member.qualifiers.has(Layout::xfb_offset))
      member.qualifiers.set(Layout::xfb_offset, round_up(next, layout.alignment));
    next = member.qualifiers[Layout::xfb_offset] + layout.size;
  }
}

bool has_only_feedback_layout(Qualifiers qualifiers) {
  qualifiers.given &= ~Qualifiers::bits_of(Layout::xfb_buffer, Layout::xfb_offset, Layout::xfb_stride);
  return !qualifiers.has_layout();
}

/// Captures a member of `gl_PerVertex` in the buffer that the block names.
void redeclare_feedback(Context& context, Variable& block, const Qualifiers& written, Member& member,
                        const Qualifiers& own) {
  if (!own.has_layout()) return;
  const uint32_t buffer = written[Layout::xfb_buffer];
  require(written.storage == Storage::output && own.has(Layout::xfb_offset) && !block.type->element &&
              (!own.has(Layout::xfb_buffer) || own[Layout::xfb_buffer] == buffer),
          "this redeclaration of a built-in block");
  block.qualifiers.set(Layout::xfb_buffer, buffer);
  member.qualifiers.given = own.given;
  member.qualifiers.values = own.values;
  member.qualifiers.set(Layout::xfb_buffer, buffer);
  reserve_feedback(context, member.qualifiers, *member.type);
}

/// Keeps the members that are listed, in their original order.
void redeclare_block(Context& context, Qualifiers written, const BlockDeclaration& declaration) {
  const char* const construct = "this redeclaration of a built-in block";
  const Dialect& dialect = context.dialect;
  Variable* variable =
      find_built_in_block(context, declaration.instance ? context.text_at(*declaration.instance) : "");
  require(variable && variable->type->basic == Basic::block && !variable->is_used && !variable->is_kept &&
              has_only_feedback_layout(written) &&
              (dialect.has(Since{410, 310}) || dialect.has("ARB_separate_shader_objects")),
          construct);
  Structure& block = *variable->type->structure;
  require(block.name == context.text_at(declaration.name) && written.storage == block.qualifiers.storage &&
              written.flags == block.qualifiers.flags &&
              declaration.lengths.size() == variable->type->is_array(),
          construct);
  for (const Member& original : block.members) {
    const auto spelled = std::ranges::find(context.source.spellings, original.name);
    require(spelled == context.source.spellings.end() ||
                !context.scopes.find(static_cast<uint32_t>(spelled - context.source.spellings.begin())),
            construct);
  }
  require(!written.has(Layout::xfb_stride) && (!written.has_layout() || written.storage == Storage::output),
          construct);
  inherit_output_defaults(context, written);
  assign_feedback_offsets(written, declaration.members);
  std::vector<Member> kept;
  for (Member original : block.members) {
    const auto listed = std::ranges::find(declaration.members, original.name, &Member::name);
    if (listed == declaration.members.end()) continue;
    const Type& type = *listed->type;
    const Qualifiers& own = listed->qualifiers;
    require((type.element ? type.element == original.type->element && !type.length.node
                          : &type == original.type) &&
                has_only_feedback_layout(own) && own.memory == 0 && own.storage == Storage::temporary &&
                (own.flags == 0 || (own.flags == flag::invariant && written.storage == Storage::output)),
            construct);
    check_built_in_length(*original.qualifiers.built_in, type.length.value);
    if (type.element) original.type->length = type.length;
    original.qualifiers.flags |= own.flags;
    original.qualifiers.is_precise = own.is_precise;
    context.uses_precise |= own.is_precise;
    redeclare_feedback(context, *variable, written, original, own);
    kept.push_back(original);
  }
  // The shading rate may be listed even without its extension, and is then left out.
  const bool ignores_rate = !dialect.has("EXT_fragment_shading_rate") && written.is(flag::per_primitive) &&
                            declaration.members.back().name == "gl_PrimitiveShadingRateEXT" &&
                            declaration.members.back().type == numeric(Basic::int32);
  require(!kept.empty() && kept.size() + ignores_rate == declaration.members.size(), construct);
  block.members = context.arena.copy<Member>(kept);
  if (!declaration.lengths.empty() && declaration.lengths[0].value != 0) {
    require(!declaration.lengths[0].node &&
                (variable->type->is_unsized() || variable->type->length == declaration.lengths[0]),
            construct);
    variable->type->length = declaration.lengths[0];
  }
  keep_global(context, *variable);
}

/// Two blocks may have one name if their storage differs. Nothing else may have it.
void declare_block_name(Context& context, uint32_t token, Storage storage) {
  Symbol* earlier = context.scopes.find(context.name_at(token));
  const uint32_t bit = 1u << static_cast<int>(storage);
  if (!earlier || earlier->kind != Symbol::Kind::block_name || (earlier->member & bit) != 0)
    return add_symbol(context, {.kind = Symbol::Kind::block_name, .token = token, .member = bit});
  earlier->member |= bit;
}

/// The one that was declared ahead, or a new one.
Structure& referent_named(Context& context, uint32_t token) {
  const Symbol* earlier = context.scopes.find(context.name_at(token));
  if (earlier && earlier->type && earlier->type->is_reference() && earlier->type->structure->members.empty())
    return *earlier->type->structure;
  Structure& block = context.arena.make(Structure{.name = context.text_at(token)});
  add_symbol(context,
             {.kind = Symbol::Kind::type, .token = token, .type = reference_to(context.arena, block)});
  return block;
}

void declare_instance(Context& context, Structure& block, const BlockDeclaration& declaration) {
  const Type* type =
      with_arrays(context, structure_type(context.arena, Basic::block, block), declaration.lengths);
  require(!context.dialect.is_es || declaration.lengths.size() <= 1,
          "an array of arrays of blocks in GLSL ES");
  check_array_lengths(context, block.qualifiers, *type, false);
  check_layouts(context, block.qualifiers, *type, declaration.name);
  Variable& variable =
      new_variable(context, declaration.instance ? context.text_at(*declaration.instance) : "", type,
                   block.qualifiers, declaration.name);
  if (declaration.instance) {
    add_symbol(context, {.token = *declaration.instance, .variable = &variable});
  } else {
    for (uint32_t index = 0; index < block.members.size(); ++index)
      add_symbol(context, {Symbol::Kind::member, block.members[index].token, &variable, index});
  }
  size_arrayed_interface(context, variable);
  keep_global(context, variable);
}

}  // namespace

const Type* with_arrays(Context& context, const Type* element, std::span<const Extent> lengths) {
  for (size_t at = lengths.size(); at-- > 0;) element = array_of(context.arena, element, lengths[at]);
  require(!element->element || !element->element->element || context.dialect.has(Since{430, 310}),
          "an array of arrays in this version");
  return element;
}

const Type* declare_struct(Context& context, std::optional<uint32_t> name, std::span<Member> members) {
  check_members(context, members);
  for (const Member& member : members) {
    const Qualifiers& own = member.qualifiers;
    require(own.storage == Storage::temporary && own.flags == 0 && own.memory == 0 &&
                member.type->parameters.empty() && !own.has_layout() && !member.name.starts_with("gl_"),
            wrong_member);
    for (const Type* array = member.type; array->element; array = array->element)
      require(!array->is_unsized(), "a member that is an array without a length");
    context.uses_precise |= own.is_precise;
  }
  Structure& structure =
      context.arena.make(Structure{.name = name ? context.text_at(*name) : "", .members = members});
  const Type* type = structure_type(context.arena, Basic::structure, structure);
  if (name) add_symbol(context, {.kind = Symbol::Kind::type, .token = *name, .type = type});
  return type;
}

void declare_block(Context& context, const Prefix& prefix, const BlockDeclaration& declaration) {
  Qualifiers qualifiers = prefix.qualifiers;
  qualifiers.storage = outside_parameters(qualifiers.storage);
  if (!prefix.stage_layouts.empty()) decline_layout(prefix.stage_layouts[0]);
  require(context.is_global(), wrong_block);
  require(qualifiers.storage != Storage::output || !context.has_invariant_outputs,
          "an output block with #pragma STDGL invariant(all)");
  check_block_storage(context, qualifiers);
  check_members(context, declaration.members);
  if (context.text_at(declaration.name).starts_with("gl_"))
    return redeclare_block(context, qualifiers, declaration);

  qualifiers.names_packing = qualifiers.packing != Packing::none;
  inherit_defaults(context, qualifiers);
  for (Member& member : declaration.members) {
    check_name(context, member.token);
    inherit_from_block(context, qualifiers, member, &member == &declaration.members.back());
    context.uses_precise |= member.qualifiers.is_precise;
  }
  if (qualifiers.packing != Packing::none) assign_offsets(qualifiers, declaration.members);
  if (qualifiers.is_varying()) assign_locations(context, qualifiers, declaration);
  assign_feedback_offsets(qualifiers, declaration.members);
  for (const Member& member : declaration.members) {
    // A member's own array is never the one for each vertex.
    Qualifiers own = member.qualifiers;
    if (context.dialect.stage == Stage::tesc || context.dialect.stage == Stage::tese)
      own.flags |= qualifiers.flags & flag::patch;
    const bool is_wrapped = is_arrayed_interface(own, context.dialect.stage);
    check_layouts(context, own, *(is_wrapped ? array_of(context.arena, member.type, {1}) : member.type),
                  member.token);
  }

  const bool is_reference = qualifiers.is(flag::buffer_reference);
  require(!is_reference || (qualifiers.storage == Storage::buffer && declaration.lengths.empty() &&
                            !qualifiers.has(Layout::location) &&
                            !qualifiers.is(flag::push_constant | flag::shader_record)),
          wrong_block);
  if (!is_reference) declare_block_name(context, declaration.name, qualifiers.storage);
  Structure& block = is_reference ? referent_named(context, declaration.name)
                                  : context.arena.make(Structure{.name = context.text_at(declaration.name)});
  block.members = declaration.members;
  block.qualifiers = qualifiers;
  if (!is_reference || declaration.instance) declare_instance(context, block, declaration);
}

void declare_reference_ahead(Context& context, const Prefix& prefix, uint32_t token) {
  const Qualifiers& written = prefix.qualifiers;
  require(context.is_global() && written.storage == Storage::buffer &&
              written.flags == flag::buffer_reference && written.given == 0 &&
              written.packing == Packing::none && prefix.stage_layouts.empty() &&
              !context.scopes.find(context.name_at(token)),
          wrong_block);
  referent_named(context, token);
}

}  // namespace baker::glsl
