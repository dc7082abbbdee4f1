// For each tile of the screen, one bit for each light that may reach it.
#ifndef TILES_GLSL
#define TILES_GLSL

#include "frame.glsl"

#ifndef TILE_ACCESS
#define TILE_ACCESS readonly
#endif

const uint WORDS_PER_TILE = (MAX_LIGHTS + 31) / 32;

layout(set = 0, binding = 1) TILE_ACCESS buffer Tiles { uint tile_lights[][WORDS_PER_TILE]; };

uint tile_index(uvec2 tile) {
    return tile.y * ((frame.resolution.x + TILE_SIZE - 1) / TILE_SIZE) + tile.x;
}

#endif
