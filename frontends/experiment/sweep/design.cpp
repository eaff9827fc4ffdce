#include "experiment/sweep/design.hpp"

#include "experiment/input/row_source.hpp"
#include "experiment/input/unpacking.hpp"

#include <takt/decimal.hpp>
#include <takt/text.hpp>

#include <algorithm>

namespace takt::frontend {
namespace {

/// Decodes one cell into `value`, by way of a double if it has too many places.
void decode_point(const Decoder& decoder, const UntypedView& cell, const std::string& name,
                  ValueRef value, std::vector<std::string>& warnings) {
    try {
        return decoder.decode(cell, value);
    } catch (const Error&) {
        if (!is_integer(value.kind()) && value.kind() != Kind::decimal) {
            throw;
        }
    }
    double number = 0;
    decoder.decode(cell, {type_of<double>(), &number});
    const int places = value.kind() == Kind::decimal ? value.places() : 0;
    value.parse(to_string(Decimal<18>::from_double(number).round_to(places)));
    const std::string warning =
        "the design's values of " + in_quotes(name) + " are rounded to whole numbers";
    if (places == 0 && std::ranges::count(warnings, warning) == 0) {
        warnings.push_back(warning);
    }
}

void read_columns(const Model& model, const std::vector<VariedParameter>& columns, Design& design) {
    design.names = names_of(columns);
    design.points.resize(columns.front().values.size());
    const Decoder decoder = parameter_decoder();
    for (const auto& [name, texts] : columns) {
        const Type type = parameter_type(model, "--design", name);
        if (texts.size() != design.points.size()) {
            throw Error{"--design: its columns differ in length"};
        }
        for (std::size_t row = 0; row != texts.size(); ++row) {
            try {
                decode_point(decoder, {UntypedValue::Form::cell, texts[row]}, name,
                             design.points[row].emplace_back(type).edit(), design.warnings);
            } catch (const Error& error) {
                throw Error{"row " + std::to_string(row + 1) + " of the design: column " +
                            in_quotes(name) + ": " + error.what()};
            }
        }
    }
}

// A column with no name is the index that pandas and R write.
void check_header(const RowSource& rows, const std::vector<std::string>& parameters) {
    for (const std::string& name : rows.names()) {
        if (!name.empty() && std::ranges::count(parameters, folded(name), folded) == 0) {
            rows.lines().fail(rows.line(), "column " + in_quotes(name) +
                                               " is no parameter: " + nearest_of(name, parameters));
        }
    }
}

void read_file(const Model& model, const SweepOptions& options, Design& design) {
    const std::vector<Field> fields =
        model.defaults() ? model.defaults().type().fields() : std::vector<Field>{};
    std::vector<WantedColumn> wanted;
    wanted.reserve(fields.size());
    for (const auto& [name, type] : fields) {
        wanted.push_back({name, name, false, is_number(bare_kind(type))});
    }
    const platform::File file = open_unpacked(*options.design_file);
    const std::unique_ptr<RowSource> rows = read_rows(file, wanted);
    Decoder decoder = parameter_decoder();
    decoder.chosen_mark = options.decimal_mark;
    decoder.infer_mark = std::bind_front(&RowSource::infer_mark, rows.get());
    while (rows->next()) {
        check_header(*rows, names_of(fields));
        std::vector<std::string> names;
        std::vector<Value>& point = design.points.emplace_back();
        for (std::size_t i = 0; i != fields.size(); ++i) {
            if (const UntypedView* cell = rows->cell(i)) {
                try {
                    decode_point(decoder, *cell, names.emplace_back(fields[i].name),
                                 point.emplace_back(fields[i].type).edit(), design.warnings);
                } catch (const Error& error) {
                    rows->lines().fail(rows->line(),
                                       "column " + in_quotes(names.back()) + ": " + error.what());
                }
            }
        }
        if (design.points.size() != 1 && names != design.names) {
            rows->lines().fail(rows->line(), "this row has other parameters than the first");
        }
        design.names = std::move(names);
    }
}

}  // namespace

Design::Design(const Model& model, const SweepOptions& options) {
    if (options.design_file && !options.design.empty()) {
        throw Error{"a sweep takes a design or a design file, but not both"};
    }
    if (options.design_file) {
        read_file(model, options, *this);
    } else if (!options.design.empty()) {
        read_columns(model, options.design, *this);
    } else {
        points.emplace_back();
    }
    if (points.empty()) {
        throw Error{options.design_file.value_or("--design") + ": the design holds no rows"};
    }
}

}  // namespace takt::frontend
