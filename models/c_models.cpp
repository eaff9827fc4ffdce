#include "models.hpp"

#include <takt/bundled_libraries.hpp>
#include <takt/c_models.hpp>

takt::ScriptHost takt::c_models() {
    return {models::all(), bundled_libraries()};
}
