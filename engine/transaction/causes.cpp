#include "transaction/causes.hpp"

namespace takt::detail {

Cause Causes::of(const SetRecord& set, const UpdateRecord* operation) {
    for (const auto& [noted_set, cause] : noted_) {
        by_set_.insert_or_assign(noted_set, cause);
    }
    noted_.clear();
    if (const auto found = by_set_.find(&set); found != by_set_.end()) {
        return {found->second.kind, Value{found->second.value}};
    }
    return operation == nullptr
               ? Cause{}
               : Cause{Cause::Kind::operation, Value{view_of(*operation->type, operation->value)}};
}

}  // namespace takt::detail
