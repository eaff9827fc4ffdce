#pragma once

// All of takt::core. The command line, takt::cli, is in <takt/cli.hpp>.

#include <takt/decimal.hpp>
#include <takt/describe.hpp>
#include <takt/fixed.hpp>
#include <takt/json.hpp>
#include <takt/math.hpp>
#include <takt/random.hpp>
#include <takt/schedule.hpp>
#include <takt/simulation.hpp>
#include <takt/world.hpp>
