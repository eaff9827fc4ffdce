/* The C interface, from C99: a Lua model, a compiled game, a session, and misuse. */

#include <takt/takt.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void check(takt_status status) {
    if (status != TAKT_OK) {
        printf("unexpected: %s\n", takt_error());
        exit(1);
    }
}

static void refused(const char* what, takt_status status) {
    printf("%s: %d, %s\n", what, (int)status, takt_error());
}

static takt_entity named(takt_handle world, const char* name) {
    takt_entity entity = TAKT_NO_ENTITY;
    check(takt_find(world, name, &entity));
    return entity;
}

static uint64_t hash_of(takt_handle world) {
    uint64_t hash = 0;
    check(takt_clock(world, NULL, &hash));
    return hash;
}

static takt_handle started(const char* name) {
    takt_handle model = NULL;
    takt_handle sim = NULL;
    check(takt_model_named(name, &model));
    check(takt_start(model, 7, NULL, &sim));
    check(takt_free(model));
    return sim;
}

static void print_coins(const char* label, takt_handle world) {
    takt_column column;
    check(takt_read_column(world, "Purse.coins", &column));
    printf("%s, as %s:", label, column.type);
    for (size_t row = 0; row != column.count; ++row) {
        const char* name = NULL;
        check(takt_name(world, column.entities[row], &name));
        printf(" %s %" PRId64, name,
               *(const int64_t*)((const char*)column.first + row * column.stride));
    }
    puts("");
}

static const char* const shop =
    "{\"shop.lua\": \""
    "takt.param('opening', 10, '')\\n"
    "takt.component('Purse', { age = 'i8', coins = 'i64' })\\n"
    "takt.record('Pay', { to = 'entity', coins = 'i64' })\\n"
    "takt.setup(function(world)\\n"
    "  world:spawn('ann', { Purse = { coins = world.params.opening } })\\n"
    "  world:spawn('zo\\u00eb', { Purse = {} })\\n"
    "end)\\n"
    "takt.action('pay', 'Pay', function(staged, pay, payer)\\n"
    "  staged:subtract(payer, 'Purse', 'coins', pay.coins)\\n"
    "  staged:add(pay.to, 'Purse', 'coins', pay.coins)\\n"
    "  staged:emit('Pay', pay)\\n"
    "end)\\n"
    "takt.invariant('no overdraft', 'Purse', function(purse) return purse.coins >= 0 end)\"}";

static void pay_twice(takt_handle sim) {
    const takt_outcome* receipts = NULL;
    const takt_event* events = NULL;
    size_t count = 0;
    check(takt_submit(sim, named(sim, "ann"), "Pay", "{\"to\": \"#1\", \"coins\": 80}"));
    check(takt_submit(sim, named(sim, "ann"), "Pay", "{\"to\": \"#1\", \"coins\": 70}"));
    check(takt_tick(sim, TAKT_ONE_STEP));
    check(takt_receipts(sim, &receipts, &count));
    for (size_t i = 0; i != count; ++i) {
        printf("receipt %d %s [%s] [%s]\n", (int)receipts[i].accepted, receipts[i].code,
               receipts[i].reason, receipts[i].source);
    }
    check(takt_events(sim, &events, &count));
    printf("%d event: %s %s\n", (int)count, events[0].type, events[0].fields);
}

static void simulate(void) {
    takt_handle model = NULL;
    takt_handle sim = NULL;
    takt_handle fork = NULL;
    takt_handle before = NULL;
    takt_handle loaded = NULL;
    takt_bytes bytes;
    const char* json = NULL;
    const uint64_t seed = 1;
    check(takt_model_from_scripts(shop, &model));
    check(takt_start(model, seed, "{\"opening\": 100}", &sim));
    check(takt_record(sim, NULL));
    check(takt_fork(sim, &fork));
    check(takt_world(sim, &before));
    pay_twice(sim);
    print_coins("after", sim);
    print_coins("the fork", fork);
    print_coins("the snapshot", before);
    check(takt_get(sim, named(sim, "ann"), "Purse", &json));
    puts(json);

    check(takt_save(sim, &bytes));
    check(takt_load(model, bytes.data, bytes.size, &loaded));
    printf("saved %016" PRIx64 ", loaded %016" PRIx64 "\n", hash_of(sim), hash_of(loaded));
    check(takt_stop_recording(sim, &bytes));
    check(takt_verify(bytes.data, bytes.size, "shop.takt", &json));
    puts(json);
    check(
        takt_judge(bytes.data, bytes.size, "shop.takt", model, &seed, "{\"opening\": 100}", &json));
    printf("judged with its parameters: %d\n", strstr(json, "\"ok\":true") != NULL);
    check(takt_judge(bytes.data, bytes.size, "shop.takt", model, &seed, NULL, &json));
    printf("judged with others: %d\n", strstr(json, "\"ok\":true") != NULL);
    check(takt_verify("words", 5, "words.txt", &json));
    puts(json);

    refused("a typo", takt_submit(sim, TAKT_NO_ENTITY, "Pey", NULL));
    refused("a bad field",
            takt_submit(sim, TAKT_NO_ENTITY, "Pay", "{\"to\": \"ann\", \"coins\": 1.5}"));
    refused("a bad parameter", takt_start(model, 0, "{\"openin\": 1}", &loaded));
    refused("a null name", takt_submit(sim, TAKT_NO_ENTITY, NULL, NULL));
    refused("a null handle", takt_tick(NULL, TAKT_ONE_STEP));
    refused("another kind", takt_tick(model, TAKT_ONE_STEP));
    refused("no handle at all", takt_tick((takt_handle)&bytes, TAKT_ONE_STEP));
    check(takt_free(model));
    check(takt_free(sim));
    refused("a stale handle", takt_tick(sim, TAKT_ONE_STEP));
    refused("freed twice", takt_free(sim));
    check(takt_tick(fork, TAKT_ONE_STEP));
    check(takt_free(fork));
    check(takt_free(before));
    check(takt_free(loaded));
}

static void play_match(void) {
    takt_handle match = started("connect4");
    const takt_outcome* receipt = NULL;
    const char* json = NULL;
    check(takt_become_match(match));
    check(takt_act(match, named(match, "yellow"), "Drop", "{\"column\": 1}"));
    check(takt_receipts(match, &receipt, NULL));
    printf("out of turn: %s\n", receipt->reason);
    for (int move = 0; move != 6; ++move) {
        check(takt_act(match, named(match, move % 2 ? "yellow" : "red"), "Drop",
                       move % 2 ? "{\"column\": 1}" : "{\"column\": 3}"));
    }
    check(takt_choose(match, named(match, "red"), 500, 1, &json));
    printf("the bot would play %s\n", json);
    check(takt_act(match, named(match, "red"), "Drop", "{\"column\": 3}"));
    check(takt_match_status(match, &json));
    puts(json);
    check(takt_free(match));
}

struct Callback {
    takt_handle session;
    takt_status status;
};

static int allows_steering(void* user, const takt_request* request) {
    struct Callback* const callback = user;
    callback->status = takt_settle(callback->session);
    return request->actor == named(request->world, request->player == 0 ? "player 0" : "player 1");
}

static void pass_messages(takt_handle from, takt_handle to) {
    const takt_bytes* messages = NULL;
    size_t count = 0;
    check(takt_messages(from, &messages, &count));
    for (size_t i = 0; i != count; ++i) {
        check(takt_receive(to, messages[i].data, messages[i].size));
    }
}

static void play_session(void) {
    takt_handle peers[3] = {started("bumpers"), started("bumpers"), started("bumpers")};
    struct Callback callback = {peers[0], TAKT_OK};
    struct Callback other = {peers[1], TAKT_OK};
    takt_progress progress;
    const takt_peer* status = NULL;
    size_t count = 0;
    check(takt_become_session(peers[0], "{\"player\": 0, \"players\": 2, \"prediction\": 4}",
                              allows_steering, &callback, NULL, 0));
    check(takt_become_session(peers[1], "{\"player\": 1, \"players\": 2}", allows_steering, &other,
                              NULL, 0));
    check(takt_become_spectator(peers[2], "{\"spectator\": 5}"));
    check(takt_submit(peers[0], named(peers[0], "player 0"), "Steer",
                      "{\"across\": 1, \"down\": 0}"));
    check(takt_submit(peers[1], named(peers[1], "player 0"), "Steer",
                      "{\"across\": -1, \"down\": 0}"));
    for (int frame = 0; frame != 100; ++frame) {
        for (int peer = 0; peer != 3; ++peer) {
            check(takt_advance(peers[peer], NULL));
            pass_messages(peers[peer], peers[(peer + 1) % 3]);
            pass_messages(peers[peer], peers[(peer + 2) % 3]);
        }
    }
    const char* json = NULL;
    check(takt_get(peers[2], named(peers[2], "player 0"), "Points", &json));
    check(takt_peers(peers[0], &status, &count));
    printf("the spectator sees %s; refused %d; a call from the hook gives %d\n", json,
           (int)status->refused, (int)callback.status);
    check(takt_drop(peers[0], 1));
    for (int frame = 0; frame != 50; ++frame) {
        check(takt_advance(peers[0], NULL));
    }
    check(takt_session_progress(peers[0], &progress));
    printf("alone at tick %d, hash %016" PRIx64 "\n", (int)progress.confirmed_tick,
           progress.confirmed_hash);
    pass_messages(peers[0], peers[1]);
    check(takt_session_progress(peers[1], &progress));
    printf("the other is told: %d\n", (int)progress.is_dropped);
    refused("a bad packet", takt_receive(peers[0], "0123456789", 10));
    for (int peer = 0; peer != 3; ++peer) {
        check(takt_free(peers[peer]));
    }
}

int main(void) {
    simulate();
    play_match();
    play_session();
    return 0;
}
