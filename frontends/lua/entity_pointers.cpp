// Where a pointer has 32 bits, most entities still fit in one. The others get a number from a
// table.

#include "lua/lua.hpp"

#include <map>

namespace takt::frontend {
namespace {

constexpr std::uint32_t index_bits = 20;
constexpr std::uint32_t first_numbered = 1U << 31U;

struct Numbered {
    std::vector<Entity> entities;
    std::map<Entity, std::uint32_t> numbers;
};

Numbered numbered;

}  // namespace

std::uint32_t narrowed_entity(Entity entity) {
    if (entity.index < 1U << index_bits && entity.generation < first_numbered >> index_bits) {
        return entity.generation << index_bits | entity.index;
    }
    if (const auto known = numbered.numbers.find(entity); known != numbered.numbers.end()) {
        return known->second;
    }
    numbered.entities.push_back(entity);
    return numbered.numbers[entity] =
               first_numbered + static_cast<std::uint32_t>(numbered.entities.size() - 1);
}

Entity widened_entity(std::uint32_t bits) {
    return bits < first_numbered ? Entity{bits % (1U << index_bits), bits >> index_bits}
                                 : numbered.entities[bits - first_numbered];
}

}  // namespace takt::frontend
