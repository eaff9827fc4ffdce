#pragma once

#include "input/datum.hpp"
#include "input/number_text.hpp"
#include "input/unicode.hpp"

#include <takt/value.hpp>

#include <functional>

namespace takt::detail {

/// An entity's name. Those that look alike must be one, or a payment would silently go to a
/// stranger.
std::string name_in(std::string_view text);

/// A name as columns, keys and actions are matched: without case, spaces, hyphens or underscores.
std::string folded(std::string_view name);

/// Turns what a file holds into a value of a described type. Throws `Error` with the cause alone:
/// the caller knows the place.
struct Decoder {
    /// The one convention that numbers may follow, if the user has chosen.
    std::optional<DecimalMark> chosen_mark;

    /// Which convention an ambiguous number follows. It is told whether the number must be whole.
    std::function<std::optional<DecimalMark>(std::string_view text, bool whole)> infer_mark;

    /// The entity with a name. May throw.
    std::function<Entity(const std::string& name)> find_entity;

    /// Whether a JSON null is the null entity, as a program means it. In a file it is a gap.
    bool takes_null_entity = false;

    void decode(const DatumView& datum, ValueRef into) const;

private:
    void interpret(const DatumView& datum, ValueRef into) const;
    void decode_number(const DatumView& datum, ValueRef into) const;
    void decode_record(const Datum& datum, ValueRef into) const;
    void decode_list(const Datum& datum, ValueRef into) const;
    void decode_map(const Datum& datum, ValueRef into) const;
    void decode_composite(const Datum& datum, ValueRef into) const;
};

/// How text with commas between its parts is read: a point is a decimal point, and a comma in a
/// whole number groups digits.
std::optional<DecimalMark> mark_beside_commas(std::string_view text, bool whole);

/// Whether there is nothing there: an empty cell or a JSON null.
inline bool is_blank(const DatumView& datum) {
    return datum.form == Datum::Form::null ||
           (datum.form == Datum::Form::cell && trimmed(datum.text).empty());
}

}  // namespace takt::detail
