#pragma once

#include <takt/type.hpp>

namespace takt::detail {

/// Returns a run-time enumeration that is stored as `integer`, with explicit enumerator values.
Type enumeration_of(std::string name, const TypeInfo& integer, std::vector<Member> values);

}  // namespace takt::detail
