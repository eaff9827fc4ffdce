// Draws the world. Any component with numbers `x` and `y` is a map, and so is any table whose key
// has entities `from` and `to`. That covers the bundled grids, planes and networks, and a model's
// own.

#include "explorer/colouring.hpp"
#include "explorer/documents.hpp"
#include "input/json_action.hpp"
#include "input/place.hpp"

#include <boost/unordered/unordered_flat_map.hpp>

#include <cmath>
#include <set>

namespace takt::frontend {
namespace {

constexpr std::size_t max_spots = 40'000;
constexpr std::size_t bins_a_side = 200;
constexpr std::size_t max_nodes = 1000;
constexpr std::size_t max_edges = 5000;

bool has_field(const Type& record, const char* name, bool (*suits)(Kind)) {
    return record.kind() == Kind::record &&
           std::ranges::any_of(record.fields(), [&](const Field& field) {
               return field.name == name && suits(field.type.kind());
           });
}

/// Left, top, right and bottom.
using Window = std::array<double, 4>;

struct MapSpot {
    Entity entity;
    double x;
    double y;
};

Window bounds_of(const World& world, const Type& type, const std::vector<MapSpot>& spots,
                 double cell) {
    const Type shape = type_called(world, type.name() == "Cell"       ? "Grid"
                                          : type.name() == "Position" ? "Plane"
                                                                      : "");
    if (shape && has_field(shape, "width", is_number) && has_field(shape, "height", is_number)) {
        if (const ValueView size = world.try_get(Address::resource(shape))) {
            return {0, 0, number_of(size["width"]), number_of(size["height"])};
        }
    }
    Window bounds =
        spots.empty() ? Window{} : Window{spots[0].x, spots[0].y, spots[0].x, spots[0].y};
    for (const auto& [entity, x, y] : spots) {
        bounds = {std::min(bounds[0], x), std::min(bounds[1], y), std::max(bounds[2], x + cell),
                  std::max(bounds[3], y + cell)};
    }
    const double side = std::max(bounds[2] - bounds[0], bounds[3] - bounds[1]);
    const double least = side == 0 ? 1 : cell == 0 ? side / 4 : 1;
    return {bounds[0], bounds[1], std::max(bounds[2], bounds[0] + least),
            std::max(bounds[3], bounds[1] + least)};
}

Window window_in(const Question& question, const Window& whole) {
    const std::string text = question.text("window");
    if (text.empty()) {
        return whole;
    }
    const auto window = from_json(type_of<Window>(), '[' + text + ']').as<Window>();
    return window[2] > window[0] && window[3] > window[1]
               ? window
               : throw Error{"the map's window is empty"};
}

JsonObject draw_positions(const Question& question, const World& world, const Type& type,
                          Colouring& colours) {
    const bool has_cells = has_field(type, "x", is_integer) && has_field(type, "y", is_integer);
    std::vector<MapSpot> spots;
    for (const Entity entity : world.entities(type)) {
        const ValueView row = world.try_get(Address::component(type, entity));
        if (const MapSpot spot{entity, number_of(row["x"]), number_of(row["y"])};
            std::isfinite(spot.x + spot.y)) {
            spots.push_back(spot);
        }
    }
    const Window whole = bounds_of(world, type, spots, has_cells ? 1 : 0);
    const Window window = window_in(question, whole);
    std::erase_if(spots, [&](const MapSpot& spot) {
        return spot.x < window[0] || spot.y < window[1] || spot.x > window[2] || spot.y > window[3];
    });
    // Too many to draw: each bin stands for all the entities in it.
    const double side = std::max(window[2] - window[0], window[3] - window[1]) / bins_a_side;
    const double bin = spots.size() <= max_spots ? 0 : has_cells ? std::ceil(side) : side;
    boost::unordered_flat_map<std::pair<double, double>, std::size_t> bins;
    Curve places;
    std::vector<Entity> entities;
    for (auto [entity, x, y] : spots) {
        x = bin == 0 ? x : window[0] + std::floor((x - window[0]) / bin) * bin;
        y = bin == 0 ? y : window[1] + std::floor((y - window[1]) / bin) * bin;
        const std::size_t at = bin == 0
                                   ? places.points.size()
                                   : bins.try_emplace({x, y}, places.points.size()).first->second;
        if (at == places.points.size()) {
            places.points.push_back({x, y});
            bin == 0 ? entities.push_back(entity) : void();
        }
        colours.add(at, entity);
    }
    JsonObject object;
    object.add("kind", "positions")
        .add("whole", whole)
        .add("window", window)
        .add("count", spots.size());
    object.add("size", bin != 0 ? bin : has_cells ? 1 : 0).add("ids", entities);
    return object.add_json("places", places.document().text());
}

// Of a large network, the part that is drawn is the one around the page's `entity`.
JsonObject draw_network(const Question& question, const World& world, const Type& type,
                        Colouring& colours) {
    const bool has_layers =
        has_field(type.key(), "layer", [](Kind kind) { return kind == Kind::string; });
    std::set<std::string> layers;
    const auto table = world.table(type);
    for (const auto& [key, weight] : table) {
        layers.insert(has_layers ? key["layer"].as<std::string>() : "");
    }
    const std::string layer = layers.contains(question.text("layer")) || layers.empty()
                                  ? question.text("layer")
                                  : *layers.begin();
    std::vector<std::pair<Entity, Entity>> edges;
    std::map<Entity, std::vector<Entity>> neighbours;
    for (const auto& [key, weight] : table) {
        const std::pair edge{key["from"].as<Entity>(), key["to"].as<Entity>()};
        if ((!has_layers || key["layer"].as<std::string>() == layer) && world.alive(edge.first) &&
            world.alive(edge.second)) {
            edges.push_back(edge);
            neighbours[edge.first].push_back(edge.second);
            neighbours[edge.second].push_back(edge.first);
        }
    }
    std::vector<Entity> nodes;
    std::map<Entity, std::size_t> numbers;
    const auto reach = [&](Entity node) {
        if (nodes.size() != max_nodes && neighbours.contains(node) &&
            numbers.try_emplace(node, nodes.size()).second) {
            colours.add(nodes.size(), node);
            nodes.push_back(node);
        }
    };
    neighbours.size() > max_nodes ? reach(parse_id(question.text("entity"))) : void();
    auto unvisited = neighbours.begin();
    for (std::size_t next = 0; nodes.size() != std::min(max_nodes, neighbours.size());) {
        next == nodes.size() ? reach(unvisited++->first)
                             : void(std::ranges::for_each(neighbours.at(nodes[next++]), reach));
    }
    std::vector<std::array<std::uint64_t, 2>> links;
    for (const auto& [from, to] : edges) {
        if (numbers.contains(from) && numbers.contains(to) && links.size() != max_edges) {
            links.push_back({numbers.at(from), numbers.at(to)});
        }
    }
    std::vector<std::string> labels;
    std::ranges::transform(nodes, std::back_inserter(labels),
                           [&](Entity node) { return label_in(world, node); });
    JsonObject object;
    object.add("kind", "network")
        .add("layer", layer)
        .add("layers", std::vector<std::string>{layers.begin(), layers.end()});
    return object.add("count", neighbours.size())
        .add("edges", edges.size())
        .add("ids", nodes)
        .add("labels", labels)
        .add("links", links);
}

}  // namespace

std::vector<std::string> maps_in(const World& world) {
    std::vector<std::string> names;
    for (const Type& type : world.types(Role::component)) {
        if (has_field(type, "x", is_number) && has_field(type, "y", is_number) &&
            !type.name().ends_with("Velocity")) {
            const bool is_bundled = type.name() == "Cell" || type.name() == "Position";
            names.insert(is_bundled ? names.begin() : names.end(), type.name());
        }
    }
    const auto is_entity = [](Kind kind) { return kind == Kind::entity; };
    for (const Type& type : world.types(Role::table)) {
        if (has_field(type.key(), "from", is_entity) && has_field(type.key(), "to", is_entity) &&
            type.name() != "ReverseEdges") {
            names.push_back(type.name());
        }
    }
    return names;
}

JsonObject show_map(const Question& question) {
    const World world = question.world();
    const std::vector<std::string> maps = maps_in(world);
    if (maps.empty()) {
        throw Error{"there is nothing to draw at this tick"};
    }
    const Type type = type_called(world, std::ranges::count(maps, question.text("map")) != 0
                                             ? question.text("map")
                                             : maps[0]);
    Colouring colours{world, question.text("color"), type};
    JsonObject object = (type.kind() == Kind::table ? draw_network : draw_positions)(
        question, world, type, colours);
    return object.add("map", type.name()).add_json("colors", colours.document().text());
}

}  // namespace takt::frontend
