#include "experiment/input/batch_decoder.hpp"

#include <takt/error.hpp>
#include <takt/text.hpp>

namespace takt::frontend {
namespace {

/// A reused batch is still in the other thread's CPU cache. Its memory is prefetched this far ahead
/// of the writes, which would otherwise stall one after another.
constexpr std::size_t bytes_claimed_ahead = 512;

}  // namespace

BatchDecoder::BatchDecoder(const platform::File& file, const std::vector<WantedColumn>& wanted,
                           std::optional<DecimalMark> mark)
    : wanted_{wanted},
      rows_{read_rows(file, wanted)},
      decoder_{mark,
               [&source = *rows_](std::string_view text, bool whole) {
                   return source.infer_mark(text, whole);
               },
               {}} {}

Decoder BatchDecoder::decoder(std::function<Entity(const std::string&)> find_entity) const {
    Decoder copy = decoder_;
    copy.find_entity = std::move(find_entity);
    return copy;
}

bool BatchDecoder::fill(RowBatch& batch) noexcept {
    batch.clear();
    try {
        batch.rows.reserve(RowBatch::max_rows);
        add_rows(batch);
        number_names(batch);
    } catch (...) {  // Memory has run out.
        batch.clear();
        batch.end = RowBatch::End::bad_row;
        batch.error = std::current_exception();
    }
    batch.last_line = rows_->line();
    batch.progress = rows_->lines().progress();
    return batch.end == RowBatch::End::more;
}

void BatchDecoder::add_rows(RowBatch& batch) {
    const LineReader& lines = rows_->lines();
    const std::uint64_t limit = lines.bytes_read() + RowBatch::max_bytes;
    DecodedRow* unfinished = nullptr;
    try {
        batch.end = RowBatch::End::more;
        while (batch.rows.size() != RowBatch::max_rows && lines.bytes_read() <= limit) {
            if (!next_row()) {
                batch.end = RowBatch::End::file;
                return;
            }
            unfinished = &batch.rows.emplace_back();
            unfinished->line = rows_->line();
            skips_bad_rows ? decode_or_skip(*unfinished, batch) : decode_row(*unfinished, batch);
            prefetch_to_write(unfinished, bytes_claimed_ahead);
            prefetch_to_write(unfinished->value.data(), bytes_claimed_ahead);
            std::exchange(unfinished, nullptr)->end_of_deferred = batch.deferred.size();
        }
    } catch (const Error&) {
        batch.error = std::current_exception();
        batch.end = unfinished == nullptr ? RowBatch::End::bad_row : RowBatch::End::bad_value;
        if (unfinished != nullptr) {
            unfinished->end_of_deferred = batch.deferred.size();
        }
    }
}

// Names are validated now, so that a row is never skipped after one of its names has been spawned.
void BatchDecoder::decode_or_skip(DecodedRow& row, RowBatch& batch) {
    const std::size_t deferred = batch.deferred.size();
    try {
        decode_row(row, batch);
        for (std::size_t i = deferred; i != batch.deferred.size(); ++i) {
            try {
                name_in(batch.names[i]);
            } catch (const Error& error) {
                fail_at(batch.deferred[i].column, error.what());
            }
        }
    } catch (const BadRow&) {
        batch.skipped[batch.rows.size() - 1] = std::current_exception();
        batch.deferred.resize(deferred);
        batch.names.resize(deferred);
    }
}

void BatchDecoder::defer_cell(const UntypedView& cell, const Part& part, void* whole,
                              RowBatch& batch) {
    const Type& type = part.type;
    void* place = part.within(whole);
    const bool is_optional = type.kind() == Kind::optional;
    RowBatch::DeferredCell& deferred = batch.deferred.emplace_back();
    prefetch_to_write(&deferred, bytes_claimed_ahead);
    deferred.column = static_cast<std::uint32_t>(part.column);
    if (bare_kind(type) != Kind::entity || cell.form > UntypedValue::Form::number) [[unlikely]] {
        deferred.number = static_cast<std::uint32_t>(batch.composites.size());
        batch.composites.push_back(
            {cell.whole != nullptr ? *cell.whole : UntypedValue{cell.form, std::string{cell.text}},
             {type, place}});
        batch.names.emplace_back();
        return;
    }
    if (is_optional) {
        const ValueRef optional{type, place};
        optional.resize(1);
        place = optional.at(0).data();
    }
    deferred.entity = static_cast<Entity*>(place);
    const std::string_view name = batch.add_text(cell.text);
    prefetch_to_write(name.data(), bytes_claimed_ahead);
    prefetch_to_write(&batch.names.emplace_back(name.data(), name.size()), bytes_claimed_ahead);
}

void BatchDecoder::decode_now(std::size_t column, const UntypedView& cell, ValueRef into) const {
    try {
        decoder_.decode(cell, into);
    } catch (const Error& error) {
        fail_at(column, error.what());
    }
}

void BatchDecoder::number_names(RowBatch& batch) {
    constexpr std::size_t spare = std::size_t{1} << 16U;  // For names not spawned yet.
    batch.renumbered = spellings_.size() > 2 * batch.entities + spare;
    if (batch.renumbered) {
        spellings_.clear();  // Most of the interned names belong to destroyed entities.
    }
    const std::span<const std::uint32_t> numbers = spellings_.numbers_of(batch.names);
    for (std::size_t i = 0; i != numbers.size(); ++i) {
        if (batch.deferred[i].entity != nullptr) {
            batch.deferred[i].number = numbers[i];
        }
    }
}

void BatchDecoder::fail(std::uint64_t line, const std::string& problem) const {
    rows_->lines().fail_row(line, problem);
}

void BatchDecoder::fail(std::uint64_t line, std::size_t column, const std::string& problem) const {
    fail(line, "column " + in_quotes(wanted_[column].column) + ": " + problem);
}

void BatchDecoder::fail_at(std::size_t column, const std::string& problem) const {
    fail(rows_->line(), column, problem);
}

}  // namespace takt::frontend
