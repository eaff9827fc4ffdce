#pragma once

#include <takt/describe.hpp>
#include <takt/report.hpp>
#include <takt/world.hpp>

#include <span>

namespace takt {

class Match;

template <>
const detail::TypeInfo& detail::info_of<Value>();

}  // namespace takt

/// How a game looks to its players. A game declares that through `Game`, and none of it is part of
/// the state or the hash. docs/display.md describes how the server's page draws it.
namespace takt::display {

enum class Layout : std::uint8_t {
    grid,   ///< Rows of `columns` spots, from the top left.
    track,  ///< A loop, clockwise from the top left.
    cards,
    dice,  ///< Each spot's text is its number.
};
TAKT_DESCRIBE_ENUM(Layout, grid, track, cards, dice)

enum class Color : std::uint8_t {
    none,
    red,
    orange,
    yellow,
    green,
    blue,
    purple,
    brown,
    black,
    white
};
TAKT_DESCRIBE_ENUM(Color, none, red, orange, yellow, green, blue, purple, brown, black, white)

enum class Highlight : std::uint8_t { none, last, win };
TAKT_DESCRIBE_ENUM(Highlight, none, last, win)

/// One square, card or die.
struct Spot {
    std::string text{};
    std::string note{};            ///< Smaller text, such as a price.
    std::vector<Entity> pieces{};  ///< The players who have a piece here.
    Entity owner{};
    Color color = Color::none;
    Highlight highlight = Highlight::none;
    bool face_down = false;

    /// The action that a click submits. It need not be legal: the player is then told the reason.
    Value move{};
};
TAKT_DESCRIBE_AS(Spot, "takt.Spot", text, note, pieces, owner, color, highlight, face_down, move)

/// A board, a hand, a pile or a throw of dice.
struct Area {
    Layout layout = Layout::grid;
    std::string title{};
    std::vector<Spot> spots{};
    std::int32_t columns = 0;   ///< Of a grid. By default, it is as nearly square as it can be.
    Color color = Color::none;  ///< A grid with a color is drawn as a board with round holes.
};
TAKT_DESCRIBE_AS(Area, "takt.Area", layout, title, spots, columns, color)

/// All that is on the table.
struct Scene {
    std::vector<Area> areas{};
    std::string caption{};  ///< What is going on, such as what is being bid on.
};
TAKT_DESCRIBE_AS(Scene, "takt.Scene", areas, caption)

/// Returns a value in plain words, with entities by name, as in "Sell (estate forge, price 60)".
std::string in_words(const Reader& world, ValueView value);

/// Presents a match to one viewer. It calls the game's functions with the viewer's view of the
/// world, so they cannot show a secret. It throws what they throw, and is valid until the match
/// changes.
///
///     const takt::display::Presenter presenter{match, ann};
///     for (const takt::Value& action : match.legal_actions(ann)) {
///         offer(presenter.label(action));
///     }
class Presenter {
public:
    /// `viewer` is null for a spectator.
    Presenter(const Match& match, Entity viewer);

    /// Returns `Match::view_world`, which is built only once.
    [[nodiscard]] const World& seen() const;

    /// These return what was passed to `Game::explain`.
    [[nodiscard]] const std::string& goal() const;
    [[nodiscard]] const std::string& rules() const;

    /// Returns the names of the types that `Game::bookkeeping` keeps out of sight.
    [[nodiscard]] const std::vector<std::string>& bookkeeping() const;

    /// Returns the words for an action of the viewer's.
    [[nodiscard]] std::string label(ValueView action) const;

    /// These return nullopt if the game does not declare `show_table`, or `show_player`.
    [[nodiscard]] std::optional<Scene> scene() const;
    [[nodiscard]] std::optional<std::vector<std::string>> facts(Entity player) const;

    /// Returns the sentences for what has just happened: an accepted `action`, which may be empty,
    /// and then the `events`. `before` is the world in which the action was chosen.
    [[nodiscard]] std::vector<std::string> story(const World& before, const Event& action,
                                                 std::span<const Event> events) const;

private:
    [[nodiscard]] std::string sentence_for_action(const World& before, const Event& action) const;

    const Match& match_;
    Entity viewer_;
    mutable std::optional<World> seen_;
};

}  // namespace takt::display
