#pragma once

#include "cli/flat_fields.hpp"
#include "cli/input/batch_decoder.hpp"

namespace takt::detail {

/// The columns that the rows of one type are read from.
struct PopulationColumns {
    PopulationColumns(Type stored, bool per_entity);

    /// The name in the row that `rows` has in hand, or else nothing. Throws `Error` if it is bad.
    [[nodiscard]] std::string name_in_row(const RowSource& rows) const;

    Type type;
    bool is_component;
    std::vector<FlatField> fields;
    std::vector<WantedColumn> wanted;  ///< The fields, and then the entity's name.
};

/// Makes each row of a file a component, a table's row or an operation. A field that a row does not
/// give has its default. A row that names its entity has `given`, and that name waits first.
class PopulationDecoder final : public BatchDecoder {
public:
    PopulationDecoder(const Descriptor& file, const PopulationColumns& columns,
                      std::optional<DecimalMark> mark);

private:
    bool next_row() override { return rows().next(); }
    void decode_row(DecodedRow& row, RowBatch& batch) override;

    const PopulationColumns& columns_;
    Value fresh_key_;  // Empty unless the type is a table.
    Value fresh_row_;
    std::vector<Part> fields_;  // Each within the key or the row.
    Part name_;
};

}  // namespace takt::detail
