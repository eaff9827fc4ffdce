// Defines a file's types at run time.

#include "base/types/numbers.hpp"
#include "base/types/run_time.hpp"
#include "persistence/catalog.hpp"
#include "persistence/value_reader.hpp"
#include "state/own_stores.hpp"

namespace takt::detail {
namespace {

/// Calls `make`, and adds the file position to the error if `Type` rejects the definition.
template <class Make>
Type checked(const ValueReader& reader, Make make) {
    try {
        return make();
    } catch (const Error& error) {
        reader.fail(error.what());
    }
}

}  // namespace

const Binding& ValueReader::type(bool needed) {
    Binding& binding = stored_type();
    if (!binding.bound || (needed && !binding.known)) [[unlikely]] {
        const std::optional<Type> target =
            catalog_ == nullptr ? binding.stored : catalog_->bind(binding.stored, needed, place_);
        binding.target = target.value_or(binding.stored);
        binding.known = target.has_value();
        binding.bound = true;
    }
    return binding;
}

Binding& ValueReader::stored_type() {
    if (const std::size_t known = size_up_to(types_.size()); known != 0) {
        return types_[known - 1];
    }
    if (++defining_ > max_nesting) {
        fail("a type nests more than 100 deep");
    }
    Type defined = define();
    --defining_;
    if (info_of(defined).depth >= max_nesting) {
        fail("a type nests more than 100 deep");
    }
    return types_.emplace_back(Binding{std::move(defined)});
}

// Charges the memory budget, since names and sizes can double with each level of nested types.
Type ValueReader::part() {
    const Type& found = stored_type().stored;
    spend_bytes(64 * UInt128{found.name().size() + info_of(found).size});
    return found;
}

Type ValueReader::define() {
    const auto kind = static_cast<Kind>(number_up_to(static_cast<std::uint64_t>(Kind::any)));
    switch (kind) {
        case Kind::record:
            return define_record();
        case Kind::enumeration:
            return define_enumeration();
        case Kind::any:
            return type_of<Value>();
        case Kind::decimal:
            return Type::decimal(static_cast<int>(number_up_to(18)));
        case Kind::variant: {
            std::vector<Type> alternatives(count());
            for (Type& alternative : alternatives) {
                alternative = part();
            }
            return checked(*this, [&] { return Type::variant(alternatives); });
        }
        case Kind::map:
        case Kind::table: {
            const std::string name{kind == Kind::table ? text() : ""};
            const Type key = part();
            const Type element = part();
            return checked(*this, [&] {
                return kind == Kind::map ? Type::map(key, element)
                                         : Type::table(name, key, element);
            });
        }
        case Kind::array:
        case Kind::vector:
        case Kind::optional: {
            const std::size_t length = kind == Kind::array ? size_up_to(SIZE_MAX) : 0;
            const Type element = part();
            return checked(*this, [&] {
                return kind == Kind::array    ? Type::array(element, length)
                       : kind == Kind::vector ? Type::vector(element)
                                              : Type::optional(element);
            });
        }
        default:
            return type_from(built_in_info(kind));
    }
}

Type ValueReader::define_record() {
    const std::string name{text()};
    std::vector<Field> fields(count(2));
    for (Field& field : fields) {
        field.name = text();
        field.type = part();
    }
    return checked(*this, [&] { return Type::record(name, fields); });
}

Type ValueReader::define_enumeration() {
    const std::string name{text()};
    const Type integer = part();
    if (!is_integer(integer.kind()) && integer.kind() != Kind::boolean) {
        fail("enumeration " + name + " is not stored as an integer");
    }
    std::vector<Member> values(count(2));
    for (Member& each : values) {
        each.name = text();
        read(info_of<std::int64_t>(), &each.value);
    }
    return checked(*this, [&] { return enumeration_of(name, info_of(integer), values); });
}

}  // namespace takt::detail
