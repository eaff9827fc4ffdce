#include "cli/input/population_decoder.hpp"

#include "text/words.hpp"
#include "types/numbers.hpp"

#include <takt/error.hpp>

namespace takt::detail {

PopulationColumns::PopulationColumns(Type stored, bool per_entity)
    : type{std::move(stored)}, is_component{per_entity}, fields{flat_fields(type)} {
    for (const FlatField& field : fields) {
        const Type& bare = field.type.kind() == Kind::optional ? field.type.element() : field.type;
        wanted.push_back({field.name, field.name, false, is_number(bare.kind()), true});
    }
    wanted.push_back({"name", "name", false, false, is_component});
}

std::string PopulationColumns::name_in_row(const RowSource& rows) const {
    const DatumView* cell = rows.cell(fields.size());
    if (!is_component || cell == nullptr || is_blank(*cell)) {
        return {};
    }
    try {
        return name_in(cell->text);
    } catch (const Error& error) {
        rows.lines().fail(rows.line(), std::string{"column \"name\": "} + error.what());
    }
}

PopulationDecoder::PopulationDecoder(const Descriptor& file, const PopulationColumns& columns,
                                     std::optional<DecimalMark> mark)
    : BatchDecoder{file, columns.wanted, mark},
      columns_{columns},
      fresh_key_{columns.type.kind() == Kind::table ? Value{columns.type.key()} : Value{}},
      fresh_row_{fresh_key_ ? columns.type.element() : columns.type},
      name_{entity_in(columns.fields.size())} {
    for (const FlatField& field : columns.fields) {
        const ValueView whole = field.in_key ? fresh_key_ : fresh_row_;
        fields_.emplace_back(fields_.size(), whole, field.within(whole));
    }
}

void PopulationDecoder::decode_row(DecodedRow& row, RowBatch& batch) {
    bool* given = nullptr;
    if (const std::string name = columns_.name_in_row(rows()); !name.empty()) {
        decode({Datum::Form::string, name}, name_, &row.entity, batch);
        row.given = given = static_cast<bool*>(batch.values.allocate(fields_.size() + 1, 1));
    }
    void* key = fresh_key_ ? batch.values.copy(info_of(fresh_key_), fresh_key_.data()) : nullptr;
    void* value = batch.values.copy(info_of(fresh_row_), fresh_row_.data());
    row.key = key;
    row.value = {info_of(fresh_row_), value};
    for (const Part& field : fields_) {
        const DatumView* cell = rows().cell(field.column);
        const bool has_cell =
            cell != nullptr && !(field.type->kind == Kind::entity && is_blank(*cell));
        if (given != nullptr) {
            given[field.column] = has_cell;
        }
        if (has_cell) {
            decode(*cell, field, columns_.fields[field.column].in_key ? key : value, batch);
        }
    }
}

}  // namespace takt::detail
