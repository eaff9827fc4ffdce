// Arrow's C stream interface, as its specification lays it out. Python supplies the buffers. They
// are copied, so that a consumer can release them on any thread and at any time.

#include "python/native/package.hpp"

namespace takt::python {
namespace {

struct ArrowSchema {
    const char* format;
    const char* name;
    const char* metadata;
    std::int64_t flags;
    std::int64_t child_count;
    ArrowSchema** children;
    ArrowSchema* dictionary;
    void (*release)(ArrowSchema*);
    void* owner;
};

struct ArrowArray {
    std::int64_t length;
    std::int64_t null_count;
    std::int64_t offset;
    std::int64_t buffer_count;
    std::int64_t child_count;
    const void** buffers;
    ArrowArray** children;
    ArrowArray* dictionary;
    void (*release)(ArrowArray*);
    void* owner;
};

struct ArrowStream {
    int (*get_schema)(ArrowStream*, ArrowSchema*);
    int (*get_next)(ArrowStream*, ArrowArray*);
    const char* (*get_last_error)(ArrowStream*);
    void (*release)(ArrowStream*);
    void* owner;
};

/// One array, from a tuple of its name, format, length, null count, buffers and children.
struct ArrowNode {
    explicit ArrowNode(const py::tuple& given)
        : name{given[0].cast<std::string>()},
          format{given[1].cast<std::string>()},
          length{given[2].cast<std::int64_t>()},
          null_count{given[3].cast<std::int64_t>()} {
        for (const py::handle buffer : given[4]) {
            if (buffer.is_none()) {
                pointers.push_back(nullptr);
                continue;
            }
            const auto array = py::array::ensure(buffer, py::array::c_style);
            const auto size = static_cast<std::size_t>(array.nbytes());
            std::vector<Int128>& aligned = buffers.emplace_back(size / sizeof(Int128) + 1);
            pointers.push_back(std::memcpy(aligned.data(), array.data(), size));
        }
        for (const py::handle child : given[5]) {
            children.push_back(std::make_shared<ArrowNode>(child.cast<py::tuple>()));
        }
    }

    std::string name;
    std::string format;
    std::int64_t length;
    std::int64_t null_count;
    std::vector<std::vector<Int128>> buffers;
    std::vector<const void*> pointers;
    std::vector<std::shared_ptr<ArrowNode>> children;
};

/// What an exported schema or array owns. A consumer may move a child out and release it apart.
template <class Exported>
struct Export {
    std::shared_ptr<ArrowNode> node;
    std::vector<Exported> children = std::vector<Exported>(node->children.size());
    std::vector<Exported*> pointers{};

    static void release(Exported* exported) {
        const std::unique_ptr<Export> self{static_cast<Export*>(exported->owner)};
        for (Exported& child : self->children) {
            child.release != nullptr ? child.release(&child) : void();
        }
        exported->release = nullptr;
    }

    static Exported of(const std::shared_ptr<ArrowNode>& node) {
        auto self = std::make_unique<Export>(Export{node});
        for (std::size_t i = 0; i != self->children.size(); ++i) {
            self->pointers.push_back(&(self->children[i] = of(node->children[i])));
        }
        const auto count = static_cast<std::int64_t>(self->children.size());
        Exported** const children = self->pointers.data();
        if constexpr (std::is_same_v<Exported, ArrowSchema>) {
            constexpr std::int64_t nullable = 2;
            return {node->format.c_str(),
                    node->name.c_str(),
                    nullptr,
                    nullable,
                    count,
                    children,
                    nullptr,
                    release,
                    self.release()};
        } else {
            return {node->length,
                    node->null_count,
                    0,
                    static_cast<std::int64_t>(node->pointers.size()),
                    count,
                    node->pointers.data(),
                    children,
                    nullptr,
                    release,
                    self.release()};
        }
    }
};

/// A stream of one batch.
struct OneBatch {
    std::shared_ptr<ArrowNode> root;
    bool was_read = false;

    template <class Exported>
    static int get(ArrowStream* stream, Exported* out) noexcept {
        auto& self = *static_cast<OneBatch*>(stream->owner);
        try {
            const bool is_at_end =
                std::is_same_v<Exported, ArrowArray> && std::exchange(self.was_read, true);
            *out = is_at_end ? Exported{} : Export<Exported>::of(self.root);
            return 0;
        } catch (const std::bad_alloc&) {
            return ENOMEM;
        }
    }

    static void release(ArrowStream* stream) {
        delete static_cast<OneBatch*>(stream->owner);
        stream->release = nullptr;
    }
};

py::object arrow_stream(const py::tuple& root) {
    static constexpr const char* capsule_name = "arrow_array_stream";
    auto* const batch = new OneBatch{std::make_shared<ArrowNode>(root)};
    auto* const stream = new ArrowStream{
        OneBatch::get<ArrowSchema>, OneBatch::get<ArrowArray>,
        [](ArrowStream*) -> const char* { return "out of memory"; }, OneBatch::release, batch};
    return checked(PyCapsule_New(stream, capsule_name, [](PyObject* capsule) {
        const std::unique_ptr<ArrowStream> held{
            static_cast<ArrowStream*>(PyCapsule_GetPointer(capsule, capsule_name))};
        held->release != nullptr ? held->release(held.get()) : void();
    }));
}

}  // namespace

void bind_arrow(py::module_& module) {
    module.def("arrow_stream", arrow_stream);
}

}  // namespace takt::python
