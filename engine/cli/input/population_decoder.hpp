#pragma once

#include "cli/flat_fields.hpp"
#include "cli/input/batch_decoder.hpp"

namespace takt::detail {

/// The columns that the rows of one type are read from.
struct PopulationColumns {
    PopulationColumns(Type stored, bool per_entity, bool of_panel);

    /// Those of a panel if the file has a panel's header, and else the plain ones.
    static PopulationColumns of_file(const Descriptor& file, const Type& stored, bool per_entity);

    /// The id in the row that `rows` has in hand. Null unless it is a row of a component's panel.
    [[nodiscard]] Entity id_in_row(const RowSource& rows) const;

    /// The name in the row that `rows` has in hand, or else nothing. Throws `Error` if it is bad.
    [[nodiscard]] std::string name_in_row(const RowSource& rows) const;

    Type type;
    bool is_component;
    bool is_panel;
    std::vector<FlatField> fields;
    std::vector<WantedColumn>
        wanted;  ///< The fields, and then the entity's name and, in a panel, its id.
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
    void decode_from_panel(const DatumView& cell, const Part& field, void* whole, RowBatch& batch);

    const PopulationColumns& columns_;
    Value fresh_key_;  // Empty unless the type is a table.
    Value fresh_row_;
    std::vector<Part> fields_;  // Each within the key or the row.
    Part name_;
};

}  // namespace takt::detail
