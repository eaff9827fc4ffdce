#include "transaction/quick_sums.hpp"

#include "transaction/exception_text.hpp"
#include "transaction/invariants.hpp"
#include "transaction/sum.hpp"

#include <algorithm>

namespace takt::detail {
namespace {

template <class Number>
[[gnu::always_inline]] inline bool add_to(std::byte* row, const UpdateRecord& update,
                                          const SetRecord& set, Slot slot, UndoLog& log) {
    const std::uint32_t offset = update.offset;
    const auto old = load<Number>(row + offset);
    Number number = old;
    if (add_amount(update, number) != Code::none) {
        return false;
    }
    log.note_number(set, slot, {update.entity().index}, offset, old);
    std::memcpy(row + offset, &number, sizeof number);
    return true;
}

// Out of line, so that the loop over sets keeps its registers.
[[gnu::noinline]] bool add_any(std::byte* row, const UpdateRecord& update, const SetRecord& set,
                               Slot slot, UndoLog& log) {
    return with_number(update.mode.number(), [&](auto zero) {
        return add_to<decltype(zero)>(row, update, set, slot, log);
    });
}

}  // namespace

void QuickSums::open(const TypeInfo& type) {
    if (const auto known = std::ranges::find(opened_, &type, &Open::type); known != opened_.end()) {
        column_ = *known;
        return;
    }
    const TypeRules& rules = plan_.of(type);
    column_ = {
        .type = &type, .rules = &rules, .row_size = type.size, .owned = rules.owner != nullptr};
    column_.slot = transaction_.staged().slot_of(type, tag_of(Role::component));
    if (column_.slot != no_slot) {
        const std::span<Column::Block> blocks =
            transaction_.edit().write(column_.slot).column.blocks();
        column_.blocks = blocks.data();
        column_.block_count = blocks.size();
    }
    if (rules.invariants.size() == 1 && rules.invariants[0]->columns.size() == 1) {
        column_.lone_invariant = rules.invariants[0];
    }
    opened_.push_back(column_);
}

// The rows of the sets ahead are known, so their cache misses can overlap with this set's work.
// Forced inline, because GCC drops a call to a function that only prefetches.
[[gnu::always_inline]] inline void QuickSums::prefetch(const SetRecord& set) const {
    for (const UpdateRecord* update = set.first; update != nullptr; update = update->next) {
        const std::uint32_t index = update->entity().index;
        if (update->type != column_.type || index / page_slots >= column_.block_count) {
            continue;
        }
        if (const Page* page = column_.blocks[index / page_slots].page.get()) {
            __builtin_prefetch(page);
            __builtin_prefetch(page->rows() + index % page_slots * column_.row_size);
        }
    }
}

/// Null unless the row exists, its author may change it, and no snapshot shares its page.
[[gnu::always_inline]] inline std::byte* QuickSums::writable_row(const UpdateRecord& update) const {
    const auto [index, generation] = update.entity();
    const void* current = generations_ == nullptr ? nullptr : generations_->find(index);
    if (generation != (current == nullptr ? 0 : load<std::uint32_t>(current)) ||
        index / page_slots >= column_.block_count ||
        (column_.owned && plan_.is_foreign(*column_.rules, update.author))) [[unlikely]] {
        return nullptr;
    }
    Column::Block& block = column_.blocks[index / page_slots];
    Page* page = block.page.get();
    if (page == nullptr || !page->has(index % page_slots) || !block.page.unique()) [[unlikely]] {
        return nullptr;
    }
    block.hash.forget();
    return page->rows() + page->position(index % page_slots) * column_.row_size;
}

[[gnu::always_inline]] inline bool QuickSums::invariants_hold(const Written& written) const {
    const auto entity = std::bit_cast<Entity>(written.entity_bits);
    if (const Rule* lone = written.lone_invariant) {
        return lone->holds(lone->callable.get(), entity, &written.row);
    }
    return std::ranges::all_of(written.rules->invariants, [&](const Rule* invariant) {
        return invariant_holds(*invariant, transaction_.staged(), entity);
    });
}

// A long set is checked piece by piece, and so each entity after its last write. A row that fails
// midway may yet be mended, which the Validator will see.
[[gnu::always_inline]] inline bool QuickSums::accept(const SetRecord& set) {
    std::array<Written, max_unchecked> written;
    Written* end = written.data();
    const auto all_hold = [&]() __attribute__((always_inline)) {
        for (const Written* each = written.data(); each != end; ++each) {
            if (!invariants_hold(*each)) [[unlikely]] {
                return false;
            }
        }
        return true;
    };
    for (const UpdateRecord* update = set.first; update != nullptr; update = update->next) {
        if (!is_sum(*update)) [[unlikely]] {
            return false;
        }
        if (end == written.data() + max_unchecked) [[unlikely]] {
            if (!all_hold()) {
                return false;
            }
            end = written.data();
        }
        if (update->type != column_.type) [[unlikely]] {
            open(*update->type);
        }
        std::byte* row = writable_row(*update);
        if (row == nullptr) [[unlikely]] {
            return false;
        }
        *end++ = {column_.rules, column_.lone_invariant, row, update->entity_bits};
        UndoLog& log = transaction_.log();
        if (!(update->mode.number() == Kind::i64
                  ? add_to<std::int64_t>(row, *update, set, column_.slot, log)
                  : add_any(row, *update, set, column_.slot, log))) [[unlikely]] {
            return false;
        }
    }
    return all_hold();
}

std::size_t QuickSums::accept_leading(std::span<SetRecord* const> sets) {
    constexpr std::size_t lookahead = 8;

    const Column& generations = transaction_.edit().store(generation_slot).column;
    generations_ = generations.size() == 0 ? nullptr : &generations;
    column_ = {};
    opened_.clear();
    std::size_t done = 0;
    try {
        for (; done != sets.size(); ++done) {
            if (done + lookahead < sets.size()) {
                prefetch(*sets[done + lookahead]);
            }
            const SetRecord& set = *sets[done];
            transaction_.begin_set(set);
            if (set.outcome != nullptr || !accept(set)) {
                break;
            }
        }
    } catch (...) {
        exception_text();  // The Validator will meet it again, and report it.
    }
    if (done != sets.size()) {
        transaction_.undo_set();
    }
    return done;
}

}  // namespace takt::detail
