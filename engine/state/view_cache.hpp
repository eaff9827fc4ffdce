#pragma once

#include <takt/reader.hpp>

#include <boost/container/small_vector.hpp>

#include <mutex>

namespace takt::detail {

/// A pseudo-tag that records that a view read the clock.
inline constexpr StoreTag clock_tag = 4;

/// A pseudo-tag that records that a view read the list of stores.
inline constexpr StoreTag catalogue_tag = 5;

/// Caches a world's derived views, each with the versions of the stores it read. A copy of the
/// world inherits the cache. Versions only grow, so a view is current exactly when they all match.
class ViewCache {
public:
    ViewCache() = default;
    ViewCache(const ViewCache& other);
    ViewCache& operator=(const ViewCache&) = delete;
    ~ViewCache() = default;

    /// Returns a view, rebuilt if stale. `observer`, if any, is told of each store the view read.
    /// A recipe that is not a constant needs an `owner`, and its view is dropped once that expires.
    std::shared_ptr<const void> get(const ViewRecipe& recipe, const Shared<WorldData>& world,
                                    const ReadObserver* observer,
                                    const std::shared_ptr<const void>& owner = {});

private:
    struct Input {
        Type type;
        StoreTag tag;
        std::uint64_t version;
    };
    struct Built;

    std::shared_ptr<Built> build(const ViewRecipe& recipe, const Shared<WorldData>& world);

    // Recursive, because a view may be built from other views.
    mutable std::recursive_mutex mutex_;
    boost::container::small_vector<std::shared_ptr<const Built>, 2> views_;
    boost::container::small_vector<const ViewRecipe*, 2> building_;
};

}  // namespace takt::detail
