#pragma once

#include "transaction/transaction.hpp"

#include <boost/container/static_vector.hpp>

#include <algorithm>

namespace takt::detail {

/// Prefetches the rows that a set will probably write, while earlier sets are validated. It guesses
/// that the set writes the entities it names, in the large columns that recent sets wrote.
class Prefetcher {
public:
    explicit Prefetcher(const Transaction& transaction) : transaction_{transaction} {}

    /// Chooses the columns to prefetch from the latest entries of the undo log.
    void learn() {
        constexpr std::size_t cached_bytes = std::size_t{128} * 1024;
        const UndoLog& log = transaction_.log();
        if (log.size() != 0) {
            slots_.clear();
        }
        for (const UndoEntry& change :
             std::span{log.end() - std::min<std::size_t>(log.size(), 8), log.end()}) {
            const Column& column = transaction_.staged().store(change.slot).column;
            if (change.what == UndoEntry::What::wrote && change.slot != generation_slot &&
                column.size() * column.type().size > cached_bytes &&
                slots_.size() != slots_.capacity() &&
                std::ranges::count(slots_, change.slot) == 0) {
                slots_.push_back(change.slot);
            }
        }
    }

    void forget() { slots_.clear(); }

    // Forced inline, because GCC drops a call to a function that only prefetches.
    [[gnu::always_inline]] void fetch(const SetRecord& set) const {
        for (const Slot slot : slots_) {
            const Column& column = transaction_.staged().store(slot).column;
            for (const UpdateRecord* update = set.first; update != nullptr; update = update->next) {
                if (update->verb != Verb::apply) {
                    column.prefetch(update->entity().index);
                    continue;
                }
                column.prefetch(set.actor.index);
                for (const std::size_t offset : update->type->entity_offsets) {
                    column.prefetch(
                        load<Entity>(static_cast<const std::byte*>(update->value) + offset).index);
                }
            }
        }
    }

private:
    const Transaction& transaction_;
    boost::container::static_vector<Slot, 3> slots_;
};

}  // namespace takt::detail
