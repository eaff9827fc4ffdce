#pragma once

#include <takt/script.hpp>

namespace takt {

/// Returns the models that `takt_model_named` finds, and the libraries that scripts can use. To put
/// your own behind the C interface, define this in a library that `takt_add_c_library` builds.
///
///     takt::ScriptHost takt::c_models() { return {{town()}, takt::bundled_libraries()}; }
ScriptHost c_models();

}  // namespace takt
