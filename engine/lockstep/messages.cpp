#include "lockstep/messages.hpp"

#include "base/types/digest.hpp"
#include "persistence/value_reader.hpp"

#include <algorithm>

namespace takt::detail {
namespace {

enum Sort : std::uint8_t { of_message = 1, of_invitation, of_request, of_feed };

constexpr std::string_view message_name = "a lockstep message";

Encoder begin(Sort sort, std::uint64_t session, std::uint64_t fingerprint) {
    Encoder out;
    out.number(message_version);
    out.byte(sort);
    out.number(session);
    out.fixed(static_cast<std::uint32_t>(fingerprint));
    return out;
}

std::string seal(Encoder& out) {
    out.fixed(digest(out.bytes()));
    return std::string{out.bytes()};
}

/// Returns a reader at the byte that gives the sort.
ValueReader unseal(std::string_view bytes) {
    const std::string_view body =
        bytes.substr(0, bytes.size() - std::min<std::size_t>(bytes.size(), 8));
    if (body.empty() || load<std::uint64_t>(&bytes[body.size()]) != digest(body)) {
        throw Error{std::string{message_name} + " of " + std::to_string(bytes.size()) +
                    " bytes is damaged: its checksum is wrong"};
    }
    ValueReader in{nullptr};
    in.open(body, message_name, 0);
    if (const std::uint64_t version = in.number(); version != message_version) {
        throw Error{std::string{message_name} + " has format version " + std::to_string(version) +
                    ", and this peer has version " + std::to_string(message_version) +
                    ": all peers need one version of Takt"};
    }
    return in;
}

[[noreturn]] void refuse_sort() {
    throw Error{"an invitation goes to Lockstep's constructor, and a message to receive"};
}

void check_fingerprint(ValueReader& in, std::uint64_t fingerprint) {
    if (in.fixed<std::uint32_t>() != static_cast<std::uint32_t>(fingerprint)) {
        throw Error{std::string{message_name} +
                    " is from a peer whose actions have other types: all peers need one version of "
                    "the rules"};
    }
}

std::uint32_t read_player(ValueReader& in) {
    return static_cast<std::uint32_t>(in.number_up_to(max_players - 1));
}

std::uint32_t read_small(ValueReader& in) {
    return static_cast<std::uint32_t>(in.number_up_to(UINT32_MAX));
}

std::uint64_t read_tick(ValueReader& in) {
    return in.number_up_to(INT64_MAX / 2);
}

void write_numbers(Encoder& out, std::initializer_list<std::uint64_t> numbers) {
    for (const std::uint64_t number : numbers) {
        out.number(number);
    }
}

void write_dropped(Encoder& out, const std::vector<std::uint32_t>& dropped) {
    out.number(dropped.size());
    for (const std::uint32_t player : dropped) {
        out.number(player);
    }
}

std::vector<std::uint32_t> read_dropped(ValueReader& in) {
    std::vector<std::uint32_t> dropped(in.count());
    std::ranges::generate(dropped, [&] { return read_player(in); });
    if (std::ranges::adjacent_find(dropped, std::greater_equal{}) != dropped.end()) {
        in.fail("its dropped players are out of order");
    }
    return dropped;
}

void write_run(Encoder& out, const InputRun& run) {
    write_numbers(out, {run.player, run.first_frame, run.frames.size()});
    for (const InputFrame& frame : run.frames) {
        out.text(frame.actions);
        out.byte(frame.leaves ? 1 : 0);
        write_numbers(out, {frame.reach, frame.admissions.size()});
        for (const Admission& admission : frame.admissions) {
            write_numbers(out, {admission.player, admission.grace});
        }
    }
}

void write_birth(Encoder& out, const Birth& birth) {
    out.entity(birth.entity);
    out.entity(birth.actor);
    out.fixed(birth.cause);
    out.fixed(birth.rows);
    out.number(birth.links.size());
    for (const Entity link : birth.links) {
        out.entity(link);
    }
    out.byte(birth.is_input ? 1 : 0);
}

constexpr std::size_t least_birth_bytes = 22;

Birth read_birth(ValueReader& in) {
    Birth birth{in.entity(), in.entity(), in.fixed<std::uint64_t>(), in.fixed<std::uint64_t>()};
    for (std::uint64_t left = in.number_up_to(max_links); left != 0; --left) {
        birth.links.push_back(in.entity());
    }
    birth.is_input = in.flag();
    return birth;
}

}  // namespace

MessageCodec::MessageCodec(const Plan& plan, std::uint64_t session) : session_{session} {
    for (const Rule& rule : plan.rules) {
        if ((rule.kind == RuleKind::translator || rule.is_action) &&
            std::ranges::count(actions_, rule.subject) == 0) {
            actions_.push_back(rule.subject);
            fingerprint_ += info_of(rule.subject).shape_hash;
        }
    }
    std::ranges::sort(actions_, {}, &Type::name);
}

void MessageCodec::add_action(InputFrame& frame, std::uint32_t player, const Input& input,
                              const std::vector<PredictedBirth>& births) const {
    Encoder out;
    out.number(player);
    out.number(static_cast<std::size_t>(std::ranges::find(actions_, input.action.type()) -
                                        actions_.begin()));
    out.entity(input.actor);
    out.value(info_of(input.action), input.action.data());
    out.number(births.size());
    for (const auto& [tick, seen] : births) {
        out.number(tick);
        write_birth(out, seen.birth);
        for (const std::uint32_t number : {seen.twin, seen.rank, seen.siblings}) {
            out.number(number);
        }
    }
    frame.actions += out.bytes();
}

std::vector<SentAction> MessageCodec::read_actions(std::string_view actions) const {
    ValueReader in{nullptr};
    in.open(actions, message_name, 0);
    std::vector<SentAction> all;
    while (in.left() != 0) {
        const std::string_view rest = actions.substr(actions.size() - in.left());
        const std::uint32_t player = read_player(in);
        const std::uint64_t number = in.number();
        if (number >= actions_.size()) {
            in.fail("it names an action that does not exist");
        }
        SentAction& sent = all.emplace_back();
        const TypeInfo& type = info_of(actions_[static_cast<std::size_t>(number)]);
        sent.player = player;
        sent.actor = in.entity();
        sent.action = in.value(type, type);
        sent.births.resize(in.count(least_birth_bytes));
        for (PredictedBirth& each : sent.births) {
            each = {in.number(), {read_birth(in), read_small(in), read_small(in), read_small(in)}};
        }
        sent.identity = digest(rest.substr(0, rest.size() - in.left()));
    }
    return all;
}

std::string MessageCodec::encode(const Message& message) const {
    Encoder out = begin(of_message, session_, fingerprint_);
    const auto& [sequence, stamp, tick] = message.timing;
    write_numbers(out, {message.sender, message.origin, sequence, stamp, tick, message.confirmed,
                        message.wants.size()});
    for (const NextNeeded& wants : message.wants) {
        write_numbers(out, {wants.player, wants.frame, wants.hash, wants.echo});
    }
    write_dropped(out, message.dropped);
    out.number(message.runs.size());
    for (const InputRun& run : message.runs) {
        write_run(out, run);
    }
    write_numbers(out, {message.first_hash, message.hashes.size()});
    for (const std::uint64_t hash : message.hashes) {
        out.fixed(hash);
    }
    return seal(out);
}

InputRun MessageCodec::read_run(ValueReader& in) const {
    InputRun run{read_player(in), read_tick(in)};
    run.frames.resize(in.count(4));
    for (InputFrame& frame : run.frames) {
        frame.actions = in.text();
        for (const SentAction& sent : read_actions(frame.actions)) {
            if (sent.player != run.player) {
                in.fail("an input holds another player's action");
            }
        }
        frame.leaves = in.flag();
        frame.reach = in.number();
        frame.admissions.resize(in.count(2));
        for (Admission& admission : frame.admissions) {
            admission = {read_player(in),
                         static_cast<std::uint32_t>(in.number_up_to(max_lead / 2))};
        }
    }
    return run;
}

Message MessageCodec::read_message(ValueReader& in) const {
    Message message;
    message.sender = read_player(in);
    message.origin = in.number();
    message.timing = {read_tick(in), read_tick(in), read_tick(in)};
    message.confirmed = read_tick(in);
    message.wants.resize(in.count(4));
    for (NextNeeded& wants : message.wants) {
        wants = {read_player(in), in.number(), in.number(), in.number()};
    }
    message.dropped = read_dropped(in);
    message.runs.resize(in.count(3));
    for (InputRun& run : message.runs) {
        run = read_run(in);
        if (run.player != message.sender &&
            !std::ranges::binary_search(message.dropped, run.player)) {
            in.fail("it passes on the inputs of a player who is not dropped");
        }
    }
    if (std::ranges::binary_search(message.dropped, message.sender)) {
        in.fail("its sender has dropped itself");
    }
    message.first_hash = read_tick(in);
    message.hashes.resize(in.count(8));
    for (std::uint64_t& hash : message.hashes) {
        hash = in.fixed<std::uint64_t>();
    }
    return message;
}

std::string MessageCodec::encode(const SpectatorRequest& request) const {
    Encoder out = begin(of_request, session_, fingerprint_);
    write_numbers(out, {request.spectator, request.host, request.attempt, request.next_tick,
                        request.save_tick, request.next_piece});
    return seal(out);
}

std::string MessageCodec::encode(const SpectatorFeed& feed) const {
    Encoder out = begin(of_feed, session_, fingerprint_);
    write_numbers(out, {feed.sender, feed.spectator, feed.attempt, feed.confirmed_tick, feed.tick,
                        feed.ticks.size()});
    for (const WatchedTick& tick : feed.ticks) {
        out.text(tick.actions);
        out.fixed(tick.hash);
    }
    write_numbers(out, {feed.pieces, feed.piece});
    out.text(feed.bytes);
    return seal(out);
}

SpectatorFeed MessageCodec::read_feed(ValueReader& in) const {
    SpectatorFeed feed{read_player(in), read_small(in), in.number(), read_tick(in), read_tick(in)};
    feed.ticks.resize(in.count(9));
    for (WatchedTick& tick : feed.ticks) {
        tick = {std::string{in.text()}, in.fixed<std::uint64_t>()};
        static_cast<void>(read_actions(tick.actions));
    }
    feed.pieces = read_small(in);
    feed.piece = in.number_up_to(std::max<std::uint64_t>(feed.pieces, 1) - 1);
    feed.bytes = in.text();
    return feed;
}

Transmission MessageCodec::decode(std::string_view bytes) const {
    ValueReader in = unseal(bytes);
    const std::uint8_t sort = in.byte();
    if (in.number() != session_) {
        return {};
    }
    check_fingerprint(in, fingerprint_);
    Transmission heard;
    if (sort == of_message) {
        heard = read_message(in);
    } else if (sort == of_request) {
        heard = SpectatorRequest{read_small(in), read_player(in), in.number(),
                                 read_tick(in),  read_tick(in),   in.number()};
    } else if (sort == of_feed) {
        heard = read_feed(in);
    } else {
        refuse_sort();
    }
    in.expect_end();
    return heard;
}

std::string MessageCodec::encode(const Invitation& invitation) const {
    Encoder out = begin(of_invitation, session_, fingerprint_);
    write_dropped(out, invitation.dropped);
    out.number(invitation.seats.size());
    for (const auto& [player, seat] : invitation.seats) {
        write_numbers(out, {player, seat.since, seat.first_frame, seat.last});
    }
    out.text(invitation.save);
    out.number(invitation.births.size());
    for (const auto& [tick, birth_index] : invitation.births) {
        out.number(tick);
        out.number(birth_index.births().size());
        for (const Birth& birth : birth_index.births()) {
            write_birth(out, birth);
        }
    }
    return seal(out);
}

Invitation MessageCodec::decode_invitation(std::string_view bytes) {
    ValueReader in = unseal(bytes);
    in.byte() == of_invitation ? void() : refuse_sort();
    session_ = in.number();
    check_fingerprint(in, fingerprint_);
    Invitation invitation;
    invitation.dropped = read_dropped(in);
    for (std::size_t left = in.count(4); left != 0; --left) {
        const std::uint32_t player = read_player(in);
        invitation.seats[player] = {in.number(), in.number(), in.number()};
    }
    invitation.save = in.text();
    for (std::size_t left = in.count(2); left != 0; --left) {
        const std::uint64_t tick = in.number();
        std::vector<Birth> births(in.count(least_birth_bytes));
        std::ranges::generate(births, [&] { return read_birth(in); });
        invitation.births[tick] = BirthIndex{std::move(births)};
    }
    in.expect_end();
    return invitation;
}

}  // namespace takt::detail
