// The page behind `takt explore`. Link `takt::explorer`.

#pragma once

#include <takt/model.hpp>

namespace takt {

/// A replay, and the model that can run it again.
struct ExploredReplay {
    Archive replay;
    Model model;
};

struct ExplorerOptions {
    std::uint16_t port = 0;  ///< 0 picks any free port.
    unsigned threads = 0;    ///< As in `Options`.

    // The start of a model that is run live.
    Seed seed{};
    Value parameters{};  ///< By default, the model's.
};

/// Serves the explorer to this machine alone, on threads of its own, until it is destroyed.
///
///     const takt::Explorer explorer{town()};
///     std::cout << "Open " << explorer.url() << ", and press Enter to stop.\n";
///     std::cin.get();
class Explorer {
public:
    /// Runs a model live. Both constructors throw `Error` if they cannot start or cannot listen.
    explicit Explorer(const Model& model, const ExplorerOptions& options = {});

    /// Opens one replay, or two at their first difference.
    explicit Explorer(const std::vector<ExploredReplay>& replays,
                      const ExplorerOptions& options = {});

    Explorer(const Explorer&) = delete;
    Explorer& operator=(const Explorer&) = delete;
    ~Explorer();

    [[nodiscard]] std::string url() const;

    /// Reloads a script into each live run, before its next tick, and tells the page. Returns the
    /// model after the reload. Throws `Error`, and changes nothing, if the script does not load.
    Model reload(const ReloadRequest& request);

private:
    struct Parts;

    std::unique_ptr<Parts> parts_;
};

}  // namespace takt
