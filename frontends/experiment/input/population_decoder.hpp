#pragma once

#include "experiment/flat_fields.hpp"
#include "experiment/input/batch_decoder.hpp"

namespace takt::frontend {

/// The columns that the rows of one type are read from.
struct PopulationColumns {
    PopulationColumns(Type stored, bool per_entity, bool of_panel);

    /// Returns the panel columns if the file has a panel's header, and otherwise the plain ones.
    static PopulationColumns of_file(const platform::File& file, const Type& stored,
                                     bool per_entity);

    /// Returns the id in the current row. Null unless the file is a panel of a component.
    [[nodiscard]] Entity id_in_row(const RowSource& rows) const;

    /// Returns the name in the current row, or "". Throws `Error` if the name is invalid.
    [[nodiscard]] std::string name_in_row(const RowSource& rows) const;

    Type type;
    bool is_component;
    bool is_panel;
    std::vector<FlatField> fields;
    /// The fields, then the entity's name and, in a panel, its id.
    std::vector<WantedColumn> wanted;
};

/// Decodes each row into a component, a table's row or an operation. Omitted fields have their
/// defaults. A row that names its entity has `given` set, and the name is its first deferred cell.
class PopulationDecoder final : public BatchDecoder {
public:
    PopulationDecoder(const platform::File& file, const PopulationColumns& columns,
                      std::optional<DecimalMark> mark);

private:
    bool next_row() override { return rows().next(); }
    void decode_row(DecodedRow& row, RowBatch& batch) override;
    void decode_from_panel(const UntypedView& cell, const Part& field, void* whole,
                           RowBatch& batch);

    const PopulationColumns& columns_;
    Value fresh_key_;  // Empty unless the type is a table.
    Value fresh_row_;
    std::vector<Part> fields_;  // Offsets are relative to the key or to the row.
    Part name_;
};

}  // namespace takt::frontend
