#include "experiment/input/population_decoder.hpp"

#include "experiment/output/csv_cell.hpp"
#include "experiment/output/flat_rows.hpp"
#include "input/json_action.hpp"

#include <takt/error.hpp>

namespace takt::frontend {

PopulationColumns::PopulationColumns(Type stored, bool per_entity, bool of_panel)
    : type{std::move(stored)},
      is_component{per_entity},
      is_panel{of_panel},
      fields{of_panel ? FlatRows{type}.fields() : flat_fields(type)} {
    for (const FlatField& field : fields) {
        wanted.push_back({field.name, field.name, false, is_number(bare_kind(field.type)), true});
    }
    wanted.push_back({"name", "name", false, false, is_component});
    if (is_panel && is_component) {
        wanted.push_back({"id", "id"});
    }
}

PopulationColumns PopulationColumns::of_file(const platform::File& file, const Type& stored,
                                             bool per_entity) {
    PopulationColumns panel{stored, per_entity, true};
    std::vector<std::string> header = FlatRows{stored}.columns();
    header.insert(header.begin(), "tick");
    try {
        if (read_rows(file, panel.wanted)->names() == header) {
            return panel;
        }
    } catch (const Error&) {
        return {stored, per_entity, false};  // The error is reported when the rows are read.
    }
    return {stored, per_entity, false};
}

Entity PopulationColumns::id_in_row(const RowSource& rows) const {
    return is_panel && is_component ? parse_id(rows.cell(fields.size() + 1)->text) : Entity{};
}

std::string PopulationColumns::name_in_row(const RowSource& rows) const {
    const UntypedView* cell = rows.cell(fields.size());
    if (!is_component || cell == nullptr || is_blank(*cell)) {
        return {};
    }
    try {
        return id_in_row(rows) ? unescaped_text(cell->text)
               : is_panel      ? name_in(unescaped_text(cell->text))
                               : name_in(cell->text);
    } catch (const Error& error) {
        rows.lines().fail(rows.line(), std::string{"column \"name\": "} + error.what());
    }
}

PopulationDecoder::PopulationDecoder(const platform::File& file, const PopulationColumns& columns,
                                     std::optional<DecimalMark> mark)
    : BatchDecoder{file, columns.wanted, mark},
      columns_{columns},
      fresh_key_{columns.type.kind() == Kind::table ? Value{columns.type.key()} : Value{}},
      fresh_row_{fresh_key_ ? columns.type.element() : columns.type},
      name_{entity_in(columns.fields.size())} {
    takes_own_output(columns.is_panel);
    for (const FlatField& field : columns.fields) {
        const ValueView whole = field.in_key ? fresh_key_ : fresh_row_;
        fields_.emplace_back(fields_.size(), whole, field.within(whole));
    }
}

void PopulationDecoder::decode_row(DecodedRow& row, RowBatch& batch) {
    bool* given = nullptr;
    const Entity id = columns_.id_in_row(rows());
    if (const std::string name = id ? to_string(id) : columns_.name_in_row(rows()); !name.empty()) {
        decode({UntypedValue::Form::string, name}, name_, &row.entity, batch);
        row.given = given = static_cast<bool*>(batch.bytes->allocate(fields_.size() + 1, 1));
    }
    void* key = fresh_key_ ? batch.add_value(1, fresh_key_).data() : nullptr;
    const ValueRef added = batch.add_value(0, fresh_row_);
    void* value = added.data();
    row.key = key;
    row.value = added;
    for (const Part& field : fields_) {
        const UntypedView* cell = rows().cell(field.column);
        const bool has_cell =
            cell != nullptr && !(field.type.kind() == Kind::entity && is_blank(*cell));
        if (given != nullptr) {
            given[field.column] = has_cell;
        }
        if (has_cell) {
            void* const whole = columns_.fields[field.column].in_key ? key : value;
            columns_.is_panel ? decode_from_panel(*cell, field, whole, batch)
                              : decode(*cell, field, whole, batch);
        }
    }
}

void PopulationDecoder::decode_from_panel(const UntypedView& cell, const Part& field, void* whole,
                                          RowBatch& batch) {
    const std::string text = unescaped_text(cell.text);
    const bool is_text = bare_kind(field.type) == Kind::string && !cell.text.empty();
    decode({is_text ? UntypedValue::Form::string : cell.form, text}, field, whole, batch);
}

}  // namespace takt::frontend
