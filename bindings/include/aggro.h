// Aggro's client, for C and C++. Generated from bindings/src; docs/game.md is the guide.
//
// - Lengths are metres and angles radians, with y up. A facing of zero looks along +z, and a
//   quarter turn along +x. Text is UTF-8 and ends in a zero byte. No pointer is kept after a call.
// - A struct comes with its sizeof, so that a later library can lengthen it. Start yours at zero.
//   Ignore an enum value that you do not know.
// - A list is an array of `capacity` structs of `size` bytes each. `count` gets how many there are,
//   which may be more than were copied.
// - The ids of hits, and of all that aggro_name() names, count from 1. Zero is none.
// - To "give nothing" is to return AGGRO_STATUS_NOTHING.
// - No call waits for the network or the disk, calls back, or unwinds.

#ifndef AGGRO_H
#define AGGRO_H

#include <stddef.h>
#include <stdint.h>

// A library whose aggro_abi_version() is this or higher has everything in this header.
#define AGGRO_ABI_VERSION 2

#define AGGRO_TICKS_PER_SECOND 60

// Bytes that hold any name, with its closing zero.
#define AGGRO_MAX_NAME 128

// The most bytes in one of the game's own messages.
#define AGGRO_MAX_MESSAGE 1024

// A negative status is a failure, which aggro_last_error() puts in words.
enum AggroStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    AGGRO_STATUS_OK = 0,
    // No failure, but nothing to give or do: no event waits, no tick is due, or play has not begun.
    AGGRO_STATUS_NOTHING = 1,
    // The client is null, closed, or was never opened.
    AGGRO_STATUS_BAD_HANDLE = -1,
    // A null pointer, a wrong size, text that is not UTF-8, or a number that is not finite.
    AGGRO_STATUS_BAD_ARGUMENT = -2,
    // The call needs solo play, or a newer library.
    AGGRO_STATUS_UNSUPPORTED = -3,
    // A bug in Aggro or in a node. That client can only be closed; others go on.
    AGGRO_STATUS_PANICKED = -4,
    AGGRO_STATUS_OTHER = -5,
    // The address is malformed or has no host, or the server there does not answer.
    AGGRO_STATUS_UNREACHABLE = -6,
    // The server's certificate is not trusted, or the one to trust cannot be read.
    AGGRO_STATUS_CERTIFICATE = -7,
    // The two builds differ in protocol, simulation revision or nodes, or a save is of a later release.
    AGGRO_STATUS_INCOMPATIBLE = -8,
    // The join token is missing or not good.
    AGGRO_STATUS_UNAUTHORIZED = -9,
    // The room or the server has no place free.
    AGGRO_STATUS_FULL = -10,
    // A name is wrong or taken, or a command or a message was refused.
    AGGRO_STATUS_BAD_REQUEST = -11,
    // The server is draining or has shut down, the room cannot take a command just now, or a message
    // has no room to go to.
    AGGRO_STATUS_UNAVAILABLE = -12,
    // The room has ended, or no longer keeps this player's place.
    AGGRO_STATUS_GONE = -13,
    // The same player has joined from elsewhere.
    AGGRO_STATUS_REPLACED = -14,
    AGGRO_STATUS_KICKED = -15,
    // One side sent what the other could not read.
    AGGRO_STATUS_PROTOCOL = -16,
    // The pack cannot be loaded.
    AGGRO_STATUS_PACK = -17,
    // Messages are over their rate, or too many have yet to reach the room. Try again later.
    AGGRO_STATUS_BUSY = -18,
    // The bytes are not a save or are damaged, or the fight cannot be saved.
    AGGRO_STATUS_SAVE = -19,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum AggroStatus AggroStatus;
#else
typedef int32_t AggroStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

enum AggroEventKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    AGGRO_EVENT_KIND_NONE = 0,
    // An attack by or on this player has ended, on this screen. The same `contact` later comes
    // back confirmed or retracted. In all three, `body` is the victim and `value` the damage.
    AGGRO_EVENT_KIND_PREDICTED = 1,
    // The server's verdict. A contact that was never predicted has a `contact` of its own.
    AGGRO_EVENT_KIND_CONFIRMED = 2,
    AGGRO_EVENT_KIND_RETRACTED = 3,
    // This player has become the master of `body`, or has ceased to be.
    AGGRO_EVENT_KIND_GRANTED = 4,
    AGGRO_EVENT_KIND_RELEASED = 5,
    // The server closed this player's timeline, and play goes on from its copy. `text` is why:
    // behind, unapplied, view, desync or disconnected.
    AGGRO_EVENT_KIND_RESET = 6,
    // The player `body` has joined, with the name `text`.
    AGGRO_EVENT_KIND_JOINED = 7,
    AGGRO_EVENT_KIND_LEFT = 8,
    AGGRO_EVENT_KIND_DIED = 9,
    // A dead player lives again, by a revival or a respawn.
    AGGRO_EVENT_KIND_REVIVED = 10,
    // The encounter has begun. A new connection is told this, the wave, the phases and the ending.
    AGGRO_EVENT_KIND_STARTED = 11,
    // The wave `value` has begun. Waves count from 1.
    AGGRO_EVENT_KIND_WAVE = 12,
    // The boss `body` has entered the phase named `text`.
    AGGRO_EVENT_KIND_PHASE = 13,
    AGGRO_EVENT_KIND_WON = 14,
    AGGRO_EVENT_KIND_WIPED = 15,
    // The encounter has been set up again, and waits to start.
    AGGRO_EVENT_KIND_RESTARTED = 16,
    // The enemy `body` gave the pack's signal named `text`, with `value` in thousandths.
    AGGRO_EVENT_KIND_CUSTOM = 17,
    // The server's word that `hit`, by or on this player, has reached the ally `body`, and healed `value`.
    AGGRO_EVENT_KIND_AIDED = 18,
    // The `part` of the enemy `body`, named `text`, is broken or severed, which happens to it once.
    AGGRO_EVENT_KIND_BROKE = 19,
    // One pellet of a ray by `body` has come into view, from `muzzle` to `point`. Draw its tracer.
    AGGRO_EVENT_KIND_FIRED = 20,
    // The game's own message has arrived, in the first `value` bytes of `data`. The server vouches
    // that `body` sent it, and nobody is the backend. The sender may have put anything in it.
    AGGRO_EVENT_KIND_MESSAGE = 21,
    // This client's `message` did not reach the player `body`, or if that is nobody, perhaps the room.
    AGGRO_EVENT_KIND_UNDELIVERED = 22,
    // `value` messages for this client were dropped here, because too many were waiting.
    AGGRO_EVENT_KIND_MESSAGES_MISSED = 23,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum AggroEventKind AggroEventKind;
#else
typedef uint32_t AggroEventKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

enum AggroRole
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    AGGRO_ROLE_NOBODY = 0,
    AGGRO_ROLE_PLAYER = 1,
    AGGRO_ROLE_ENEMY = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum AggroRole AggroRole;
#else
typedef uint32_t AggroRole;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

enum AggroOutcome
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    AGGRO_OUTCOME_NONE = 0,
    AGGRO_OUTCOME_HIT = 1,
    AGGRO_OUTCOME_EVADED = 2,
    AGGRO_OUTCOME_GUARDED = 3,
    AGGRO_OUTCOME_PARRIED = 4,
    AGGRO_OUTCOME_MISSED = 5,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum AggroOutcome AggroOutcome;
#else
typedef uint32_t AggroOutcome;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Why a message did not reach one of its recipients.
enum AggroSendFailure
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    AGGRO_SEND_FAILURE_NONE = 0,
    // The recipient is not in the room.
    AGGRO_SEND_FAILURE_NOT_FOUND = 1,
    // Too many messages were waiting for the recipient.
    AGGRO_SEND_FAILURE_BACKLOG = 2,
    // The recipient left before acknowledging the message, which may have arrived all the same.
    AGGRO_SEND_FAILURE_LEFT = 3,
    // Play ended before the room acknowledged the message, which may have arrived all the same.
    AGGRO_SEND_FAILURE_ENDED = 4,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum AggroSendFailure AggroSendFailure;
#else
typedef uint32_t AggroSendFailure;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Where a figure's pose comes from.
enum AggroSource
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // This player's timeline, with no delay.
    AGGRO_SOURCE_OWN = 0,
    // Snapshots, at the view.
    AGGRO_SOURCE_REMOTE = 1,
    // The enemy has just left this timeline, and coasts harmlessly until the view catches up.
    AGGRO_SOURCE_GHOST = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum AggroSource AggroSource;
#else
typedef uint32_t AggroSource;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

enum AggroState
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    AGGRO_STATE_CONNECTING = 0,
    // The player is in a room, and stays so through a stall, while the frame is not live.
    AGGRO_STATE_PLAYING = 1,
    // The connection was lost, and the client is making another by itself.
    AGGRO_STATE_RECONNECTING = 2,
    // Play is over, and aggro_ending() says why.
    AGGRO_STATE_ENDED = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum AggroState AggroState;
#else
typedef uint32_t AggroState;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What play is waiting for, while the frame is not live.
enum AggroWaiting
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // The frame is live, or play has ended.
    AGGRO_WAITING_NOTHING = 0,
    // Play is about to start, or to start again after a reset.
    AGGRO_WAITING_START = 1,
    // Nothing is getting through to the server or back, or the server has paused.
    AGGRO_WAITING_SERVER = 2,
    // The round trip is over 1.2 s. Play starts by itself if it shortens.
    AGGRO_WAITING_ROUND_TRIP = 3,
    // The game fell too far behind the room's clock, and is about to be reset.
    AGGRO_WAITING_GAME = 4,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum AggroWaiting AggroWaiting;
#else
typedef uint32_t AggroWaiting;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

enum AggroShape
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Everything within `radius` of the line from `from` to `to`, which may be one point.
    AGGRO_SHAPE_CAPSULE = 0,
    // A slice of an upright cylinder, whose axis runs from `from` up to `to`.
    AGGRO_SHAPE_ARC = 1,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum AggroShape AggroShape;
#else
typedef uint32_t AggroShape;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The lists that aggro_name() reads.
enum AggroNames
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Kinds of enemy.
    AGGRO_NAMES_KINDS = 1,
    // Classes of player.
    AGGRO_NAMES_CLASSES = 2,
    AGGRO_NAMES_MOTIONS = 3,
    AGGRO_NAMES_PROJECTILES = 4,
    AGGRO_NAMES_METERS = 5,
    AGGRO_NAMES_GATES = 6,
    // The room's one level.
    AGGRO_NAMES_LEVEL = 7,
    // Parts of enemies.
    AGGRO_NAMES_PARTS = 8,
    AGGRO_NAMES_ZONES = 9,
    AGGRO_NAMES_PLATFORMS = 10,
    // For each motion, the `clip` of its model, or an empty name if it has no model.
    AGGRO_NAMES_CLIPS = 11,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum AggroNames AggroNames;
#else
typedef uint32_t AggroNames;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Whom a message is for.
enum AggroRecipient
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Every player and spectator in the room, the sender included.
    AGGRO_RECIPIENT_EVERYONE = 1,
    AGGRO_RECIPIENT_PLAYER = 2,
    // The game's backend, which reads it among the room's events.
    AGGRO_RECIPIENT_BACKEND = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum AggroRecipient AggroRecipient;
#else
typedef uint32_t AggroRecipient;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// A player in a fight. Any thread may use it; calls on one client take turns.
typedef struct AggroClient AggroClient;

// A player or an enemy. Within a role, a room never reuses an id.
typedef struct AggroBody {
    AggroRole role;
    uint32_t id;
} AggroBody;

// Zero is false, and anything else true.
typedef uint32_t AggroBool;

// One hit group of one motion, one shot, or one hit of a zone. It touches a body at most once.
typedef struct AggroAttack {
    struct AggroBody by;
    // The tick at which the motion began, the shot was launched, or the zone hit.
    uint32_t start;
    AggroBool is_shot;
    // Which of the motion's hit groups or shots.
    uint32_t part;
} AggroAttack;

typedef struct AggroVec3 {
    float x;
    float y;
    float z;
} AggroVec3;

// Something that has happened in the fight. Fields that its kind does not use are zero.
typedef struct AggroEvent {
    AggroEventKind kind;
    int32_t value;
    struct AggroBody body;
    uint64_t contact;
    struct AggroAttack attack;
    AggroOutcome outcome;
    // Which of the pack's hits the attack dealt: equal hits have equal ids.
    uint32_t hit;
    // Whether the server judged the attack against the player's last body, after too many stalls.
    AggroBool absent;
    char text[AGGRO_MAX_NAME];
    // The part of `body` that was met, if it has parts, by its id in AGGRO_NAMES_PARTS.
    uint32_t part;
    // The point of impact, to within 4 cm. A miss has none, nor has a hit on a body that is not shown.
    AggroBool has_point;
    struct AggroVec3 point;
    struct AggroVec3 muzzle;
    // The damage that a shield took instead. It and the next two are known when the damage is.
    int32_t shielded;
    // Whether the blow broke its victim's poise or guard, and whether it broke `part`.
    AggroBool staggers;
    AggroBool breaks;
    // Whether the attack is one hit of a zone.
    AggroBool by_zone;
    // Whether a ray can hurt this player.
    AggroBool hostile;
    // The number that aggro_send_message() gave, and why that message was undelivered.
    uint32_t message;
    AggroSendFailure failure;
    // Whether a message was for this client alone.
    AggroBool is_private;
    // A message's bytes. One of AGGRO_MAX_MESSAGE bytes has no zero after it.
    uint8_t data[AGGRO_MAX_MESSAGE];
} AggroEvent;

// Where the game's own character controller has put the player.
typedef struct AggroInput {
    // The position of the feet.
    struct AggroVec3 position;
    float facing;
    // The motion of a move that begins at this tick. One that cannot begin is dropped.
    uint32_t action;
    // Whether the player's shots go along the heading `aim`, rather than their facing.
    AggroBool has_aim;
    float aim;
    // How far above level the player's shots go. Negative is down.
    float pitch;
    // Whether the button of the latest move is still down, which keeps a charge going.
    AggroBool holding;
} AggroInput;

typedef struct AggroFigure {
    struct AggroBody body;
    // An enemy's kind, or a player's class.
    uint32_t kind;
    AggroSource source;
    // The position of the feet.
    struct AggroVec3 position;
    float facing;
    // Where a head or turret points. It equals `facing` unless the body aims apart from that.
    float aim;
    // The motion that is playing. It and the next four are zero while the body stands or walks.
    uint32_t motion;
    // The tick at which the motion began, which tells one play of it from the next.
    uint32_t motion_start;
    // How far the motion has got, and its length.
    float motion_frame;
    uint32_t motion_frames;
    // The frames that the motion plays in a tick.
    float motion_rate;
    int32_t health;
    int32_t max_health;
    struct AggroBody target;
    // Who runs the body. Nobody is the server, or for a player, that they are absent.
    struct AggroBody master;
    // The variables that an enemy's brain shows, in thousandths.
    int32_t shown[4];
    // Only for this client's player: the game must move its character to `position`.
    AggroBool placed;
    // Only for this client's player: knockback to add to the next tick's movement.
    struct AggroVec3 push;
    // Metres a second along the level's axes, smoothed for a locomotion blend. A teleport does not
    // show in it.
    struct AggroVec3 velocity;
    // How far above level the body aims.
    float pitch;
    // The damage that a shield has left to absorb.
    int32_t shield;
    // The upright cylinder that the body stands in.
    float radius;
    float height;
    // Whether players cannot walk through that cylinder.
    AggroBool solid;
    // The broken parts. The lowest bit is the first that aggro_read_parts() gives for this body.
    uint32_t broken;
    // The scale of a leap that is stretched to reach its target: 1 in any other motion, and zero
    // in none.
    float motion_stretch;
    // The tick of the body's life that is shown.
    uint32_t tick;
    // Whether an enemy is on the wing. It is not while it leaps or falls.
    AggroBool flying;
    // The platform that a player rides, by its id in AGGRO_NAMES_PLATFORMS. `velocity` leaves its
    // movement out.
    uint32_t platform;
    // Only for this client's player: that platform's step, to add to the next tick's movement.
    struct AggroVec3 carry;
    // Whether the body is an enemy of another faction than this player's, and so no companion. For
    // a spectator, whether it is of a faction that no class has. A player is never hostile.
    AggroBool hostile;
} AggroFigure;

// A gamepad, for the reference character controller.
typedef struct AggroControls {
    // The stick's direction along x and z. A length of one is top speed.
    float travel_x;
    float travel_z;
    // Whether to turn to `face`, rather than the way that the player travels.
    AggroBool has_face;
    float face;
    // The motion of a move to begin, if the player is free and can pay for it.
    uint32_t action;
    // Whether the player's shots go along the heading `aim`, rather than their facing.
    AggroBool has_aim;
    float aim;
    // How far above level the player's shots go. Negative is down.
    float pitch;
    // Whether the button of the latest move is still down, which keeps a charge going.
    AggroBool holding;
} AggroControls;

typedef struct AggroMeter {
    uint32_t id;
    int32_t points;
} AggroMeter;

// The state of the client, and what belongs to no figure.
typedef struct AggroFrame {
    AggroState state;
    // False until play starts, and during a stall. Nothing harms the player then.
    AggroBool live;
    // Ticks that the game should still submit in this frame.
    uint32_t due;
    // The player's tick, at which the enemies that they master are shown too.
    uint32_t tick;
    // The earlier tick at which everything else is shown.
    uint32_t view;
    // Which of the first 32 gates are closed. The lowest bit is gate 1. `aggro_read_closed_gates` has
    // them all.
    uint32_t gates;
    // The share of the pack that has arrived, or -1 when none is being fetched.
    float download;
    // The latest round trip to the server, in seconds.
    float round_trip;
    // Each meter of the player's class, then zeros.
    struct AggroMeter meters[6];
    AggroWaiting waiting;
    // The points in each of `meters` when it is full.
    int32_t meter_max[6];
    // This client's player. It is nobody until the first join, and for a spectator.
    struct AggroBody player;
    // Whether this client only watches. No tick is ever due for it.
    AggroBool spectator;
    // Messages that the room has yet to acknowledge. To be sure of a last one, wait for zero
    // before closing.
    uint32_t pending_messages;
} AggroFrame;

// A projectile.
typedef struct AggroShot {
    struct AggroAttack attack;
    uint32_t projectile;
    struct AggroVec3 position;
    // Where the projectile was at the tick before. It is dangerous all the way from there.
    struct AggroVec3 from;
    // Whether the projectile can hurt this player.
    AggroBool hostile;
} AggroShot;

// A live hitbox, placed in the level.
typedef struct AggroHitbox {
    struct AggroBody owner;
    AggroShape shape;
    struct AggroVec3 from;
    struct AggroVec3 to;
    float radius;
    // The middle of an arc, and how far it reaches to either side.
    float heading;
    float half_width;
} AggroHitbox;

// An area that lingers on the floor, such as fire, a trap or a healing circle.
typedef struct AggroZone {
    // Tells one zone from another, and stays the same while it lasts.
    struct AggroAttack attack;
    // The zone's id in AGGRO_NAMES_ZONES.
    uint32_t kind;
    struct AggroVec3 centre;
    float radius;
    // Whether the zone can hurt this player.
    AggroBool hostile;
    // Ticks until the zone can first hit this player, and until it ends. It may be listed for a
    // few ticks more.
    uint32_t armed_in;
    uint32_t ends_in;
} AggroZone;

// A shape placed in the level.
typedef struct AggroVolume {
    AggroShape shape;
    struct AggroVec3 from;
    struct AggroVec3 to;
    float radius;
    // The middle of an arc, and how far it reaches to either side.
    float heading;
    float half_width;
} AggroVolume;

// A hitbox that is still to come, placed where it will land if its body keeps its course. One that
// moves while it is live gives a telegraph for each place.
typedef struct AggroTelegraph {
    struct AggroBody owner;
    struct AggroVolume volume;
    // Which of the motion's hitboxes this is, counting from 0.
    uint32_t hitbox;
    uint32_t hit;
    // The motion's frames until the hitbox is live here, and for which it stays here.
    float frames_until;
    uint32_t frames_live;
    AggroBool parryable;
    AggroBool guardable;
    // Whether the body may still turn after its target first, which would move the telegraph.
    AggroBool tracking;
} AggroTelegraph;

// One part of an enemy, where its motion holds it.
typedef struct AggroHurtbox {
    struct AggroBody owner;
    // The part's id in AGGRO_NAMES_PARTS.
    uint32_t part;
    AggroBool broken;
    // Whether the part is gone. It is then broken too, and its volume is zero.
    AggroBool severed;
    struct AggroVolume volume;
} AggroHurtbox;

// A level rectangle that moves, and that players can ride.
typedef struct AggroPlatform {
    // The middle of the platform's top.
    struct AggroVec3 position;
    // The platform's size along x and along z.
    float width;
    float length;
    // How far the platform moves in the next tick.
    struct AggroVec3 step;
} AggroPlatform;

// Counts for a network overlay.
typedef struct AggroStats {
    // Enemies that this player has become the master of.
    uint64_t handoffs;
    // Timelines closed for any reason, and those closed for differing from the server's copy.
    uint64_t resets;
    uint64_t desyncs;
    // Enemy poses delivered.
    uint64_t enemy_updates;
    // The bytes of all poses, other players' included.
    uint64_t snapshot_bytes;
    // The bytes of datagram payload received and sent.
    uint64_t bytes_in;
    uint64_t bytes_out;
} AggroStats;

// Where to play, and as whom. All but `server` may be left zero.
typedef struct AggroJoin {
    // The server's address, as HOST:PORT.
    const char *server;
    // PEM text: the server's own certificate, or that of the authority that issued it. Without
    // it, the server's must be from a public authority.
    const char *certificate;
    // A join token from the game's backend. It names the room and the player, so `room` and `name`
    // can be left out.
    const char *token;
    const char *room;
    const char *name;
    // The encounter and difficulty of a room that this join creates, and the player's class.
    // Each that is null is the pack's default.
    const char *encounter;
    const char *difficulty;
    const char *class_name;
    // A folder in which downloaded packs are kept between runs.
    const char *cache_dir;
    // Random bytes that the game has stored, with which a player who has no token can take their
    // place again after a crash.
    uint8_t secret[32];
    // How long to try for the first connection (6,000), and for another once it is lost (30,000).
    uint32_t connect_ms;
    uint32_t reconnect_ms;
    // Whether to watch a room that is open, and not to play. A token can settle this too.
    AggroBool spectator;
    // Must be zero.
    uint32_t reserved;
} AggroJoin;

// A fight for one, with no server. All but the pack may be left zero.
typedef struct AggroSolo {
    // The seed of the room's dice. Zero is a random one.
    uint64_t seed;
    // The bytes of a file from `aggro build`. They are copied.
    const uint8_t *pack;
    size_t pack_size;
    const char *name;
    const char *encounter;
    const char *difficulty;
    const char *class_name;
} AggroSolo;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

uint32_t aggro_abi_version(void);

// Takes the oldest event, or gives nothing. Only the newest 4,096 wait.
AggroStatus aggro_poll_event(struct AggroClient *client, struct AggroEvent *event, size_t size);

// Lives one tick, or gives nothing if none is due: call it until then. `me` gets the player as
// that tick left them, for the controller to start its next from.
AggroStatus aggro_submit(struct AggroClient *client,
                         const struct AggroInput *input,
                         size_t input_size,
                         struct AggroFigure *me,
                         size_t me_size);

// The reference controller: the next tick's input for these controls, or nothing if none is due.
AggroStatus aggro_steer(struct AggroClient *client,
                        const struct AggroControls *controls,
                        size_t controls_size,
                        struct AggroInput *input,
                        size_t input_size);

// Lives every tick that is due with the reference controller. `began`, which may be null, says
// whether the action began, so that a button can be held over until it does.
AggroStatus aggro_drive(struct AggroClient *client,
                        const struct AggroControls *controls,
                        size_t size,
                        AggroBool *began);

// AGGRO_STATUS_OK if the next tick may begin `motion`, and otherwise nothing.
AggroStatus aggro_can_begin(struct AggroClient *client, uint32_t motion);

// The aim and the pitch with which the first ray or projectile of `motion` reaches `point`, from the
// player's muzzle as they now stand, and allowing for gravity. Gives nothing for an unknown motion,
// and until play starts.
AggroStatus aggro_aim_at(struct AggroClient *client,
                         uint32_t motion,
                         const struct AggroVec3 *point,
                         float *aim,
                         float *pitch);

// Moves `point`, the end of the player's next step, to where that step ends once it has slid round
// the solid enemies. A game's own controller that goes there is not `placed`.
AggroStatus aggro_outside_solids(struct AggroClient *client, struct AggroVec3 *point);

// Sends up to AGGRO_MAX_MESSAGE bytes, which arrive once and in order, across a reconnect too. `to` is
// an AggroRecipient, and `player` counts only if that is a player. `message`, which may be null, gets
// the number by which an event says that it was undelivered. A spectator can write only to the backend.
AggroStatus aggro_send_message(struct AggroClient *client,
                               uint32_t to,
                               uint32_t player,
                               const void *data,
                               size_t size,
                               uint32_t *message);

// Copies a name from one of the AggroNames lists into `name`, which holds AGGRO_MAX_NAME bytes.
// Ids run from 1 with no gaps. Gives nothing past the last, and until the first join.
AggroStatus aggro_name(struct AggroClient *client, uint32_t list, uint32_t id, char *name);

// Copies one of the `tags` that the pack gives a hit, by which a game can choose its effects. `index`
// counts from 0, and `name` holds AGGRO_MAX_NAME bytes. Gives nothing past the last.
AggroStatus aggro_hit_tag(struct AggroClient *client,
                          uint32_t hit,
                          uint32_t index,
                          char *name);

// Copies the name of one of the types of damage that a hit deals, as aggro_hit_tag() does a tag.
AggroStatus aggro_hit_damage_type(struct AggroClient *client,
                                  uint32_t hit,
                                  uint32_t index,
                                  char *name);

// Finds the motion of a move of the player's class, such as "dodge". Gives nothing, and zero,
// for an unknown move, and until play starts on this connection.
AggroStatus aggro_find_move(struct AggroClient *client, const char *name, uint32_t *motion);

AggroStatus aggro_read_frame(struct AggroClient *client, struct AggroFrame *frame, size_t size);

// This client's player, or nothing until play starts. Like the lists below, it is made when the
// frame's last tick has been lived, and lies between two ticks so as to be smooth at any rate.
AggroStatus aggro_read_me(struct AggroClient *client, struct AggroFigure *me, size_t size);

// The other players, in order of id.
AggroStatus aggro_read_players(struct AggroClient *client,
                               struct AggroFigure *list,
                               size_t size,
                               size_t capacity,
                               size_t *count);

// The enemies, in order of id.
AggroStatus aggro_read_enemies(struct AggroClient *client,
                               struct AggroFigure *list,
                               size_t size,
                               size_t capacity,
                               size_t *count);

AggroStatus aggro_read_shots(struct AggroClient *client,
                             struct AggroShot *list,
                             size_t size,
                             size_t capacity,
                             size_t *count);

// The live hitboxes of every figure that is shown, this player's included.
AggroStatus aggro_read_hitboxes(struct AggroClient *client,
                                struct AggroHitbox *list,
                                size_t size,
                                size_t capacity,
                                size_t *count);

AggroStatus aggro_read_zones(struct AggroClient *client,
                             struct AggroZone *list,
                             size_t size,
                             size_t capacity,
                             size_t *count);

// The id of each closed gate, in order.
AggroStatus aggro_read_closed_gates(struct AggroClient *client,
                                    uint32_t *list,
                                    size_t capacity,
                                    size_t *count);

// The hitboxes that are still to come in the motion of `body`, soonest first. If `body` is null,
// those of every figure that is shown, which is slower in a crowd.
AggroStatus aggro_read_telegraphs(struct AggroClient *client,
                                  const struct AggroBody *body,
                                  struct AggroTelegraph *list,
                                  size_t size,
                                  size_t capacity,
                                  size_t *count);

// The parts of `body` in order of name, or if that is null, those of every enemy that is shown. Most
// bodies have none, and none has more than 16.
AggroStatus aggro_read_parts(struct AggroClient *client,
                             const struct AggroBody *body,
                             struct AggroHurtbox *list,
                             size_t size,
                             size_t capacity,
                             size_t *count);

// Every platform of the level, in order of id. With `latest`, they are where the last tick left them,
// as a game's physics needs between two calls of aggro_submit(). Otherwise they are smooth, for drawing.
AggroStatus aggro_read_platforms(struct AggroClient *client,
                                 AggroBool latest,
                                 struct AggroPlatform *list,
                                 size_t size,
                                 size_t capacity,
                                 size_t *count);

AggroStatus aggro_read_stats(struct AggroClient *client, struct AggroStats *stats, size_t size);

// Says what a spectator is shown the enemies around: a body, or a point such as a free camera's.
// With both null, it is the first player who is alive. It does nothing for a player.
AggroStatus aggro_watch(struct AggroClient *client,
                        const struct AggroBody *body,
                        const struct AggroVec3 *point);

// Solo play only: saves the fight, and changes nothing. `size` gets the save's size. If that is over
// `capacity`, nothing else is written and the status is AGGRO_STATUS_NOTHING: call again with more.
AggroStatus aggro_save(struct AggroClient *client,
                       uint8_t *bytes,
                       size_t capacity,
                       size_t *size);

// Opens a new client, which goes on from what aggro_save() gave in this release or an earlier one.
// `pack` is a file from `aggro build`, and may have been patched since: see aggro_load_notes().
AggroStatus aggro_load(const uint8_t *pack,
                       size_t pack_size,
                       const uint8_t *save,
                       size_t save_size,
                       struct AggroClient **client);

// What aggro_load() could not keep because the pack has changed: a line of text for each thing, and
// then a zero. `size` and `capacity` work as in aggro_save(), and count the zero.
AggroStatus aggro_load_notes(struct AggroClient *client, char *text, size_t capacity, size_t *size);

// Starts to connect, and returns at once. Later failures end the client: see aggro_ending().
AggroStatus aggro_connect(const struct AggroJoin *join, size_t size, struct AggroClient **client);

// Starts solo play. It checks the whole pack first, so open a large one on a loading thread.
AggroStatus aggro_solo(const struct AggroSolo *solo, size_t size, struct AggroClient **client);

// Leaves the room, and frees the client.
AggroStatus aggro_close(struct AggroClient *client);

// Begins a frame by taking in what has arrived. Solo play moves on by `seconds`, up to 0.25;
// online play keeps real time.
AggroStatus aggro_update(struct AggroClient *client, float seconds);

// The failure that has ended the client, or AGGRO_STATUS_OK while it goes on.
AggroStatus aggro_ending(struct AggroClient *client);

// Drops the connection for a new one, as a game may on a change of network, or tries again after
// ending as unreachable. A lost connection is replaced without this. Solo play ignores it.
AggroStatus aggro_reconnect(struct AggroClient *client);

// Pauses or resumes solo play. Online it is unsupported.
AggroStatus aggro_set_paused(struct AggroClient *client, AggroBool paused);

// Solo play only: runs a command of the admin API. `spawned` gets the ids of the first `capacity`
// enemies that it spawned, and `count`, which may be null, how many there were.
AggroStatus aggro_command(struct AggroClient *client,
                          const char *json,
                          uint32_t *spawned,
                          size_t capacity,
                          size_t *count);

// Why this thread's latest failure came about. It is never null, and lasts until the next one.
const char *aggro_last_error(void);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* AGGRO_H */
