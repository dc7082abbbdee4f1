find_package(Vulkan 1.3 QUIET)
find_package(glfw3 CONFIG QUIET)
find_package(nlohmann_json CONFIG REQUIRED)
find_path(STB_INCLUDE_DIR stb_image_write.h PATH_SUFFIXES stb)
if(NOT (Vulkan_FOUND AND glfw3_FOUND AND STB_INCLUDE_DIR))
  message(STATUS "The viewer is left out: it needs Vulkan 1.3, GLFW and stb_image_write.h")
  return()
endif()

add_executable(baker-viewer canvas.cpp gpu.cpp main.cpp pipeline.cpp png.cpp scene.cpp window.cpp)
target_include_directories(baker-viewer SYSTEM PRIVATE ${STB_INCLUDE_DIR})
target_link_libraries(baker-viewer PRIVATE
  ShaderBaker::client baker_settings glfw nlohmann_json::nlohmann_json Vulkan::Vulkan)
