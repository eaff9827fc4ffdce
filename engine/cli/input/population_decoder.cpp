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
      fresh_row_{fresh_key_ ? columns.type.element() : columns.type} {
    for (const FlatField& field : columns.fields) {
        const ValueView whole = field.in_key ? fresh_key_ : fresh_row_;
        const ValueView part = field.within(whole);
        parts_.push_back({&info_of(part),
                          static_cast<const std::byte*>(part.data()) -
                              static_cast<const std::byte*>(whole.data()),
                          field.in_key});
    }
}

void PopulationDecoder::decode_row(DecodedRow& row, RowBatch& batch) {
    bool* given = nullptr;
    if (const std::string name = columns_.name_in_row(rows()); !name.empty()) {
        decode(parts_.size(), {Datum::Form::string, name}, {info_of<Entity>(), &row.entity}, batch);
        row.given = given = static_cast<bool*>(batch.values.allocate(parts_.size() + 1, 1));
    }
    void* key = fresh_key_ ? batch.values.copy(info_of(fresh_key_), fresh_key_.data()) : nullptr;
    void* value = batch.values.copy(info_of(fresh_row_), fresh_row_.data());
    row.key = key;
    row.value = {info_of(fresh_row_), value};
    for (std::size_t i = 0; i != parts_.size(); ++i) {
        const Part& part = parts_[i];
        const DatumView* cell = rows().cell(i);
        const bool has_cell =
            cell != nullptr && !(part.type->kind == Kind::entity && is_blank(*cell));
        if (given != nullptr) {
            given[i] = has_cell;
        }
        if (has_cell) {
            std::byte* place = static_cast<std::byte*>(part.in_key ? key : value) + part.offset;
            decode(i, *cell, {*part.type, place}, batch);
        }
    }
}

}  // namespace takt::detail
