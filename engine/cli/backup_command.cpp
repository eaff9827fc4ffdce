#include "cli/commands.hpp"

#ifdef TAKT_WITH_SERVER

#include "server/backup.hpp"

#include <takt/server.hpp>

namespace takt::detail {
namespace {

std::string count_of_matches(std::int64_t count) {
    return std::to_string(count) + (count == 1 ? " match" : " matches");
}

}  // namespace

int back_up_matches(const BackupArguments& arguments, const Console& console) {
    const std::int64_t matches =
        back_up_database(arguments.data.value_or(ServerOptions{}.data), arguments.file);
    console.out << "backed up " << count_of_matches(matches) << " to " << arguments.file << '\n';
    return 0;
}

int restore_matches(const BackupArguments& arguments, const Console& console) {
    const std::string folder = arguments.data.value_or(ServerOptions{}.data);
    const Restored restored = restore_database(arguments.file, folder);
    console.out << "restored " << count_of_matches(restored.matches) << " to " << folder << '\n';
    if (!restored.earlier.empty()) {
        console.out << "the database that was there is kept as " << restored.earlier << '\n';
    }
    return 0;
}

}  // namespace takt::detail

#else

int takt::detail::back_up_matches(const BackupArguments& /*arguments*/,
                                  const Console& /*console*/) {
    throw Error{"this program was built without the server"};
}

int takt::detail::restore_matches(const BackupArguments& /*arguments*/,
                                  const Console& /*console*/) {
    throw Error{"this program was built without the server"};
}

#endif
