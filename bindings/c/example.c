// A game with no graphics. It walks up to an enemy, takes a hit, and rolls through another.
//
//   cc bindings/c/example.c -Ibindings/include -Ltarget/debug -laggro_c -lm -o example
//   LD_LIBRARY_PATH=target/debug ./example 127.0.0.1:4433 .aggro/cert.pem
//   LD_LIBRARY_PATH=target/debug ./example --solo default.pack

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Neither MinGW nor macOS has C11's <threads.h>.
#ifdef _WIN32
#include <windows.h>
static void wait_a_frame(void) { Sleep(15); }
#else
#include <poll.h>
static void wait_a_frame(void) { poll(NULL, 0, 16); }
#endif

#include "aggro.h"

enum { MAX_ENEMIES = 256 };

// Exits on a failure, and says whether the call had something to give.
static bool check(AggroStatus status) {
    if (status < 0) {
        fprintf(stderr, "%s\n", aggro_last_error());
        exit(1);
    }
    return status == AGGRO_STATUS_OK;
}

static AggroClient *open_client(bool is_solo, const char *server, const char *path) {
    static char bytes[32 << 20];
    FILE *file = fopen(path, "rb");
    if (!file) {
        perror(path);
        exit(1);
    }
    size_t size = fread(bytes, 1, sizeof bytes - 1, file);
    fclose(file);

    AggroClient *client;
    if (is_solo) {
        AggroSolo solo = {.pack = (const uint8_t *)bytes, .pack_size = size, .encounter = "sparring"};
        check(aggro_solo(&solo, sizeof solo, &client));
    } else {
        AggroJoin join = {.server = server, .certificate = bytes, .room = "c", .name = "knight"};
        join.encounter = "sparring";
        check(aggro_connect(&join, sizeof join, &client));
    }
    return client;
}

// Stands in for a gamepad.
static AggroControls read_controls(AggroClient *client, bool may_dodge) {
    static AggroFigure enemies[MAX_ENEMIES];
    AggroControls controls = {0};
    AggroFigure me, *enemy = NULL;
    size_t count;
    if (!check(aggro_read_me(client, &me, sizeof me))) return controls;
    check(aggro_read_enemies(client, enemies, sizeof *enemies, MAX_ENEMIES, &count));

    float nearest = INFINITY;
    for (size_t i = 0; i < count && i < MAX_ENEMIES; i++) {
        AggroVec3 at = enemies[i].position;
        float distance = hypotf(at.x - me.position.x, at.z - me.position.z);
        if (distance < nearest) nearest = distance, enemy = &enemies[i];
    }
    if (!enemy) return controls;

    // A grunt's swing lands at its frame 32.
    char motion[AGGRO_MAX_NAME];
    check(aggro_name(client, AGGRO_NAMES_MOTIONS, enemy->motion, motion));
    bool is_landing = enemy->motion_frame >= 26 && enemy->motion_frame < 32;
    if (may_dodge && is_landing && strcmp(motion, "grunt-swing") == 0) {
        check(aggro_find_move(client, "dodge", &controls.action));
    }
    if (controls.action || nearest > 1.5f) {
        controls.travel_x = enemy->position.x - me.position.x;
        controls.travel_z = enemy->position.z - me.position.z;
    }
    return controls;
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: example HOST:PORT CERT.pem, or example --solo PACK\n", stderr);
        return 2;
    }
    if (aggro_abi_version() < AGGRO_ABI_VERSION) {
        fputs("the Aggro library is older than its header\n", stderr);
        return 1;
    }
    bool is_solo = strcmp(argv[1], "--solo") == 0;
    AggroClient *client = open_client(is_solo, argv[1], argv[2]);

    bool is_master = false, was_hit = false, has_dodged = false;
    for (int frame = 0; frame < 60 * 90; frame++) {
        check(aggro_update(client, 1.0f / 60));
        check(aggro_ending(client));
        AggroControls controls = read_controls(client, was_hit);
        check(aggro_drive(client, &controls, sizeof controls, NULL));
        // A game reads the figures and draws them here.

        AggroEvent event;
        while (check(aggro_poll_event(client, &event, sizeof event))) {
            bool is_on_me =
                event.kind == AGGRO_EVENT_KIND_CONFIRMED && event.body.role == AGGRO_ROLE_PLAYER;
            if (event.kind == AGGRO_EVENT_KIND_GRANTED) {
                printf("master of enemy %u\n", (unsigned)event.body.id);
                is_master = true;
            } else if (is_on_me && event.outcome == AGGRO_OUTCOME_HIT) {
                printf("hit for %d\n", (int)event.value);
                was_hit = true;
            } else if (is_on_me && event.outcome == AGGRO_OUTCOME_EVADED) {
                puts("dodged");
                has_dodged = true;
            }
        }
        if (is_master && was_hit && has_dodged) return !check(aggro_close(client));
        // Solo play keeps the game's clock, so it need not wait.
        if (!is_solo) wait_a_frame();
    }
    fputs("the fight did not go as planned\n", stderr);
    aggro_close(client);
    return 1;
}
