# The scripts are joined in this order into one module, so they share their names.
set(style page.css)
set(scripts
  text.js notices.js connection.js status.js problems.js
  permutations.js cells.js tooltip.js grid.js axes.js shaders.js page.js)

set(embedded ${PROJECT_BINARY_DIR}/generated/baker/daemon/page/document.inc)
add_custom_command(
  OUTPUT ${embedded}
  COMMAND ${CMAKE_COMMAND} -DSTYLE=${style} "-DSCRIPTS=${scripts}" -DOUTPUT=${embedded} -P embed.cmake
  DEPENDS index.html ${style} ${scripts} embed.cmake
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  COMMENT "Embedding the live page"
  VERBATIM)

add_library(baker_page STATIC page.cpp ${embedded})
target_link_libraries(baker_page PRIVATE baker_settings)
