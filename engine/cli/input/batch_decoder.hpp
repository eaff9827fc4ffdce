#pragma once

#include "cli/input/row_batch.hpp"
#include "cli/input/row_source.hpp"
#include "cli/input/spellings.hpp"

namespace takt::detail {

/// Decodes the rows of a file into batches. It never sees the world, so it can run ahead on another
/// thread. While it does, others may call only `decoder` and `fail`.
class alignas(128) BatchDecoder {
public:
    BatchDecoder(const BatchDecoder&) = delete;
    BatchDecoder& operator=(const BatchDecoder&) = delete;
    virtual ~BatchDecoder() = default;

    /// False if no batch follows. An error goes into the batch, and ends the file.
    bool fill(RowBatch& batch) noexcept;

    /// A decoder that reads numbers as this file writes them.
    [[nodiscard]] Decoder decoder(std::function<Entity(const std::string&)> find_entity) const;

    /// Each throws `BadRow`.
    [[noreturn]] void fail(std::uint64_t line, const std::string& problem) const;
    [[noreturn]] void fail(std::uint64_t line, std::size_t column,
                           const std::string& problem) const;

protected:
    /// Where a column's cells go within a value.
    struct Part {
        Part(std::size_t its_column, ValueView whole, ValueView part)
            : column{its_column},
              type{&info_of(part)},
              offset{static_cast<const std::byte*>(part.data()) -
                     static_cast<const std::byte*>(whole.data())} {}

        [[nodiscard]] void* within(void* whole) const {
            return static_cast<std::byte*>(whole) + offset;
        }

        std::size_t column;
        const TypeInfo* type;
        std::ptrdiff_t offset;
    };

    /// `file` and `wanted` must outlive this.
    BatchDecoder(const Descriptor& file, const std::vector<WantedColumn>& wanted,
                 std::optional<DecimalMark> mark);

    /// Whether a `BadRow` of `decode_row` goes into the batch as a row, and the file goes on.
    bool skips_bad_rows = false;

    /// Has it read null entities and numbers that are not finite, as Takt writes them.
    void takes_own_output(bool takes) {
        decoder_.takes_null_entity = decoder_.takes_non_finite = takes;
    }

    /// Moves to the next row. False at the end of the file.
    virtual bool next_row() = 0;

    /// Fills in all but the line and the end of the waiting cells.
    virtual void decode_row(DecodedRow& row, RowBatch& batch) = 0;

    /// Decodes a cell of the row in hand or, if it may name entities, leaves it to wait.
    void decode(const DatumView& cell, const Part& part, void* whole, RowBatch& batch) const {
        if (part.type->has_entity && !is_blank(cell)) {
            put_off(cell, part, whole, batch);
        } else {
            decode_now(part.column, cell, {*part.type, part.within(whole)});
        }
    }

    void decode_now(std::size_t column, const DatumView& cell, ValueRef into) const;

    /// For a column that holds the row's own entity.
    static Part entity_in(std::size_t column) {
        const Entity entity;
        return {column, ValueView::of(entity), ValueView::of(entity)};
    }

    /// Throws `BadRow` for a cell of the row in hand.
    [[noreturn]] void fail_at(std::size_t column, const std::string& problem) const;

    [[nodiscard]] RowSource& rows() const { return *rows_; }

private:
    static void put_off(const DatumView& cell, const Part& part, void* whole, RowBatch& batch);
    void add_rows(RowBatch& batch);
    void decode_or_skip(DecodedRow& row, RowBatch& batch);
    void number_names(RowBatch& batch);

    const std::vector<WantedColumn>& wanted_;
    std::unique_ptr<RowSource> rows_;
    Decoder decoder_;
    Spellings spellings_;
};

}  // namespace takt::detail
