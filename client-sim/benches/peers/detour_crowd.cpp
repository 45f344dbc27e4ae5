// The peer of the `crowd` benchmark: DetourCrowd steers chasers at one player on a flat floor.
//
// Arguments: the avoidance ("default" or "lowest"), the chasers' radius and speed, the ticks to
// settle and the ticks to time. Each line of input is the x and z of one chaser. The output is the
// thread's CPU time for one chaser's step, in nanoseconds.

#include <DetourCrowd.h>
#include <DetourNavMeshBuilder.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <vector>

static void require(bool holds, const char* what) {
    if (!holds) {
        std::fprintf(stderr, "the peer could not %s\n", what);
        std::exit(1);
    }
}

static double cpu_ns() {
    timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1e9 + now.tv_nsec;
}

// One square polygon, 200 m across, round the origin.
static dtNavMesh* make_floor(float radius) {
    const unsigned short wall = 0xffff, flags = 1;
    const unsigned short corners[] = {0, 0, 0, 0, 0, 200, 200, 0, 200, 200, 0, 0};
    const unsigned short polygon[] = {0, 1, 2, 3, wall, wall, wall, wall};
    const unsigned char area = 0;
    dtNavMeshCreateParams floor{};
    floor.verts = corners, floor.vertCount = 4;
    floor.polys = polygon, floor.polyCount = 1, floor.nvp = 4;
    floor.polyFlags = &flags, floor.polyAreas = &area;
    floor.bmin[0] = floor.bmin[2] = -100, floor.bmax[0] = floor.bmax[2] = 100, floor.bmax[1] = 2;
    floor.cs = floor.ch = 1;
    floor.walkableHeight = 2, floor.walkableRadius = radius, floor.walkableClimb = 0.5f;
    unsigned char* data = nullptr;
    int size = 0;
    dtNavMesh* mesh = dtAllocNavMesh();
    require(dtCreateNavMeshData(&floor, &data, &size), "build its floor");
    require(dtStatusSucceed(mesh->init(data, size, DT_TILE_FREE_DATA)), "load its floor");
    return mesh;
}

int main(int count, char** words) {
    require(count == 6, "read its five arguments");
    const float radius = std::atof(words[2]), speed = std::atof(words[3]);
    const int settle = std::atoi(words[4]), timed = std::atoi(words[5]);
    std::vector<std::array<float, 3>> chasers;
    for (float x, z; std::scanf("%f %f", &x, &z) == 2;) chasers.push_back({x, 0, z});

    dtCrowd* crowd = dtAllocCrowd();
    require(crowd->init(chasers.size() + 1, radius, make_floor(radius)), "make its crowd");
    if (std::strcmp(words[1], "lowest") == 0) {
        dtObstacleAvoidanceParams sampling = *crowd->getObstacleAvoidanceParams(0);
        sampling.adaptiveDivs = 5, sampling.adaptiveRings = 2, sampling.adaptiveDepth = 1;
        crowd->setObstacleAvoidanceParams(0, &sampling);
    }

    // The range reaches as far past a body's edge as Aggro looks in a press. Path optimisation and
    // separation are off, since they would only cost time here.
    dtCrowdAgentParams body{};
    body.radius = radius, body.height = 1.8f;
    body.collisionQueryRange = 2 * radius + 1.2f, body.pathOptimizationRange = 30 * radius;
    const float player[3] = {0, 0, 0};
    require(crowd->addAgent(player, &body) >= 0, "add the player");
    body.maxSpeed = speed, body.maxAcceleration = 8, body.updateFlags = DT_CROWD_OBSTACLE_AVOIDANCE;
    const dtPolyRef floor = crowd->getAgent(0)->corridor.getFirstPoly();
    for (const auto& at : chasers) {
        const int chaser = crowd->addAgent(at.data(), &body);
        require(chaser >= 0 && crowd->requestMoveTarget(chaser, floor, player), "add a chaser");
    }

    for (int tick = 0; tick < settle; tick++) crowd->update(1 / 60.0f, nullptr);
    const double start = cpu_ns();
    for (int tick = 0; tick < timed; tick++) crowd->update(1 / 60.0f, nullptr);
    const double took = cpu_ns() - start;

    require(crowd->getVelocitySampleCount() > 0, "avoid anyone");
    for (size_t chaser = 1; chaser <= chasers.size(); chaser++) {
        require(crowd->getAgent(chaser)->targetState == DT_CROWDAGENT_TARGET_VALID, "find a path");
    }
    std::printf("%f\n", took / timed / chasers.size());
}
