#include <takt/check.hpp>

#include "transaction/validator.hpp"

#include <algorithm>

namespace takt {

Check::Check(detail::Validator& validator, const Proposal& set, const detail::Invocation& call)
    : Context{validator.transaction().storage(), call},
      validator_{&validator},
      set_{set},
      constraint_{call.rule->id} {}

const World& Check::snapshot() const {
    return validator_->transaction().snapshot();
}

std::vector<Entity> Check::written(const Type& type) const {
    const detail::Transaction& transaction = validator_->transaction();
    const detail::Slot slot = data().slot_of(type.info(), detail::tag_of(Role::component));
    std::vector<Entity> entities;
    for (std::size_t i = transaction.set_start(); i != transaction.log().size(); ++i) {
        if (transaction.log()[i].slot == slot) {
            const std::uint32_t index = transaction.log()[i].row().index;
            const Entity current{index, data().generation(index)};
            // Destroying an entity has moved its index on to the next generation.
            entities.push_back(data().alive(current) ? current
                                                     : Entity{index, current.generation - 1});
        }
    }
    std::ranges::sort(entities);
    entities.erase(std::unique(entities.begin(), entities.end()), entities.end());
    return entities;
}

void Check::reject(std::string_view reason) {
    validator_->reject(Code::constraint, constraint_, reason);
}

void Check::raise(ValueView event) {
    validator_->raise(event);
}

}  // namespace takt
