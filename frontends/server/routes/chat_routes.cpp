// Chat is kept in a match's log, and never reaches its rules or its replay.

#include "input/unicode.hpp"
#include "server/routes/handlers.hpp"

namespace takt::frontend {
namespace {

constexpr std::size_t longest_chat_message = 2000;
constexpr std::uint32_t most_chats_for_a_seat = 2000;
constexpr std::uint32_t chats_each_second = 1;

Room::Step add_chat(Services& services, RoomContents& contents, std::size_t seat,
                    const std::string& text, std::string id) {
    const MatchLog& log = contents.stored();
    const MatchRecord& record = *log.record();
    const Seat& sender = record.seats[seat];
    // A seat can change hands before the start, and each holder chooses their own ids.
    id.insert(0, id.empty() ? "" : hexadecimal(digest(sender.subject + sender.key_hash)));
    if (const std::int64_t entry = log.chat_entry(seat, id)) {
        return {Reply{200, services.store.entry(record.number, entry).chat}};
    }
    if (log.counts_of(seat).chats == most_chats_for_a_seat) {
        throw HttpError{409, "this seat has reached the limit of 2,000 chat messages in a match"};
    }
    if (!contents.chat_rates[seat].allows(chats_each_second)) {
        throw HttpError{429, "over the limit of one chat message a second"};
    }
    const std::string message =
        JsonObject{}
            .add("number", log.chat_count() + 1)
            .add("seat", sender.name)
            .add("player", sender.player.empty() ? std::nullopt : std::optional{sender.player})
            .add("time", wall_clock())
            .add("text", text)
            .text();
    const LogEntry entry{.part = log.status().part,
                         .tick = log.tick(),
                         .seat = static_cast<std::int64_t>(seat),
                         .action_id = id,
                         .chat = message};
    return {Reply{200, message}, Commit{.match = log.record(), .entries = {entry}}};
}

}  // namespace

void post_chat(const RouteCall& call) {
    const UntypedValue body = call.body({"text", "id"});
    const std::string text = string_at(body, "text").value_or("");
    if (single_spaced(text).empty() || text.size() > longest_chat_message) {
        throw HttpError{400, R"("text" must have 1 to 2,000 bytes, and not only spaces)"};
    }
    const std::optional<std::string> id = string_at(body, "id");
    if (id && (id->empty() || id->size() > 128)) {
        throw HttpError{400, "a message's id must have 1 to 128 bytes"};
    }
    call.in_room(JobNeeds::log, [&services = call.services, text, id](RoomContents& contents,
                                                                      const Caller& caller) {
        return add_chat(services, contents, seat_of(contents.record(), caller, "chat"), text,
                        id.value_or(""));
    });
}

void read_chat(const RouteCall& call) {
    call.target.allow_only("after=N&limit=N");
    call.in_room(JobNeeds::log, [&services = call.services,
                                 after = call.target.number("after").value_or(0),
                                 limit = call.target.limit(100, 100)](RoomContents& contents,
                                                                      const Caller& caller) {
        viewer_of(contents.record(), caller);
        const std::span<const std::int64_t> entries = contents.stored().chat_entries_after(after);
        std::vector<std::string> messages;
        for (const std::int64_t entry :
             entries.first(std::min(entries.size(), static_cast<std::size_t>(limit)))) {
            messages.push_back(services.store.entry(contents.record().number, entry).chat);
        }
        return Room::Step{
            ok_reply(JsonObject{}.add_json("messages", '[' + join(messages, ",") + ']'))};
    });
}

}  // namespace takt::frontend
