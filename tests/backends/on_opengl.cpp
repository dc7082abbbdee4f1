// Runs a pipeline on llvmpipe as an engine would: with nothing but the code and the reflection.
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>
#include <fmt/core.h>

#include <cstring>

#include "support/format_versions.hpp"
#include "tests/backends/workload.hpp"

namespace baker::test {
namespace {

using Field = Reflection::Field;
using NativeBinding = Reflection::NativeBinding;

/// Whatever is made in it goes away with it.
class Context {
 public:
  explicit Context(bool is_es) {
    eglBindAPI(is_es ? EGL_OPENGL_ES_API : EGL_OPENGL_API);
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, is_es ? 0 : 3,
                              EGL_NONE};
    context_ = eglCreateContext(display(), EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
    if (context_ == EGL_NO_CONTEXT ||
        eglMakeCurrent(display(), EGL_NO_SURFACE, EGL_NO_SURFACE, context_) == EGL_FALSE)
      throw std::runtime_error("EGL has no OpenGL; Debian has it in libegl-mesa0 and libgl1-mesa-dri");
  }
  Context(const Context&) = delete;
  ~Context() {
    eglMakeCurrent(display(), EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(display(), context_);
  }

 private:
  static EGLDisplay display() {
    static EGLDisplay opened = [] {
      ::setenv("LIBGL_ALWAYS_SOFTWARE", "true", 1);
      ::setenv("MESA_SHADER_CACHE_DISABLE", "true", 0);
      EGLDisplay found = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
      eglInitialize(found, nullptr, nullptr);
      return found;
    }();
    return opened;
  }

  EGLContext context_ = EGL_NO_CONTEXT;
};

GLuint link(const Pipeline& pipeline) {
  const GLuint program = glCreateProgram();
  std::string log(4000, '\0');
  GLint is_good = 0;
  for (const auto& [code, reflection] : pipeline) {
    const GLuint shader = glCreateShader(reflection.stage == Stage::vert   ? GL_VERTEX_SHADER
                                         : reflection.stage == Stage::frag ? GL_FRAGMENT_SHADER
                                                                           : GL_COMPUTE_SHADER);
    const char* text = code.c_str();
    glShaderSource(shader, 1, &text, nullptr);
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &is_good);
    glGetShaderInfoLog(shader, static_cast<GLsizei>(log.size()), nullptr, log.data());
    if (is_good == 0) throw std::runtime_error(fmt::format("it does not compile: {}", log.c_str()));
    glAttachShader(program, shader);
  }
  glLinkProgram(program);
  glGetProgramiv(program, GL_LINK_STATUS, &is_good);
  glGetProgramInfoLog(program, static_cast<GLsizei>(log.size()), nullptr, log.data());
  if (is_good == 0) throw std::runtime_error(fmt::format("it does not link: {}", log.c_str()));
  return program;
}

GLuint make(void (*generate)(GLsizei, GLuint*)) {
  GLuint object = 0;
  generate(1, &object);
  return object;
}

GLuint make_buffer(const Words& words) {
  const GLuint buffer = make(glGenBuffers);
  glBindBuffer(GL_ARRAY_BUFFER, buffer);
  glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(4 * words.size()), words.data(), GL_DYNAMIC_COPY);
  return buffer;
}

GLenum target_of(const Input& input) {
  const Reflection::Image& image = *input.descriptor.image;
  if (image.dimension == "Cube") return image.arrayed ? GL_TEXTURE_CUBE_MAP_ARRAY : GL_TEXTURE_CUBE_MAP;
  return image.dimension == "3D" ? GL_TEXTURE_3D : image.arrayed ? GL_TEXTURE_2D_ARRAY : GL_TEXTURE_2D;
}

GLenum format_of(const Input& input) {
  return input.is_depth() ? GL_DEPTH_COMPONENT32F : input.is_rgba8() ? GL_RGBA8 : GL_RGBA32F;
}

GLuint make_texture(const Input& input, const Words& texels) {
  const GLuint texture = make(glGenTextures);
  const GLenum target = target_of(input);
  const GLenum channels = input.is_depth() ? GL_DEPTH_COMPONENT : GL_RGBA;
  const GLenum type = input.is_rgba8() ? GL_UNSIGNED_BYTE : GL_FLOAT;
  const auto layers = static_cast<GLsizei>(input.layers());
  glBindTexture(target, texture);
  if (target != GL_TEXTURE_2D && target != GL_TEXTURE_CUBE_MAP) {
    glTexStorage3D(target, 1, format_of(input), texture_size, texture_size, layers);
    glTexSubImage3D(target, 0, 0, 0, 0, texture_size, texture_size, layers, channels, type, texels.data());
    return texture;
  }
  glTexStorage2D(target, 1, format_of(input), texture_size, texture_size);
  for (GLsizei face = 0; face < layers; ++face) {
    glTexSubImage2D(layers == 1 ? target : GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, 0, 0, texture_size,
                    texture_size, channels, type, &texels[texels.size() / layers * face]);
  }
  return texture;
}

GLuint make_sampler(bool is_linear, bool compares) {
  const GLuint sampler = make(glGenSamplers);
  for (const GLenum name : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
    glSamplerParameteri(sampler, name, is_linear ? GL_LINEAR : GL_NEAREST);
  for (const GLenum name : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R})
    glSamplerParameteri(sampler, name, compares ? GL_CLAMP_TO_EDGE : GL_REPEAT);
  glSamplerParameteri(sampler, GL_TEXTURE_COMPARE_MODE, compares ? GL_COMPARE_REF_TO_TEXTURE : GL_NONE);
  return sampler;
}

Words read_texture(GLuint texture, uint32_t size, bool is_rgba8) {
  glBindFramebuffer(GL_FRAMEBUFFER, make(glGenFramebuffers));
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
  Words texels(size_t{size} * size * (is_rgba8 ? 1 : 4));
  const auto side = static_cast<GLsizei>(size);
  glReadPixels(0, 0, side, side, GL_RGBA, is_rgba8 ? GL_UNSIGNED_BYTE : GL_FLOAT, texels.data());
  return texels;
}

class OpenGlRun {
 public:
  OpenGlRun(const Pipeline& pipeline, const Workload& workload)
      : workload_(workload),
        is_es_(pipeline[0].reflection.native->format == essl_format),
        has_binding_qualifiers_(version_number(pipeline[0].reflection.native->version) >=
                                (is_es_ ? 310 : 420)),
        context_(is_es_),
        program_(link(pipeline)) {
    glUseProgram(program_);
    if (!is_es_) glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
    for (const auto& [place, input] : workload.inputs) {
      for (const Words& words : input.elements)
        objects_[&input].push_back(input.descriptor.image ? make_texture(input, words) : make_buffer(words));
    }
    const std::vector<GLuint> targets = pipeline.size() > 1 ? make_targets() : std::vector<GLuint>();
    for (const BakedStage& stage : pipeline) {
      for (const NativeBinding& each : stage.reflection.native->bindings) bind(each, stage.reflection);
    }
    pipeline.size() > 1 ? draw() : glDispatchCompute(workgroup_count, 1, 1);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    for (const GLuint each : targets) results.push_back(read_texture(each, picture_size, false));
    read_inputs();
    if (const GLenum error = glGetError()) throw std::runtime_error(fmt::format("OpenGL error {:#x}", error));
  }

  Results results;

 private:
  void bind(const NativeBinding& binding, const Reflection& reflection) {
    if (binding.kind == "uniform")
      return set_uniform(reflection, reflection.push_constants[0], binding.name, 0, 0);
    const Input* input = binding.set ? &workload_.inputs.at({*binding.set, *binding.binding}) : nullptr;
    for (uint32_t element = 0; element < binding.count; ++element) {
      const GLuint object =
          input != nullptr ? objects_[input][element] : make_buffer(workload_.push_constants);
      const GLuint slot = binding.slot.value() + element;
      const bool is_array = input != nullptr && !input->descriptor.field.array.empty();
      const std::string name = is_array ? fmt::format("{}[{}]", binding.name, element) : binding.name;
      if (binding.kind == "uniform_block") {
        glBindBufferBase(GL_UNIFORM_BUFFER, slot, object);
        const GLuint block = glGetUniformBlockIndex(program_, name.c_str());
        if (!has_binding_qualifiers_ && block != GL_INVALID_INDEX)
          glUniformBlockBinding(program_, block, slot);
      } else if (binding.kind == "storage_block") {
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, slot, object);
      } else if (binding.kind == "image_unit") {
        glBindImageTexture(slot, object, 0, GL_FALSE, 0, GL_READ_WRITE, format_of(*input));
      } else {
        const Input& sampler = binding.sampler_set
                                   ? workload_.inputs.at({*binding.sampler_set, *binding.sampler_binding})
                                   : *input;
        glActiveTexture(GL_TEXTURE0 + slot);
        glBindTexture(target_of(*input), object);
        glBindSampler(slot, make_sampler(sampler.is_linear(), input->is_depth()));
        if (!has_binding_qualifiers_)
          glUniform1i(glGetUniformLocation(program_, name.c_str()), static_cast<GLint>(slot));
      }
    }
  }

  void set_uniform(const Reflection& reflection, const Field& field, const std::string& name, uint32_t offset,
                   size_t dimension) {
    if (dimension < field.array.size()) {
      for (uint32_t at = 0; at < field.array[dimension].length; ++at) {
        set_uniform(reflection, field, fmt::format("{}[{}]", name, at),
                    offset + at * field.array[dimension].stride.value(), dimension + 1);
      }
    } else if (field.structure) {
      for (const Field& member : reflection.structs.at(*field.structure).members)
        set_uniform(reflection, member, name + '.' + member.name, offset + member.offset.value(), 0);
    } else {
      set_values(field, glGetUniformLocation(program_, name.c_str()),
                 &workload_.push_constants.at(offset / 4));
    }
  }

  static void set_values(const Field& field, GLint location, const uint32_t* words) {
    const TypeShape shape(field.type);
    const auto* reals = reinterpret_cast<const float*>(words);
    if (shape.columns > 1) {
      if (field.type != "mat4") throw CannotRun("a push constant that is a small matrix");
      return glUniformMatrix4fv(location, 1, field.row_major ? GL_TRUE : GL_FALSE, reals);
    }
    const size_t at = shape.rows - 1;
    if (shape.scalar == 'f')
      std::array{glUniform1fv, glUniform2fv, glUniform3fv, glUniform4fv}[at](location, 1, reals);
    if (shape.scalar == 'u')
      std::array{glUniform1uiv, glUniform2uiv, glUniform3uiv, glUniform4uiv}[at](location, 1, words);
    if (shape.scalar == 'i')
      std::array{glUniform1iv, glUniform2iv, glUniform3iv, glUniform4iv}[at](
          location, 1, reinterpret_cast<const GLint*>(words));
  }

  std::vector<GLuint> make_targets() const {
    glBindFramebuffer(GL_FRAMEBUFFER, make(glGenFramebuffers));
    const auto attach = [](GLenum attachment, GLenum format) {
      const GLuint texture = make(glGenTextures);
      glBindTexture(GL_TEXTURE_2D, texture);
      glTexStorage2D(GL_TEXTURE_2D, 1, format, picture_size, picture_size);
      glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, texture, 0);
      return texture;
    };
    attach(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F);
    std::vector<GLuint> targets;
    std::vector<GLenum> attachments;
    for (uint32_t at = 0; at < workload_.color_targets; ++at)
      targets.push_back(attach(attachments.emplace_back(GL_COLOR_ATTACHMENT0 + at), GL_RGBA32F));
    glDrawBuffers(static_cast<GLsizei>(attachments.size()), attachments.data());
    const float cleared[] = {background, background, background, background};
    for (uint32_t at = 0; at < workload_.color_targets; ++at)
      glClearBufferfv(GL_COLOR, static_cast<GLint>(at), cleared);
    glClear(GL_DEPTH_BUFFER_BIT);
    return targets;
  }

  void draw() const {
    glBindVertexArray(make(glGenVertexArrays));
    make_buffer(workload_.vertices);
    for (const auto& [location, scalar] : workload_.attributes) {
      const auto* offset =
          reinterpret_cast<const void*>(uintptr_t{16} * location);  // NOLINT: OpenGL takes it so.
      glEnableVertexAttribArray(location);
      if (scalar == 'f') {
        glVertexAttribPointer(location, 4, GL_FLOAT, GL_FALSE, 16 * max_attributes, offset);
      } else {
        glVertexAttribIPointer(location, 4, scalar == 'i' ? GL_INT : GL_UNSIGNED_INT, 16 * max_attributes,
                               offset);
      }
    }
    glViewport(0, 0, picture_size, picture_size);
    glEnable(GL_DEPTH_TEST);
    glFrontFace(GL_CW);  // The rows are in Vulkan's order, which OpenGL takes to be upside down.
    // A flat varying comes from a triangle's first vertex in Vulkan, and from its last in OpenGL.
    Words indices;
    for (uint32_t at = 0; at < vertex_count; ++at) indices.push_back(at / 3 * 3 + (at + 1) % 3);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, make_buffer(indices));
    glDrawElementsInstanced(GL_TRIANGLES, vertex_count, GL_UNSIGNED_INT, nullptr, instance_count);
  }

  void read_inputs() {
    for (const auto& [place, input] : workload_.inputs) {
      for (size_t at = 0; input.is_written() && at < input.elements.size(); ++at) {
        if (input.descriptor.image) {
          results.push_back(read_texture(objects_[&input][at], texture_size, input.is_rgba8()));
          continue;
        }
        const size_t bytes = 4 * results.emplace_back(input.elements[at].size()).size();
        glBindBuffer(GL_ARRAY_BUFFER, objects_[&input][at]);
        std::memcpy(results.back().data(),
                    glMapBufferRange(GL_ARRAY_BUFFER, 0, static_cast<GLsizeiptr>(bytes), GL_MAP_READ_BIT),
                    bytes);
      }
    }
  }

  const Workload& workload_;
  const bool is_es_;
  const bool has_binding_qualifiers_;
  const Context context_;
  const GLuint program_;
  std::map<const Input*, std::vector<GLuint>> objects_;
};

}  // namespace

Results run_on_opengl(const Pipeline& pipeline, const Workload& workload) {
  return OpenGlRun(pipeline, workload).results;
}

}  // namespace baker::test
