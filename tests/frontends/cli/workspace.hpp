#pragma once

#include "support/toys.hpp"

#include <takt/cli.hpp>

#include <boost/json.hpp>

#include <filesystem>

namespace test {

struct Result {
    int status = 0;
    std::string out;
    std::string err;
};

/// An empty working folder, and the command line over the bundled models and two more: `game` has
/// several actions, every kind of parameter and a system that can fail, and `herd` births and
/// deaths.
class Workspace {
public:
    Workspace();
    Workspace(const Workspace&) = delete;
    Workspace& operator=(const Workspace&) = delete;
    ~Workspace();

    static void write(const std::string& name, std::string_view bytes);
    static std::string read(const std::string& name);

    /// `arguments` is split at spaces.
    static Result takt(const std::string& arguments);

    /// What it printed as JSON.
    static boost::json::value parsed(const Result& result);

    /// Runs `bank` on a file with these bytes.
    static Result bank(std::string_view bytes, const std::string& more_arguments = "");

    /// The same, giving each account and its balance, or else the error.
    static std::string balances(std::string_view bytes, const std::string& more_arguments = "");

private:
    std::filesystem::path previous_ = std::filesystem::current_path();
    std::filesystem::path folder_;
};

}  // namespace test
