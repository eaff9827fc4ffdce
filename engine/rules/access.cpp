#include "rules/access.hpp"

#include "rules/rule_book.hpp"

#include <algorithm>

namespace takt::detail {

std::vector<TypeAccess> accesses_of(const Rule& rule) {
    std::vector<TypeAccess> accesses;
    const auto add = [&](const Type& type, bool writes) {
        const auto known = std::ranges::find(accesses, info_of(type), type_in);
        if (known == accesses.end()) {
            accesses.push_back({&info_of(type), writes});
        } else {
            known->writes = known->writes || writes;
        }
    };
    const auto add_columns = [&](const Rule& callable) {
        for (const ColumnUse& column : callable.columns) {
            add(column.type, column.rewrites);
        }
    };
    add_columns(rule);
    for_each_part(rule, add_columns);
    for (const std::vector<Type>* types : {&rule.reads, &rule.writes, &rule.slices}) {
        for (const Type& type : *types) {
            add(type, types != &rule.reads);
        }
    }
    return accesses;
}

Access::Access(const Rule& rule)
    : label_{label_of(rule)},
      is_in_lua_{is_in_lua(rule)},
      has_query_{rule.shape == SystemKind::query},
      allowed_{accesses_of(rule)} {
    for (const TypeAccess& access : allowed_) {
        ignored.set(access.type->id, true);
        writable_.set(access.type->id, access.writes);
    }
}

void Access::on_read(const TypeInfo& type, StoreTag tag) const {
    if (tag <= tag_of(Role::table)) {
        require(type, false, "read ");
    }
}

void Access::require(const TypeInfo& type, bool writes, const char* update) const {
    for (const TypeAccess& access : allowed_) {
        if (*access.type == type && (access.writes || !writes)) {
            return;
        }
    }
    if (is_in_lua_) {
        const std::string option =
            std::string{writes ? "writes" : "reads"} + " = { \"" + type.name + "\" }";
        throw Error{label_ + ' ' + update + type.name + ", which it does not declare: add " +
                    (has_query_ ? "also = { " + option + " }" : option) + " to its options"};
    }
    const std::string name = type.kind == Kind::entity ? "takt::Entity" : type.name;
    throw Error{label_ + ' ' + update + name + ", which it does not declare: add ." +
                (writes ? "writes<" : "reads<") + name + ">()"};
}

void Access::check_slowly(const UpdateRecord& update) const {
    switch (update.verb) {
        case Verb::destroy:
            return require(info_of<Entity>(), true, "destroyed a ");
        case Verb::require:
        case Verb::require_unchanged:
            return require(*update.type, false, "read ");
        default:
            return require(*update.type, true, update.verb == Verb::apply ? "applied " : "wrote ");
    }
}

}  // namespace takt::detail
