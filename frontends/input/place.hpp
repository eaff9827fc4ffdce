#pragma once

#include <takt/playback.hpp>

namespace takt::frontend {

/// A row, or a part of one at any depth, as a person names it: `ann` and `Purse.items[2].price`.
class Place {
public:
    /// `row` is an entity's name or id, a table's key, or "resource". An entity that is gone at the
    /// playback's tick is searched for from the start. Throws `Error`, with the nearest valid name.
    Place(const Playback& playback, const std::string& row, const std::string& path);

    /// Returns the address of the row, or of the field that holds the place.
    [[nodiscard]] const Address& address() const { return *address_; }

    /// Returns the place's value, or an empty view. The world may be from across a reload.
    [[nodiscard]] ValueView value_in(const World& world) const;

    /// Narrows writes to `address()` to the place, and drops those that leave it as it was.
    [[nodiscard]] std::vector<Write> narrowed(std::vector<Write> writes) const;

    /// As `takt::why`, for the place.
    [[nodiscard]] std::vector<Write> why(const Playback& playback, const WhyOptions& options) const;

private:
    std::optional<Address> address_;
    std::vector<std::string> steps_;  ///< Field names, indices and keys, from the row down.
};

/// Returns an entity's name if it has one, and otherwise its id.
std::string label_in(const Reader& world, Entity entity);

/// Returns `world` or, if the write's actor is gone from it, the world before the write's tick,
/// which knows its name.
World world_naming(const Write& write, const World& world, Playback playback);

}  // namespace takt::frontend
