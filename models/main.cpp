#include "models.hpp"

#include <takt/bundled_libraries.hpp>
#include <takt/cli.hpp>

int main(int argc, char** argv) {
    return takt::run_command_line(argc, argv, takt::models::all(), takt::bundled_libraries());
}
