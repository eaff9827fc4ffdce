/* Takt's C interface, for C99 and for any language that can call C. Link the shared library `takt`.
 *
 *     takt_handle model, sim;
 *     if (takt_model_named("wealth", &model) || takt_start(model, 7, NULL, &sim) ||
 *         takt_tick(sim, TAKT_ONE_STEP)) {
 *         puts(takt_error());
 *     }
 *
 * - Each function returns a status. If it fails, it sets no result.
 * - All text is UTF-8. Values are JSON, as `takt inspect` prints them. JSON that is optional may be
 *   null, and so may a pointer for a result that is not wanted.
 * - Text, bytes and arrays that a function returns belong to its handle. They last until that
 *   function is next called with that handle, or the handle is freed. With no handle, they last
 *   until the function is next called on the same thread.
 * - A handle is for one thread at a time. Different handles can be used at once.
 */

#ifndef TAKT_H
#define TAKT_H

#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(TAKT_EXPORTS_C)
#define TAKT_API __declspec(dllexport)
#elif defined(__EMSCRIPTEN__)
#define TAKT_API __attribute__((used))
#else
#define TAKT_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef enum takt_status {
    TAKT_OK = 0,
    TAKT_ERROR = 1,        /* Bad input, or a call that the handle's state does not allow. */
    TAKT_BAD_HANDLE = 2,   /* The handle is null, has been freed, or is of another kind. */
    TAKT_BUSY = 3,         /* Another call is using the handle. */
    TAKT_OUT_OF_MEMORY = 4 /* A simulation that was ticking can only be freed. */
} takt_status;

/* A model, a simulation, a world, a match, a session, a spectator or a link. It is a number that is
 * never reused, and not an address. */
typedef struct takt_opaque* takt_handle;

/* The index in the low 32 bits, and the generation in the high. Rows hold entities in this form. */
typedef uint64_t takt_entity;
#define TAKT_NO_ENTITY UINT64_C(0xFFFFFFFF)

typedef struct takt_bytes {
    const uint8_t* data;
    size_t size;
} takt_bytes;

TAKT_API const char* takt_version(void);

/* Returns the cause of this thread's last failure. */
TAKT_API const char* takt_error(void);

/* Handles do not depend on each other, so they can be freed in any order. */
TAKT_API takt_status takt_free(takt_handle handle);

/* ---- Models ---- */

/* Loads a model that is compiled into the library, or a Lua file if `name` ends in ".lua". */
TAKT_API takt_status takt_model_named(const char* name, takt_handle* model);

/* Loads Lua from a JSON object of file names and their texts. The first file is the one run. */
TAKT_API takt_status takt_model_from_scripts(const char* files, takt_handle* model);

/* Gives the model's name, summary, parameters, actions and metrics. */
TAKT_API takt_status takt_describe(takt_handle model, const char** json);

/* ---- Simulations ---- */

/* `parameters` is an optional JSON object. */
TAKT_API takt_status takt_start(takt_handle model, uint64_t seed, const char* parameters,
                                takt_handle* sim);

/* Goes on from a save, or from the end of a replay. */
TAKT_API takt_status takt_load(takt_handle model, const void* data, size_t size, takt_handle* sim);

/* Copies a simulation or a match, at a cost that does not depend on its size. */
TAKT_API takt_status takt_fork(takt_handle sim_or_match, takt_handle* fork);

/* Queues an action for the next tick. `fields` is an optional JSON object, in which an entity is
 * a name or an id such as "#3". */
TAKT_API takt_status takt_submit(takt_handle sim_or_session, takt_entity actor, const char* action,
                                 const char* fields);

#define TAKT_ONE_STEP (-1)
TAKT_API takt_status takt_tick(takt_handle sim, int64_t elapsed_nanoseconds);

TAKT_API takt_status takt_save(takt_handle sim_or_match, takt_bytes* save);

/* Starts a replay of a simulation, a match or a session, in a file or, if `path` is null, in
 * memory. A match or a session that is made from the simulation goes on recording. */
TAKT_API takt_status takt_record(takt_handle handle, const char* path);

/* Ends the replay of a simulation, a match or a session. A file's `replay` is empty. */
TAKT_API takt_status takt_stop_recording(takt_handle handle, takt_bytes* replay);

/* Both give what `takt verify --json` prints for a file of this `name`, even if it is damaged.
 * `takt_verify` uses the replay's own model. `takt_judge` is for a stranger's replay, which must
 * start from `model` with these `parameters` and, unless `seed` is null, that seed. */
TAKT_API takt_status takt_verify(const void* data, size_t size, const char* name,
                                 const char** json);
TAKT_API takt_status takt_judge(const void* data, size_t size, const char* name, takt_handle model,
                                const uint64_t* seed, const char* parameters, const char** json);

/* ---- What has just happened ----
 * In the last call that could run ticks of a simulation, a match, a session or a spectator. For a
 * session, these are its confirmed ticks. */

typedef struct takt_outcome {
    takt_entity actor;
    uint64_t accepted; /* 1 or 0. */
    const char* code;  /* Such as "invariant". It is "none" for an accepted action. */
    const char* reason;
    const char* rule;
    const char* source; /* The rule's file and line. */
    const char* result; /* JSON. */
    const char* detail; /* The text of an exception. */
} takt_outcome;

/* A receipt for each action, every rejected set, and every rule that failed. */
TAKT_API takt_status takt_receipts(takt_handle handle, const takt_outcome** list, size_t* count);
TAKT_API takt_status takt_rejections(takt_handle handle, const takt_outcome** list, size_t* count);
TAKT_API takt_status takt_failures(takt_handle handle, const takt_outcome** list, size_t* count);

typedef enum takt_event_state {
    TAKT_PREDICTED = 0,
    TAKT_CONFIRMED = 1,
    TAKT_WITHDRAWN = 2
} takt_event_state;

typedef struct takt_event {
    takt_entity actor;
    uint64_t tick;
    uint64_t id;     /* Of an effect, and otherwise 0. */
    uint32_t state;  /* A takt_event_state. */
    uint32_t is_new; /* 1 exactly once for each event, which is when to play its sound. */
    const char* type;
    const char* fields;
} takt_event;

/* A session also gives the events of predicted ticks, and later says what became of them. */
TAKT_API takt_status takt_events(takt_handle handle, const takt_event** list, size_t* count);

/* ---- Worlds ---- */

/* Takes a snapshot of a simulation, a match, a session or a spectator. It never changes. */
TAKT_API takt_status takt_world(takt_handle handle, takt_handle* world);

/* The functions below take a world, or any of those four for its present world. */
TAKT_API takt_status takt_clock(takt_handle world, uint64_t* tick, uint64_t* hash);

/* `name` may be an id. Gives TAKT_NO_ENTITY if there is no such entity. */
TAKT_API takt_status takt_find(takt_handle world, const char* name, takt_entity* entity);
TAKT_API takt_status takt_name(takt_handle world, takt_entity entity, const char** name);

/* Gives an entity's component or, for TAKT_NO_ENTITY, a resource. An absent row is "null". */
TAKT_API takt_status takt_get(takt_handle world, takt_entity entity, const char* type,
                              const char** json);
TAKT_API takt_status takt_dump(takt_handle world, const char** json);
TAKT_API takt_status takt_metrics(takt_handle world, const char** json);

typedef struct takt_column {
    size_t count;
    const takt_entity* entities;
    const void* first; /* The field in the first row. */
    size_t stride;     /* The bytes from one row to the next. */

    /* "bool", "i8" to "i64", "u8" to "u64", "f32", "f64" or "entity". An enumeration is the integer
     * that holds it. "fixed" is an i64 of 2^-32ths, and "decimal<N>" a 128-bit integer of 10^-Nths.
     */
    const char* type;
} takt_column;

/* Gives one field of all the rows of a component, such as "Purse.coins", in the order of their
 * entities. The rows are copied a page at a time, once for all fields. They last until the handle's
 * world changes, so those of a snapshot last until it is freed. */
TAKT_API takt_status takt_read_column(takt_handle world, const char* path, takt_column* column);

/* ---- Matches ---- */

/* Turns the simulation's handle into a match, which plays one action in each tick. */
TAKT_API takt_status takt_become_match(takt_handle sim);

TAKT_API takt_status takt_act(takt_handle match, takt_entity player, const char* action,
                              const char* fields);
TAKT_API takt_status takt_undo(takt_handle match, takt_entity player);
TAKT_API takt_status takt_wait(takt_handle match, int64_t elapsed_nanoseconds);

/* Gives the "players" and their "scores", who is "to_act", whether it is "over", and
 * "time_left_ns". */
TAKT_API takt_status takt_match_status(takt_handle match, const char** json);

/* Gives the world as a player may know it, or for TAKT_NO_ENTITY a spectator. */
TAKT_API takt_status takt_view(takt_handle match, takt_entity viewer, const char** json);

/* Give a list of objects with an "action" and its "fields", and the one that a bot picks, or null.
 * With no `playouts`, the bot picks at random. */
TAKT_API takt_status takt_legal_actions(takt_handle match, takt_entity player, const char** json);
TAKT_API takt_status takt_choose(takt_handle match, takt_entity player, uint32_t playouts,
                                 uint64_t seed, const char** json);

/* ---- Lockstep sessions ---- */

/* An action that a player has sent. All of it lasts only for the call of `takt_allows`. */
typedef struct takt_request {
    takt_entity actor;
    uint32_t player;
    takt_handle world; /* As it was before the action's tick. */
    const char* name;  /* The actor's. */
    const char* action;
    const char* fields;
} takt_request;

/* Returns nonzero if the player may submit the action. It must give the same on every peer. */
typedef int (*takt_allows)(void* user, const takt_request* request);

/* Turns the simulation's handle into one peer of a session. `options` is a JSON object with any of
 * "player", "players", "input_delay", "prediction", "predicts_repeats" and "session". `allows` may
 * be null, and so may `invitation`, which is for joining a session that is running. */
TAKT_API takt_status takt_become_session(takt_handle sim, const char* options, takt_allows allows,
                                         void* user, const void* invitation, size_t size);

/* Turns it into a spectator. `options` has any of "spectator", "host" and "session". */
TAKT_API takt_status takt_become_spectator(takt_handle sim, const char* options);

/* These four take a session or a spectator. `takt_messages` gives all that is to be sent. */
TAKT_API takt_status takt_advance(takt_handle peer, int* has_run);
TAKT_API takt_status takt_messages(takt_handle peer, const takt_bytes** list, size_t* count);
TAKT_API takt_status takt_receive(takt_handle peer, const void* data, size_t size);

typedef struct takt_progress {
    uint64_t tick;
    uint64_t confirmed_tick; /* For a spectator, that of its host. */
    uint64_t confirmed_hash; /* For a spectator, that of its own tick. */
    int64_t agreed_tick;     /* -1 if there is none yet. */
    int64_t desync_tick;     /* -1 if there has been none. */
    uint64_t rollbacks;
    uint32_t last_rollback_depth;
    uint32_t deepest_rollback;
    uint32_t ticks_to_wait;
    uint32_t desync_player;
    uint32_t is_dropped;
    uint32_t is_delivered;
} takt_progress;

TAKT_API takt_status takt_session_progress(takt_handle peer, takt_progress* progress);

typedef struct takt_peer {
    uint32_t player;
    uint32_t is_awaited; /* The next tick cannot be confirmed without it. */
    int64_t round_trip_nanoseconds;
    int64_t silence_nanoseconds;
    double loss;
    double ticks_ahead;
    uint64_t refused;
} takt_peer;

/* These do what the members of takt::Lockstep do. An `invitation` that is not ready is empty. */
TAKT_API takt_status takt_peers(takt_handle session, const takt_peer** list, size_t* count);
TAKT_API takt_status takt_settle(takt_handle session);
TAKT_API takt_status takt_drop(takt_handle session, uint32_t player);
TAKT_API takt_status takt_leave(takt_handle session);
TAKT_API takt_status takt_admit(takt_handle session, uint32_t player, uint32_t grace);
TAKT_API takt_status takt_invitation(takt_handle session, uint32_t player, takt_bytes* invitation);
TAKT_API takt_status takt_desync_replay(takt_handle session, takt_bytes* replay);

/* ---- UDP ----
 * These do what takt::Link does. In a library that was built without it, `takt_link_open` fails. */

/* `port` is -1 to only make connections, or 0 for any free one. `host` is the IPv4 address to
 * listen on, or null for all. */
TAKT_API takt_status takt_link_open(const char* host, int32_t port, takt_handle* link,
                                    uint16_t* bound_port);

/* `room` is null for a peer, and otherwise names a room of a relay. */
TAKT_API takt_status takt_link_connect(takt_handle link, const char* host, uint16_t port,
                                       const char* room);

/* `refusal` says why the last of the messages that were refused was, or is empty. */
TAKT_API takt_status takt_link_deliver(takt_handle link, takt_handle peer, const char** refusal);
TAKT_API takt_status takt_link_send(takt_handle link, takt_handle peer);

#ifdef __cplusplus
}
#endif

#endif
