#pragma once

#include "cli/commands.hpp"
#include "cli/output/flat_rows.hpp"
#include "cli/output/output_files.hpp"

namespace takt::detail {

class Catalog;

/// Streams the files of `--metrics` and `--panel`.
class Observations {
public:
    Observations(const Model& model, const RunArguments& arguments, Catalog& catalog,
                 OutputFiles& files);

    /// Writes the rows for the tick that has just run, if it is one to write.
    void write(const Model& model, const World& world);

    /// Names the panels that have had no rows to write.
    [[nodiscard]] std::vector<std::string> warnings() const;

private:
    struct Panel {
        std::string name;
        FlatRows rows;
        std::ostream* out;
        bool has_rows = false;
    };

    std::uint64_t every_;
    std::ostream* metrics_ = nullptr;
    std::vector<Panel> panels_;
};

}  // namespace takt::detail
