// Reads a flat mesh and pairs of places. Prints the CPU seconds that Detour takes to find all the
// ways, and then the length of each.

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <fstream>
#include <vector>

#include "DetourCommon.h"
#include "DetourNavMesh.h"
#include "DetourNavMeshBuilder.h"
#include "DetourNavMeshQuery.h"

struct Place {
    dtPolyRef polygon;
    float at[3];
};

static void require(bool holds, const char* fault) {
    if (!holds) {
        std::fprintf(stderr, "%s\n", fault);
        std::exit(1);
    }
}

static double cpu_time() {
    timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec + now.tv_nsec / 1e9;
}

int main(int count, char** arguments) {
    require(count == 2, "give the name of the input");
    std::ifstream input(arguments[1]);
    int vertex_count, triangle_count, pair_count;
    input >> vertex_count >> triangle_count >> pair_count;
    require(input && triangle_count < 0x8000, "a tile holds fewer than 32,768 polygons");
    std::vector<float> vertices(vertex_count * 3);
    for (int at = 0; at < vertex_count; at++) input >> vertices[at * 3] >> vertices[at * 3 + 2];
    std::vector<unsigned short> triangles(triangle_count * 6), flags(triangle_count, 1);
    for (auto& number : triangles) input >> number;

    // The builder takes only vertices on a grid, so the true ones are put into the tile afterward.
    std::vector<unsigned short> on_grid(vertices.size());
    std::vector<unsigned char> areas(triangle_count);
    dtNavMeshCreateParams tile = {};
    tile.verts = on_grid.data();
    tile.vertCount = vertex_count;
    tile.polys = triangles.data();
    tile.polyFlags = flags.data();
    tile.polyAreas = areas.data();
    tile.polyCount = triangle_count;
    tile.nvp = 3;
    tile.cs = tile.ch = 1;
    dtVset(tile.bmax, 2048, 1, 2048);
    unsigned char* data;
    int size;
    require(dtCreateNavMeshData(&tile, &data, &size), "Detour refused the mesh");
    dtNavMesh mesh;
    require(dtStatusSucceed(mesh.init(data, size, DT_TILE_FREE_DATA)), "Detour refused the tile");
    const dtMeshTile* loaded = mesh.getTileAt(0, 0, 0);
    std::memcpy(loaded->verts, vertices.data(), vertices.size() * sizeof(float));

    std::vector<Place> places(pair_count * 2);
    for (auto& place : places) {
        input >> place.polygon >> place.at[0] >> place.at[2];
        place.polygon |= mesh.getPolyRefBase(loaded);
    }
    require(bool(input), "the input is cut short");

    dtNavMeshQuery query;
    require(dtStatusSucceed(query.init(&mesh, triangle_count)), "Detour refused the node pool");
    const dtQueryFilter filter;
    const int most = 4096;
    std::vector<dtPolyRef> corridor(most);
    std::vector<float> corners(most * 3);
    std::vector<double> lengths(pair_count);
    // The first tenth of the ways are found once beforehand, to warm the caches.
    double start = 0;
    for (int turn = -pair_count / 10; turn < pair_count; turn++) {
        if (turn == 0) start = cpu_time();
        const int pair = std::abs(turn);
        const Place &from = places[pair * 2], &to = places[pair * 2 + 1];
        int polygons, bends;
        dtStatus status = query.findPath(from.polygon, to.polygon, from.at, to.at, &filter,
                                         corridor.data(), &polygons, most);
        require(status == DT_SUCCESS, "findPath did not finish");
        status = query.findStraightPath(from.at, to.at, corridor.data(), polygons, corners.data(),
                                        nullptr, nullptr, &bends, most);
        require(status == DT_SUCCESS, "findStraightPath did not finish");
        lengths[pair] = 0;
        for (int at = 1; at < bends; at++) {
            lengths[pair] += dtVdist(&corners[at * 3 - 3], &corners[at * 3]);
        }
    }
    std::printf("%.9f\n", cpu_time() - start);
    for (double length : lengths) std::printf("%.6f\n", length);
}
