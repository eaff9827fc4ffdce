#include "rules/rule_book.hpp"

#include <algorithm>

namespace takt {

Migration::Migration(detail::RuleBook& book, Type type) : book_{&book} {
    std::vector<detail::TypeHistory>& types = book.edit_settings().persistence.types;
    position_ = static_cast<std::size_t>(
        std::ranges::find(types, type, &detail::TypeHistory::type) - types.begin());
    if (position_ == types.size()) {
        static_cast<void>(detail::info_of(type));  // Throws if `type` is empty.
        types.push_back({std::move(type)});
    }
}

Migration Migration::formerly(std::string name) {
    book_->edit_settings().persistence.types[position_].former_names.push_back(std::move(name));
    return *this;
}

Migration Migration::renamed(std::string from, std::string to) {
    detail::TypeHistory& history = book_->edit_settings().persistence.types[position_];
    detail::member_named(detail::info_of(history.type), to);
    history.renamed[std::move(from)] = std::move(to);
    return *this;
}

Migration Migration::dropped(std::string field) {
    return converted(std::move(field), {});
}

Migration Migration::converted(std::string field,
                               std::function<void(ValueView, ValueRef)> convert) {
    detail::TypeHistory& history = book_->edit_settings().persistence.types[position_];
    if (history.type.kind() != Kind::record && !(history.type.kind() == Kind::table && convert)) {
        throw Error{history.type.name() + " has no fields to drop or convert: migrate the field " +
                    "that holds it"};
    }
    history.converted[std::move(field)] = std::move(convert);
    return *this;
}

}  // namespace takt
