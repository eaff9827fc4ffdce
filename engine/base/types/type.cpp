#include <takt/type.hpp>

#include <takt/error.hpp>

namespace takt {

// A C++ type's description is never freed, so its handle has no reference count to contend on.
Type::Type(const detail::TypeInfo& info)
    : info_{info.run_time
                ? info.self.lock()
                : std::shared_ptr<const detail::TypeInfo>{std::shared_ptr<void>{}, &info}} {}

void Type::throw_empty() {
    throw Error{"this takt::Type is empty: get one from type_of or Type::record"};
}

std::vector<Field> Type::fields() const {
    std::vector<Field> fields;
    for (const detail::Member& member : info().members) {
        fields.push_back({member.name, member.type == nullptr ? *this : Type{*member.type}});
    }
    return fields;
}

Type Type::element() const {
    return info().element == nullptr || kind() == Kind::enumeration ? Type{}
                                                                    : Type{*info().element};
}

Type Type::key() const {
    return info().key == nullptr ? Type{} : Type{*info().key};
}

std::size_t Type::offset_of(std::string_view field) const {
    return detail::member_named(info(), field).offset;
}

}  // namespace takt
