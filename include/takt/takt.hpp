#pragma once

// All of takt::core. The command line, takt::cli, is in <takt/cli.hpp>.

#include <takt/archive.hpp>
#include <takt/comparison.hpp>
#include <takt/decimal.hpp>
#include <takt/describe.hpp>
#include <takt/diagnosis.hpp>
#include <takt/fixed.hpp>
#include <takt/history.hpp>
#include <takt/journal.hpp>
#include <takt/json.hpp>
#include <takt/lockstep.hpp>
#include <takt/match.hpp>
#include <takt/math.hpp>
#include <takt/model.hpp>
#include <takt/playback.hpp>
#include <takt/playtest.hpp>
#include <takt/random.hpp>
#include <takt/schedule.hpp>
#include <takt/simulation.hpp>
#include <takt/tracked.hpp>
#include <takt/world.hpp>
