#pragma once

#include <takt/reader.hpp>

#include <boost/container/small_vector.hpp>

#include <mutex>

namespace takt::detail {

/// Stands for the clock among the stores that a view read.
inline constexpr StoreTag clock_tag = 4;

/// Stands for the list of stores itself.
inline constexpr StoreTag catalogue_tag = 5;

/// The derived views of one world, each with the versions of what it read. A copy of the world
/// inherits them, and since versions only grow, a view is current exactly when they still match.
class ViewCache {
public:
    ViewCache() = default;
    ViewCache(const ViewCache& other);
    ViewCache& operator=(const ViewCache&) = delete;
    ~ViewCache() = default;

    /// A current view. `observer`, if any, learns of all that the view read.
    std::shared_ptr<const void> get(const ViewRecipe& recipe, const Shared<WorldData>& world,
                                    const ReadObserver* observer);

private:
    struct Input {
        Type type;
        StoreTag tag;
        std::uint64_t version;
    };
    struct Built;

    std::shared_ptr<const Built> build(const ViewRecipe& recipe, const Shared<WorldData>& world);

    // Recursive, because a view may be built from other views.
    mutable std::recursive_mutex mutex_;
    boost::container::small_vector<std::shared_ptr<const Built>, 2> views_;
    boost::container::small_vector<const ViewRecipe*, 2> building_;
};

}  // namespace takt::detail
