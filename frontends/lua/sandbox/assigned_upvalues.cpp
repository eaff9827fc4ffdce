// Reads the bytecode that `lua_dump` has just written, whose layout is fixed within Lua 5.4.

#include "lua/sandbox/sandbox.hpp"

static_assert(LUA_VERSION_NUM == 504, "Takt needs Lua 5.4");

namespace takt::frontend {
namespace {

class Dump {
public:
    explicit Dump(std::string_view bytes) : bytes_{bytes} {}

    void skip(std::size_t count) { take(count); }

    void read_function(std::set<std::string>& assigned) {
        constexpr std::uint32_t set_upvalue = 10;
        text();    // The source's name.
        number();  // Its first and last lines.
        number();
        skip(3);
        std::set<std::size_t> targets;
        for (std::size_t left = number(); left != 0; --left) {
            std::uint32_t instruction = 0;
            std::memcpy(&instruction, take(sizeof instruction).data(), sizeof instruction);
            if ((instruction & 0x7FU) == set_upvalue) {
                targets.insert((instruction >> 16U) & 0xFFU);
            }
        }
        skip_constants();
        skip(3 * number());  // The upvalue descriptors.
        for (std::size_t left = number(); left != 0; --left) {
            read_function(assigned);
        }
        skip_lines_and_locals();
        for (std::size_t i = 0, count = number(); i != count; ++i) {
            if (const std::string_view name = text(); targets.contains(i)) {
                assigned.emplace(name);
            }
        }
    }

private:
    std::string_view take(std::size_t count) {
        if (count > bytes_.size()) {
            throw Error{"this build of Lua writes bytecode that Takt cannot read"};
        }
        return std::exchange(bytes_, bytes_.substr(count)).substr(0, count);
    }

    std::size_t number() {
        std::size_t value = 0;
        for (unsigned byte = 0; (byte & 0x80U) == 0;) {
            byte = static_cast<unsigned char>(take(1)[0]);
            value = (value << 7U) | (byte & 0x7FU);
        }
        return value;
    }

    std::string_view text() { return take(std::max<std::size_t>(number(), 1) - 1); }

    void skip_constants() {
        for (std::size_t left = number(); left != 0; --left) {
            const int type = take(1)[0] & 0x0F;
            if (type == LUA_TSTRING) {
                text();
            } else if (type == LUA_TNUMBER) {
                skip(sizeof(lua_Number));
            }
        }
    }

    void skip_lines_and_locals() {
        skip(number());
        for (std::size_t left = 2 * number(); left != 0; --left) {
            number();
        }
        for (std::size_t left = number(); left != 0; --left) {
            text();
            number();
            number();
        }
    }

    std::string_view bytes_;
};

}  // namespace

void add_assigned_upvalues(Lua lua, std::set<std::string>& names) {
    constexpr std::size_t header_size = 32;
    std::string bytes;
    const auto append = [](Lua, const void* piece, std::size_t size, void* to) {
        static_cast<std::string*>(to)->append(static_cast<const char*>(piece), size);
        return 0;
    };
    lua_dump(lua, append, &bytes, 0);
    Dump dump{bytes};
    dump.skip(header_size);
    dump.read_function(names);
}

}  // namespace takt::frontend
