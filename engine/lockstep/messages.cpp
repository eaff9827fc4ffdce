#include "lockstep/messages.hpp"

#include "format/blocks.hpp"
#include "format/value_reader.hpp"
#include "types/digest.hpp"

#include <algorithm>

namespace takt::detail {
namespace {

enum Sort : std::uint8_t { of_message = 1, of_invitation = 2 };

constexpr std::string_view place = "a lockstep message";

Encoder begin(Sort sort, std::uint64_t fingerprint) {
    Encoder out;
    out.number(format_version);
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
        throw Error{std::string{place} + " of " + std::to_string(bytes.size()) +
                    " bytes is damaged: its checksum is wrong"};
    }
    ValueReader in{nullptr};
    in.open(body, place, 0);
    if (in.number() != format_version) {
        throw Error{std::string{place} +
                    " has another format version: all peers need one version of Takt"};
    }
    if (in.byte() != sort) {
        throw Error{"an invitation goes to Lockstep's constructor, and a message to receive"};
    }
    if (in.fixed<std::uint32_t>() != static_cast<std::uint32_t>(fingerprint)) {
        throw Error{std::string{place} +
                    " is from a peer whose actions have other types: all peers need one version of "
                    "the rules"};
    }
    return in;
}

std::uint32_t read_player(ValueReader& in) {
    return static_cast<std::uint32_t>(in.number_up_to(max_players - 1));
}

}  // namespace

Wire::Wire(const Plan& plan) {
    for (const Rule& rule : plan.rules) {
        if ((rule.kind == RuleKind::translator || rule.is_action) &&
            std::ranges::count(actions_, rule.subject) == 0) {
            actions_.push_back(rule.subject);
            fingerprint_ += info_of(rule.subject).shape_hash;
        }
    }
    std::ranges::sort(actions_, {}, &Type::name);
}

void Wire::add_action(InputFrame& frame, Entity actor, ValueView action) const {
    Encoder out;
    out.number(
        static_cast<std::size_t>(std::ranges::find(actions_, action.type()) - actions_.begin()));
    out.entity(actor);
    out.value(info_of(action), action.data());
    frame.actions += out.bytes();
}

void Wire::read_actions(std::string_view actions, InputQueue& into) const {
    ValueReader in{nullptr};
    in.open(actions, place, 0);
    while (in.left() != 0) {
        const std::uint64_t number = in.number();
        if (number >= actions_.size()) {
            in.fail("it names an action that does not exist");
        }
        const Entity actor = in.entity();
        into.add(actor, in.value(info_of(actions_[number]), info_of(actions_[number])));
    }
}

std::string Wire::encode(const Message& message) const {
    Encoder out = begin(of_message, fingerprint_);
    out.number(message.sender);
    out.number(message.origin);
    out.number(message.wants.size());
    for (const Wants& wants : message.wants) {
        out.number(wants.player);
        out.number(wants.frame);
        out.number(wants.hash);
    }
    out.number(message.first_frame);
    out.number(message.frames.size());
    for (const InputFrame& frame : message.frames) {
        out.text(frame.actions);
        out.byte(frame.leaves ? 1 : 0);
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

Message Wire::decode(std::string_view bytes) const {
    ValueReader in = unseal(bytes, of_message, fingerprint_);
    Message message;
    message.sender = read_player(in);
    message.origin = in.number();
    message.wants.resize(in.count(3));
    for (Wants& wants : message.wants) {
        wants = {read_player(in), in.number(), in.number()};
    }
    message.first_frame = in.number_up_to(INT64_MAX);
    message.frames.resize(in.count(3));
    InputQueue checked;
    for (InputFrame& frame : message.frames) {
        frame.actions = in.text();
        checked.clear();
        read_actions(frame.actions, checked);
        frame.leaves = in.flag();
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

std::string Wire::encode(const Invitation& invitation) const {
    Encoder out = begin(of_invitation, fingerprint_);
    out.number(invitation.seats.size());
    for (const auto& [player, seat] : invitation.seats) {
        for (const std::uint64_t number :
             {std::uint64_t{player}, seat.since, seat.first_frame, seat.last}) {
            out.number(number);
        }
    }
    out.text(invitation.save);
    return seal(out);
}

Invitation Wire::decode_invitation(std::string_view bytes) const {
    ValueReader in = unseal(bytes, of_invitation, fingerprint_);
    Invitation invitation;
    for (std::size_t left = in.count(4); left != 0; --left) {
        const std::uint32_t player = read_player(in);
        invitation.seats[player] = {in.number(), in.number(), in.number()};
    }
    invitation.save = in.text();
    in.expect_end();
    return invitation;
}

}  // namespace takt::detail
