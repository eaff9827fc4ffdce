#include "transaction/row_history.hpp"

#include "base/types/canonical.hpp"

namespace takt::detail {
namespace {

const void* row_in(const Page& page, RowId row) {
    const std::uint32_t slot = row.index % page_slots;
    return page.has(slot) ? page.row(slot) : nullptr;
}

}  // namespace

bool same_part(const TypeInfo& row_type, std::uint32_t offset, const void* a, const void* b) {
    if (a == nullptr || b == nullptr) {
        return a == b;
    }
    return equal(part_type(row_type, offset), part_of(a, offset), part_of(b, offset));
}

bool RowHistory::Key::operator==(const Key& other) const {
    return slot == other.slot && row.index == other.row.index &&
           (key_type == nullptr || equal(*key_type, row.key, other.row.key));
}

std::size_t RowHistory::KeyHash::operator()(const Key& key) const {
    const std::uint64_t row =
        key.key_type == nullptr ? key.row.index : hash_value(*key.key_type, key.row.key);
    return static_cast<std::size_t>(row ^ (std::uint64_t{key.slot} * 0x9E3779B97F4A7C15U));
}

RowHistory::Key RowHistory::key_of(Slot slot, RowId row) const {
    return {slot, row,
            row.key == nullptr ? nullptr : info_of(transaction_.staged().store(slot).type).key};
}

const TypeInfo& RowHistory::type_at(Slot slot) const {
    return row_type(info_of(transaction_.staged().store(slot).type));
}

const Page* RowHistory::first_rewritten_page(Slot slot, RowId row) const {
    for (const StagedRewrite& rewrite : transaction_.rewrites()) {
        if (const Page* page = rewrite.before->page(row.index / page_slots);
            rewrite.slot == slot && page != nullptr) {
            return page;
        }
    }
    return nullptr;
}

RowHistory::Row* RowHistory::find(Slot slot, RowId row) {
    const UndoLog& log = transaction_.log();
    while (links_.size() != log.size()) {
        const std::size_t position = links_.size();
        const Key key = key_of(log[position].slot, log[position].row());
        const auto [entry, fresh] = index_.try_emplace(key, rows_.size());
        Row& history = fresh ? rows_.emplace_back() : rows_[entry->second];
        links_.push_back({entry->second, history.latest});
        history.first = history.latest == none ? position : history.first;
        history.latest = position;
    }
    const auto entry = index_.find(key_of(slot, row));
    return entry == index_.end() || rows_[entry->second].latest == none ? nullptr
                                                                        : &rows_[entry->second];
}

void RowHistory::clear() {
    if (!rows_.empty()) {
        index_.clear();
        rows_.clear();
        links_.clear();
    }
}

/// Undoes the change at `position` on a copy of its row.
void RowHistory::step_back(std::size_t position, Value& row) const {
    const UndoEntry& change = transaction_.log()[position];
    if (change.what == UndoEntry::What::inserted) {
        row = {};
    } else if (change.what == UndoEntry::What::erased) {
        row = Value{view_of(type_at(change.slot), change.old_value())};
    } else {
        change.restore(info_of(row), row.edit().data());
    }
}

/// Returns a copy of a row as it was before the log entries from `position` on.
Value RowHistory::rewound(const Row& history, std::size_t position) const {
    const UndoEntry& latest = transaction_.log()[history.latest];
    const void* staged = transaction_.staged().store(latest.slot).find(latest.row());
    Value row{view_of(type_at(latest.slot), staged)};
    for (std::size_t i = history.latest; i != none && i >= position; i = links_[i].previous) {
        step_back(i, row);
    }
    return row;
}

const void* RowHistory::in_snapshot(Slot slot, RowId row) {
    if (const Page* page = first_rewritten_page(slot, row)) {
        return row_in(*page, row);
    }
    Row* history = find(slot, row);
    if (history == nullptr) {
        return transaction_.staged().store(slot).find(row);
    }
    if (!history->snapshot) {
        history->snapshot = rewound(*history, 0);
    }
    return history->snapshot->data();
}

const void* RowHistory::before_set(Row* history, Slot slot, RowId row) {
    if (history == nullptr || history->latest < transaction_.set_start()) {
        return transaction_.staged().store(slot).find(row);
    }
    const SetRecord* set = transaction_.log()[history->latest].set;
    if (history->before_set_is_for != set) {
        history->before_set = rewound(*history, transaction_.set_start());
        history->before_set_is_for = set;
    }
    return history->before_set.data();
}

std::optional<Writer> RowHistory::conflict(Slot slot, RowId row, std::uint32_t offset) {
    if (transaction_.set_start() == 0 && transaction_.rewrites().empty()) {
        return std::nullopt;
    }
    Row* history = find(slot, row);
    const bool by_earlier_set = history != nullptr && history->first < transaction_.set_start();
    if (!by_earlier_set && first_rewritten_page(slot, row) == nullptr) {
        return std::nullopt;
    }
    const void* before = before_set(history, slot, row);
    if (same_part(type_at(slot), offset, before, in_snapshot(slot, row))) {
        return std::nullopt;
    }
    return by_earlier_set ? blame_sets(*history, offset, before)
                          : blame_rewrites(slot, row, offset, before);
}

Writer RowHistory::blame_sets(Row& history, std::uint32_t offset, const void* before) {
    const UndoLog& log = transaction_.log();
    const UndoEntry& any = log[history.latest];
    const TypeInfo& type = type_at(any.slot);
    std::size_t newest = history.latest;
    while (newest >= transaction_.set_start()) {
        newest = links_[newest].previous;
    }
    Value row{view_of(type, before)};
    Blame& blame = history.blame_by_offset[offset];
    const auto search = [&]() -> Writer {
        for (std::size_t i = newest; i != none;) {
            if (i == blame.position) {
                return blame.writer;
            }
            const SetRecord* set = log[i].set;
            for (; i != none && log[i].set == set; i = links_[i].previous) {
                step_back(i, row);
            }
            if (!same_part(type, offset, before, row.data())) {
                return {set->origin, set->actor};
            }
        }
        return blame_rewrites(any.slot, any.row(), offset, before);
    };
    blame = {newest, search()};
    return blame.writer;
}

Writer RowHistory::blame_rewrites(Slot slot, RowId row, std::uint32_t offset,
                                  const void* before) const {
    Writer writer;
    for (const StagedRewrite& rewrite : transaction_.rewrites()) {
        const Page* page =
            rewrite.slot == slot ? rewrite.before->page(row.index / page_slots) : nullptr;
        if (page != nullptr && !same_part(type_at(slot), offset, before, row_in(*page, row))) {
            writer.origin = rewrite.rewriter->id;
        }
    }
    return writer;
}

}  // namespace takt::detail
