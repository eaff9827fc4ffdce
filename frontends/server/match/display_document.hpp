#pragma once

#include "server/match/hosted_match.hpp"

#include <takt/display.hpp>
#include <takt/text.hpp>

namespace takt::frontend {

/// Makes the member "display" of one view. A function of the game's that fails costs only its own
/// part. The viewer is told which part, and only the log is told why, because that may be a secret.
class DisplayDocument {
public:
    /// `viewer` is null for a spectator.
    DisplayDocument(const HostedMatch& hosted, const Match& match, Entity viewer)
        : hosted_{hosted}, match_{match}, viewer_{viewer}, presenter_{match, viewer} {}

    /// Returns what `make` returns, or an empty result if it throws. `doing` follows "failed to".
    template <class Make>
    auto unless_it_fails(const Make& make, const std::string& doing) -> decltype(make()) {
        try {
            return make();
        } catch (...) {
            hosted_.warn("the rules have failed to " + doing + ": " + exception_text());
            problems_.push_back("The game's rules have failed to " + doing +
                                ". The server's log says why.");
            return {};
        }
    }

    /// `legal` are the viewer's legal actions.
    std::string text(const std::vector<Value>& legal);

private:
    [[nodiscard]] std::string facts() const;
    void look_for_stuck_bots();

    const HostedMatch& hosted_;
    const Match& match_;
    Entity viewer_;
    display::Presenter presenter_;
    std::vector<std::string> problems_;
};

}  // namespace takt::frontend
