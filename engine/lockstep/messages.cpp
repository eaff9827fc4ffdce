#include "lockstep/messages.hpp"

#include "base/types/digest.hpp"
#include "persistence/value_reader.hpp"

#include <algorithm>

namespace takt::detail {
namespace {

enum Sort : std::uint8_t { of_message = 1, of_invitation = 2 };

constexpr std::string_view message_name = "a lockstep message";

Encoder begin(Sort sort, std::uint64_t fingerprint) {
    Encoder out;
    out.number(message_version);
    out.byte(sort);
    out.fixed(static_cast<std::uint32_t>(fingerprint));
    return out;
}

std::string seal(Encoder& out) {
    out.fixed(digest(out.bytes()));
    return std::string{out.bytes()};
}

ValueReader unseal(std::string_view bytes, Sort sort, std::uint64_t fingerprint) {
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
    if (in.byte() != sort) {
        throw Error{"an invitation goes to Lockstep's constructor, and a message to receive"};
    }
    if (in.fixed<std::uint32_t>() != static_cast<std::uint32_t>(fingerprint)) {
        throw Error{std::string{message_name} +
                    " is from a peer whose actions have other types: all peers need one version of "
                    "the rules"};
    }
    return in;
}

std::uint32_t read_player(ValueReader& in) {
    return static_cast<std::uint32_t>(in.number_up_to(max_players - 1));
}

std::uint32_t read_small(ValueReader& in) {
    return static_cast<std::uint32_t>(in.number_up_to(UINT32_MAX));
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

MessageCodec::MessageCodec(const Plan& plan) {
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
        read_player(in);
        const std::uint64_t number = in.number();
        if (number >= actions_.size()) {
            in.fail("it names an action that does not exist");
        }
        SentAction& sent = all.emplace_back();
        sent.actor = in.entity();
        sent.action = in.value(info_of(actions_[number]), info_of(actions_[number]));
        sent.births.resize(in.count(least_birth_bytes));
        for (PredictedBirth& each : sent.births) {
            each = {in.number(), {read_birth(in), read_small(in), read_small(in), read_small(in)}};
        }
        sent.identity = digest(rest.substr(0, rest.size() - in.left()));
    }
    return all;
}

std::string MessageCodec::encode(const Message& message) const {
    Encoder out = begin(of_message, fingerprint_);
    out.number(message.sender);
    out.number(message.origin);
    out.number(message.wants.size());
    for (const NextNeeded& wants : message.wants) {
        out.number(wants.player);
        out.number(wants.frame);
        out.number(wants.hash);
    }
    out.number(message.first_frame);
    out.number(message.frames.size());
    for (const InputFrame& frame : message.frames) {
        out.text(frame.actions);
        out.byte(frame.leaves ? 1 : 0);
        out.number(frame.reach);
        out.number(frame.admissions.size());
        for (const Admission& admission : frame.admissions) {
            out.number(admission.player);
            out.number(admission.grace);
        }
    }
    out.number(message.first_hash);
    out.number(message.hashes.size());
    for (const std::uint64_t hash : message.hashes) {
        out.fixed(hash);
    }
    return seal(out);
}

Message MessageCodec::decode(std::string_view bytes) const {
    ValueReader in = unseal(bytes, of_message, fingerprint_);
    Message message;
    message.sender = read_player(in);
    message.origin = in.number();
    message.wants.resize(in.count(3));
    for (NextNeeded& wants : message.wants) {
        wants = {read_player(in), in.number(), in.number()};
    }
    message.first_frame = in.number_up_to(INT64_MAX);
    message.frames.resize(in.count(3));
    for (InputFrame& frame : message.frames) {
        frame.actions = in.text();
        static_cast<void>(read_actions(frame.actions));
        frame.leaves = in.flag();
        frame.reach = in.number();
        frame.admissions.resize(in.count(2));
        for (Admission& admission : frame.admissions) {
            admission = {read_player(in),
                         static_cast<std::uint32_t>(in.number_up_to(max_lead / 2))};
        }
    }
    message.first_hash = in.number_up_to(INT64_MAX);
    message.hashes.resize(in.count(8));
    for (std::uint64_t& hash : message.hashes) {
        hash = in.fixed<std::uint64_t>();
    }
    in.expect_end();
    return message;
}

std::string MessageCodec::encode(const Invitation& invitation) const {
    Encoder out = begin(of_invitation, fingerprint_);
    out.number(invitation.seats.size());
    for (const auto& [player, seat] : invitation.seats) {
        for (const std::uint64_t number :
             {std::uint64_t{player}, seat.since, seat.first_frame, seat.last}) {
            out.number(number);
        }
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

Invitation MessageCodec::decode_invitation(std::string_view bytes) const {
    ValueReader in = unseal(bytes, of_invitation, fingerprint_);
    Invitation invitation;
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
