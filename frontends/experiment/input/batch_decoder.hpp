#pragma once

#include "experiment/input/name_interner.hpp"
#include "experiment/input/row_batch.hpp"
#include "experiment/input/row_source.hpp"

namespace takt::frontend {

/// Decodes the rows of a file into batches. It never accesses the world, so it can run ahead on
/// another thread. While it does, other threads may call only `decoder` and `fail`.
class alignas(128) BatchDecoder {
public:
    BatchDecoder(const BatchDecoder&) = delete;
    BatchDecoder& operator=(const BatchDecoder&) = delete;
    virtual ~BatchDecoder() = default;

    /// Returns false after the last batch. An error is stored in the batch, and ends the file.
    bool fill(RowBatch& batch) noexcept;

    /// Returns a decoder that reads numbers with this file's decimal mark.
    [[nodiscard]] Decoder decoder(std::function<Entity(const std::string&)> find_entity) const;

    /// Both overloads throw `BadRow`.
    [[noreturn]] void fail(std::uint64_t line, const std::string& problem) const;
    [[noreturn]] void fail(std::uint64_t line, std::size_t column,
                           const std::string& problem) const;

protected:
    /// The type and offset of the field into which a column's cells are decoded.
    struct Part {
        Part(std::size_t its_column, ValueView whole, ValueView part)
            : column{its_column},
              type{part.type()},
              offset{static_cast<const std::byte*>(part.data()) -
                     static_cast<const std::byte*>(whole.data())} {}

        [[nodiscard]] void* within(void* whole) const {
            return static_cast<std::byte*>(whole) + offset;
        }

        std::size_t column;
        Type type;
        std::ptrdiff_t offset;
    };

    /// `file` and `wanted` must outlive this object.
    BatchDecoder(const platform::File& file, const std::vector<WantedColumn>& wanted,
                 std::optional<DecimalMark> mark);

    /// Whether a `BadRow` from `decode_row` is stored as a skipped row instead of ending the file.
    bool skips_bad_rows = false;

    /// Sets whether to accept null entities and non-finite numbers, as Takt's output has them.
    void takes_own_output(bool takes) {
        decoder_.takes_null_entity = decoder_.takes_non_finite = takes;
    }

    /// Moves to the next row. Returns false at the end of the file.
    virtual bool next_row() = 0;

    /// Fills in all of `row` except `line` and `end_of_deferred`.
    virtual void decode_row(DecodedRow& row, RowBatch& batch) = 0;

    /// Decodes a cell of the current row, or defers it if it may name entities.
    void decode(const UntypedView& cell, const Part& part, void* whole, RowBatch& batch) const {
        if (part.type.holds_entities() && !is_blank(cell)) {
            defer_cell(cell, part, whole, batch);
        } else {
            decode_now(part.column, cell, {part.type, part.within(whole)});
        }
    }

    void decode_now(std::size_t column, const UntypedView& cell, ValueRef into) const;

    /// Returns the `Part` for a column that holds the row's own entity.
    static Part entity_in(std::size_t column) {
        const Entity entity;
        return {column, ValueView::of(entity), ValueView::of(entity)};
    }

    /// Throws `BadRow` for a cell of the current row.
    [[noreturn]] void fail_at(std::size_t column, const std::string& problem) const;

    [[nodiscard]] RowSource& rows() const { return *rows_; }

private:
    static void defer_cell(const UntypedView& cell, const Part& part, void* whole, RowBatch& batch);
    void add_rows(RowBatch& batch);
    void decode_or_skip(DecodedRow& row, RowBatch& batch);
    void number_names(RowBatch& batch);

    const std::vector<WantedColumn>& wanted_;
    std::unique_ptr<RowSource> rows_;
    Decoder decoder_;
    NameInterner spellings_;
};

}  // namespace takt::frontend
