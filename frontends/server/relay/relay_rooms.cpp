#include "server/relay/relay_rooms.hpp"

namespace takt::frontend {

RelayRooms::Member::Member(RelayRooms& rooms, std::string room, Delivery deliver)
    : rooms_{rooms}, room_{std::move(room)} {
    constexpr std::size_t most_members = 64;
    const std::lock_guard lock{rooms_.mutex_};
    std::list<Delivery>& members = rooms_.members_[room_];
    if (members.size() == most_members) {
        throw HttpError{409, "the room is full: it holds 64"};
    }
    place_ = members.insert(members.end(), std::move(deliver));
}

RelayRooms::Member::~Member() {
    const std::lock_guard lock{rooms_.mutex_};
    const auto members = rooms_.members_.find(room_);
    members->second.erase(place_);
    if (members->second.empty()) {
        rooms_.members_.erase(members);
    }
}

// A delivery can release the last hold on a connection, whose member then leaves and takes the
// lock.
void RelayRooms::Member::say(std::string_view message) {
    std::vector<Delivery> others;
    if (rate_.allows(rooms_.rate_)) {
        const std::lock_guard lock{rooms_.mutex_};
        std::ranges::copy_if(rooms_.members_.at(room_), std::back_inserter(others),
                             [&](const Delivery& each) { return &each != &*place_; });
    }
    const SharedText shared = shared_text(std::string{message});
    for (const Delivery& deliver : others) {
        deliver(shared);
    }
}

}  // namespace takt::frontend
