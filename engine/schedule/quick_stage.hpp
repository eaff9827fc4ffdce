#pragma once

#include "schedule/reporter.hpp"

namespace takt::detail {

/// The short way through a stage in a world of one page. A `plain` stage only rewrites rows in
/// place, so there is nothing to resolve, validate or commit, and its loops can simply run one by
/// one. Gives false, having done nothing, if the stage must go the long way.
bool run_quickly(Transaction& transaction, const Moment& moment, Reporter& reporter);

}  // namespace takt::detail
