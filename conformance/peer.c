/* A peer of the bundled game "bumpers" that steers by itself, and drops a peer who falls silent.
 *
 *     peer PLAYER PLAYERS TICKS PORT ROOM
 *
 * It joins a room of the relay on this machine's PORT. The Windows library has no link, so there it
 * sends each message to PORT as a datagram. It prints each hundredth agreed tick, and the last
 * hash. */

#ifdef _WIN32
#include <winsock2.h>
#else
#include <poll.h>
#endif

#include <takt/takt.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void check(takt_status status) {
    if (status != TAKT_OK) {
        puts(takt_error());
        exit(1);
    }
}

#ifdef _WIN32

static SOCKET udp;

static void open_link(uint16_t port, const char* room) {
    WSADATA about;
    struct sockaddr_in to = {0};
    u_long never_waits = 1;
    (void)room;
    WSAStartup(MAKEWORD(2, 2), &about);
    to.sin_family = AF_INET;
    to.sin_port = htons(port);
    to.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    udp = socket(AF_INET, SOCK_DGRAM, 0);
    ioctlsocket(udp, (long)FIONBIO, &never_waits);
    connect(udp, (struct sockaddr*)&to, sizeof to);
}

static void exchange(takt_handle session) {
    static char datagram[65536];
    const takt_bytes* messages = NULL;
    size_t count = 0;
    check(takt_messages(session, &messages, &count));
    for (size_t i = 0; i != count; ++i) {
        send(udp, (const char*)messages[i].data, (int)messages[i].size, 0);
    }
    Sleep(10);
    for (int size = 0; (size = recv(udp, datagram, sizeof datagram, 0)) > 0;) {
        check(takt_receive(session, datagram, (size_t)size));
    }
}

#else

static takt_handle udp;

static void open_link(uint16_t port, const char* room) {
    check(takt_link_open(NULL, -1, &udp, NULL));
    check(takt_link_connect(udp, "127.0.0.1", port, room));
}

static void exchange(takt_handle session) {
    check(takt_link_send(udp, session));
    poll(NULL, 0, 10);
    check(takt_link_deliver(udp, session, NULL));
}

#endif

static int is_own_bumper(void* user, const takt_request* request) {
    char own[32];
    (void)user;
    (void)snprintf(own, sizeof own, "player %" PRIu32, request->player);
    return strcmp(request->name, own) == 0;
}

static void steer(takt_handle session, const char* player, uint64_t dice) {
    char text[64];
    takt_entity own = TAKT_NO_ENTITY;
    (void)snprintf(text, sizeof text, "player %s", player);
    check(takt_find(session, text, &own));
    dice = (dice + own) * UINT64_C(0x9E3779B97F4A7C15) >> 40U;
    (void)snprintf(text, sizeof text, "{\"across\": %d, \"down\": %d}", (int)(dice % 3) - 1,
                   (int)(dice / 3 % 3) - 1);
    check(takt_submit(session, own, "Steer", text));
}

static size_t drop_the_silent(takt_handle session) {
    const takt_peer* peers = NULL;
    size_t count = 0;
    check(takt_peers(session, &peers, &count));
    for (size_t i = 0; i != count; ++i) {
        if (peers[i].silence_nanoseconds > INT64_C(4000000000)) {
            check(takt_drop(session, peers[i].player));
        }
    }
    return count;
}

int main(int argc, char** argv) {
    if (argc != 6) {
        puts("usage: peer PLAYER PLAYERS TICKS PORT ROOM");
        return 2;
    }
    const uint64_t ticks = strtoull(argv[3], NULL, 10);
    char json[128];
    takt_handle model = NULL;
    takt_handle session = NULL;
    check(takt_model_named("bumpers", &model));
    (void)snprintf(json, sizeof json, "{\"players\": %s}", argv[2]);
    check(takt_start(model, 7, json, &session));
    (void)snprintf(json, sizeof json,
                   "{\"player\": %s, \"players\": %s, \"prediction\": 8, \"session\": 7}", argv[1],
                   argv[2]);
    check(takt_become_session(session, json, is_own_bumper, NULL, NULL, 0));
    open_link((uint16_t)strtoul(argv[4], NULL, 10), argv[5]);

    takt_progress now = {0};
    size_t others = 0;
    for (int64_t told = 0; now.agreed_tick != (int64_t)ticks;) {
        int has_run = 0;
        check(now.tick < ticks && now.ticks_to_wait == 0 ? takt_advance(session, &has_run)
                                                         : takt_settle(session));
        if (has_run && now.tick % 10 == 0) {
            steer(session, argv[1], now.tick);
        }
        others = now.agreed_tick > 10 ? drop_the_silent(session) : others;
        exchange(session);
        check(takt_session_progress(session, &now));
        if (now.desync_tick >= 0 || now.is_dropped) {
            puts(now.is_dropped ? "dropped" : "desync");
            return 1;
        }
        if (now.agreed_tick >= told + 100) {
            printf("agreed %" PRId64 "\n", told += 100);
            (void)fflush(stdout);
        }
    }
    for (int frame = 0; frame != 100; ++frame) { /* The others may still lack this peer's hashes. */
        exchange(session);
    }
    printf("hash %016" PRIx64 " players %d\n", now.confirmed_hash, (int)others + 1);
    check(takt_free(session));
    check(takt_free(model));
    return 0;
}
