// What has just happened, as arrays of C structs.

#include "c/handles.hpp"
#include "input/explaining.hpp"

#include <deque>

namespace takt::c {
namespace {

/// Structs, and the texts that they point to.
template <class Item>
struct Listing {
    const char* text(std::string_view given) {
        return texts.emplace_back(valid_utf8(given)).c_str();
    }

    std::vector<Item> items;
    std::deque<std::string> texts;
};

template <class Entry>
takt_status give_outcomes(takt_handle handle, const char* function,
                          std::vector<Entry> News::*entries, const takt_outcome** list,
                          std::size_t* count) {
    return with(handle, [&](Object& object) {
        object.world();
        auto& all = object.keep(function, Listing<takt_outcome>{});
        for (const Entry& entry : object.news.*entries) {
            takt_outcome& item = all.items.emplace_back(
                takt_outcome{bits_for(entry.actor), 0, all.text(to_string(entry.code)),
                             all.text(entry.reason), all.text(entry.rule),
                             all.text(frontend::source_text(entry.where.file, entry.where.line)),
                             "null", all.text(entry.detail)});
            if constexpr (std::is_same_v<Entry, Receipt>) {
                item.accepted = entry.accepted ? 1 : 0;
                item.result = entry.result ? all.text(to_json(entry.result)) : "null";
            }
        }
        give(list, all.items.data());
        give(count, all.items.size());
    });
}

}  // namespace
}  // namespace takt::c

using namespace takt;
using namespace takt::c;

takt_status takt_receipts(takt_handle handle, const takt_outcome** list, size_t* count) {
    return give_outcomes(handle, "receipts", &News::receipts, list, count);
}

takt_status takt_rejections(takt_handle handle, const takt_outcome** list, size_t* count) {
    return give_outcomes(handle, "rejections", &News::rejections, list, count);
}

takt_status takt_failures(takt_handle handle, const takt_outcome** list, size_t* count) {
    return give_outcomes(handle, "failures", &News::failures, list, count);
}

takt_status takt_events(takt_handle handle, const takt_event** list, size_t* count) {
    return with(handle, [&](Object& object) {
        object.world();
        auto& all = object.keep("events", Listing<takt_event>{});
        for (const auto& [id, tick, state, is_new, event] : object.news.events) {
            all.items.push_back({bits_for(event.actor), tick, id, static_cast<std::uint32_t>(state),
                                 is_new ? 1U : 0U, all.text(event.value.type().name()),
                                 all.text(to_json(event.value))});
        }
        give(list, all.items.data());
        give(count, all.items.size());
    });
}
