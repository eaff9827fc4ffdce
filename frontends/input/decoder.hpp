#pragma once

#include "input/json_parser.hpp"
#include "input/number_text.hpp"
#include "input/unicode.hpp"

#include <takt/value.hpp>

#include <functional>

namespace takt::frontend {

/// Normalises the Unicode form and spacing of an entity's name. Names that look identical must find
/// the same entity, or a payment would silently go to the wrong one.
std::string name_in(std::string_view text);

/// Returns `name` without case, spaces, hyphens or underscores, to match columns, keys and actions.
std::string folded(std::string_view name);

/// Converts an untyped value to a value of a described type. Throws `Error` with only the cause;
/// the caller adds the location.
struct Decoder {
    /// The decimal mark that all numbers must use, if the user has chosen one.
    std::optional<DecimalMark> chosen_mark;

    /// Picks the decimal mark for an ambiguous number. `whole` is true if it must be an integer.
    std::function<std::optional<DecimalMark>(std::string_view text, bool whole)> infer_mark;

    /// Looks up an entity by name. May throw.
    std::function<Entity(const std::string& name)> find_entity;

    /// Whether JSON null means the null entity, as programs intend. In a file it means "missing".
    bool takes_null_entity = false;

    /// Whether floats may be NaN or infinite, as in Takt's output. Elsewhere NaN means "missing".
    bool takes_non_finite = false;

    void decode(const UntypedView& untyped, ValueRef into) const;

private:
    void interpret(const UntypedView& untyped, ValueRef into) const;
    void decode_number(const UntypedView& untyped, ValueRef into) const;
    void decode_record(const UntypedValue& untyped, ValueRef into) const;
    void decode_list(const UntypedValue& untyped, ValueRef into) const;
    void decode_map(const UntypedValue& untyped, ValueRef into) const;
    void decode_composite(const UntypedValue& untyped, ValueRef into) const;
};

/// Returns the decoder for parameters, which use a decimal point and cannot name an entity.
Decoder parameter_decoder();

/// Infers the decimal mark of a number in comma-separated text: a point is a decimal point, and a
/// comma in an integer is a thousands separator.
std::optional<DecimalMark> mark_beside_commas(std::string_view text, bool whole);

/// Whether the value is an empty cell or a JSON null.
inline bool is_blank(const UntypedView& untyped) {
    return untyped.form == UntypedValue::Form::null ||
           (untyped.form == UntypedValue::Form::cell && trimmed(untyped.text).empty());
}

/// Returns the kind of a type or, for an optional, of the value inside it.
inline Kind bare_kind(const Type& type) {
    return type.kind() == Kind::optional ? type.element().kind() : type.kind();
}

}  // namespace takt::frontend
