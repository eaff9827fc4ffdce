#pragma once

#include <takt/type.hpp>

namespace takt::detail {

/// A run-time enumeration that is stored as `integer`, with numbers of its own choosing.
Type enumeration_of(std::string name, const TypeInfo& integer, std::vector<Member> values);

}  // namespace takt::detail
