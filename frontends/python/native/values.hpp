#pragma once

#include "python/native/convert.hpp"

namespace takt::python {

/// Values of one type that lie side by side, so that NumPy can view their numeric fields.
class Values {
public:
    Values(Shape& element, std::size_t count);

    /// Takes over a vector of `element`.
    Values(Shape& element, Value vector);

    [[nodiscard]] Shape& shape() const { return *shape_; }
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] ValueRef at(std::size_t index) const {
        return {shape_->type, first_ + index * stride_};
    }

    /// Like `at`, but a single value stands for any number of them.
    [[nodiscard]] ValueView repeated(std::size_t index) const { return at(size_ == 1 ? 0 : index); }

    /// Throws `Error` unless `repeated` gives `count` values of `element`.
    void require(const Shape& element, std::size_t count) const;

private:
    Shape* shape_;
    std::shared_ptr<Value> vector_;
    std::size_t size_;
    std::size_t stride_;
    std::byte* first_;
};

}  // namespace takt::python
