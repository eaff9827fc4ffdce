#include "simulation/replay/archive_index.hpp"
#include "support/town.hpp"

namespace test {
namespace {

using takt::Archive;
using takt::detail::Encoder;
using takt::detail::Section;

TEST_CASE("a replay cut at any byte opens up to its last whole tick, and says that it was cut") {
    std::ostringstream out;
    Simulation sim = town();
    sim.record(out, {.keyframe_every = 3});
    std::vector<std::size_t> sizes{out.str().size()};  // What a crash after each tick would leave.
    std::vector hashes{sim.hash()};
    for (int tick = 0; tick != 4; ++tick) {
        run_town(sim, 1);
        sizes.push_back(out.str().size());
        hashes.push_back(sim.hash());
    }
    sim.stop_recording();
    const std::string whole = out.str();
    const Schedule rules = town_rules();
    std::uint64_t last = 0;
    for (std::size_t size = 0; size != whole.size(); ++size) {
        CAPTURE(size);
        if (size < sizes[0]) {
            CHECK_ERROR(Archive::from_bytes(whole.substr(0, size)), "was cut off");
            continue;
        }
        const Archive cut = Archive::from_bytes(whole.substr(0, size));
        const takt::Comparison result = verify(cut, rules);
        REQUIRE((cut.is_cut_off() && !result.ok() && !result.divergence));
        REQUIRE(result.hash == hashes.at(result.ticks));
        REQUIRE((result.ticks == 4 || size < sizes[result.ticks + 1]));
        REQUIRE(result.ticks >= std::exchange(last, result.ticks));
    }
    CHECK(Archive::from_bytes(whole.substr(0, sizes[2]) + std::string(4096, '\0')).is_cut_off());
    sim.load(Archive::from_bytes(whole.substr(0, sizes[2] + 5)));
    CHECK(sim.hash() == hashes[2]);
}

TEST_CASE("flipping any byte of a save or a replay is reported with its place") {
    Simulation sim = town();
    run_town(sim, 3);
    const std::string whole =
        GENERATE_REF(sim.save(), record_town(2, {.detail = takt::RecordOptions::Detail::full}));
    for (std::size_t at = 0; at != whole.size(); ++at) {
        std::string damaged = whole;
        damaged[at] = static_cast<char>(damaged[at] ^ (1 << at % 8));
        const std::string error = error_of([&] { return Archive::from_bytes(damaged).world(); });
        CAPTURE(at, error);
        const std::size_t place = error.find("damaged at byte ");
        REQUIRE(place != std::string::npos);
        REQUIRE(std::stoul(error.substr(place + 16)) <= at);
    }
    CHECK_ERROR(Archive::from_bytes(whole + "x").world(), "more follows its end");
    CHECK_ERROR(Archive::from_bytes("from,to,amount\n"), "no save or replay");
}

/// A file with sound checksums, whose sections are those of `bytes` as `edit` leaves them.
std::string rewritten(const std::string& bytes,
                      const std::function<void(Section, std::string&)>& edit) {
    const takt::detail::Source source{"", {}, bytes, bytes.size()};
    takt::detail::BlockReader in{source};
    std::string result;
    takt::detail::BlockWriter out{[&](std::string_view part) { result += part; }};
    for (std::string section; in.offset() != bytes.size();) {
        const Section kind = in.next(&section);
        edit(kind, section);
        out.write(kind, section);
    }
    out.flush();
    return result;
}

/// The error for a save whose world, after its hash, seed and clock, is what `fill` writes.
std::string lie(const std::function<void(Encoder&)>& fill) {
    Encoder out;
    out.raw(std::string(24 + 5, '\0'));
    fill(out);
    const std::string bytes =
        rewritten(Simulation{Schedule{}}.save(), [&](Section kind, std::string& section) {
            section = kind == Section::world ? std::string{out.bytes()} : section;
        });
    return error_of([&] { return Archive::from_bytes(bytes).world(); });
}

TEST_CASE("a length or count that lies is refused, where believing it would exhaust memory") {
    constexpr std::uint64_t vast = std::uint64_t{1} << 50U;
    const auto numbers = [](Encoder& out, std::initializer_list<std::uint64_t> list) {
        for (const std::uint64_t number : list) {
            out.number(number);
        }
    };
    const auto resource = [&](const takt::Type& field, std::initializer_list<std::uint64_t> value) {
        return lie([&](Encoder& out) {
            numbers(out, {0, 0, 1});
            out.type(takt::detail::info_of(takt::Type::record("Liar", {{"field", field}})));
            numbers(out, {1, 1, 0});
            numbers(out, value);
        });
    };
    const takt::Type whole = takt::type_of<std::int64_t>();
    const takt::Type longest = takt::Type::array(whole, 100'000'000);  // Near the limit of 1 GiB.
    CHECK_CONTAINS(lie([&](Encoder& out) { numbers(out, {vast}); }),
                   "a count of 1125899906842624 does not fit");
    CHECK_CONTAINS(lie([&](Encoder& out) { numbers(out, {0, vast}); }), "does not fit");
    CHECK_CONTAINS(resource(takt::type_of<std::string>(), {vast}), "does not fit");
    CHECK_CONTAINS(resource(takt::type_of<std::vector<std::monostate>>(), {vast}), "does not fit");
    CHECK_CONTAINS(resource(takt::Type::map(whole, whole), {vast}), "does not fit");
    CHECK_CONTAINS(resource(longest, {0}), "does not fit");
    CHECK_CONTAINS(resource(takt::Type::variant({longest, whole}), {1, 0}),
                   "times its size in memory");
    CHECK_CONTAINS(resource(takt::type_of<bool>(), {2}), "2 stands where at most 1 can");
    CHECK_CONTAINS(resource(whole, {0}), "does not have the hash");
    CHECK_CONTAINS(lie([&](Encoder& out) {
                       numbers(out, {0, 1, 1, 1});
                       out.type(takt::detail::info_of(takt::type_of<Purse>()));
                       numbers(out, {0, 1, UINT32_MAX - 1, 0});
                   }),
                   "a row of Purse belongs to nothing");
}

TEST_CASE("verify trusts no keyframe that it has not reproduced") {
    Simulation other = town();
    run_town(other, 3);
    other.spawn("cheat", Purse{1'000'000});
    std::string forged;
    rewritten(other.save(), [&](Section kind, std::string& section) {
        forged = kind == Section::world ? section : forged;
    });
    const bool keeps_hash = GENERATE(false, true);
    int keyframe = 0;
    const Archive replay = Archive::from_bytes(
        rewritten(record_town(8, {.keyframe_every = 3}), [&](Section kind, std::string& section) {
            if (kind == Section::world && keyframe++ == 1) {
                section = keeps_hash ? section.substr(0, 8) + forged.substr(8) : forged;
            }
        }));
    if (keeps_hash) {
        CHECK_ERROR(verify(replay, town_rules()), "does not have the hash");
    } else {
        CHECK_CONTAINS(to_string(verify(replay, town_rules())),
                       R"(Purse of #5 "cheat": {"coins":1000000} against absent)");
    }
}

}  // namespace
}  // namespace test
