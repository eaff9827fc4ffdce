#include <takt/value.hpp>

#include "base/types/canonical.hpp"
#include "base/types/children.hpp"

#include <takt/error.hpp>

namespace takt {
namespace {

using detail::TypeInfo;

[[noreturn]] void throw_is_not(const TypeInfo& type, const char* wanted) {
    throw Error{type.name + " is not " + wanted};
}

inline void require(bool condition, const TypeInfo& type, const char* wanted) {
    if (!condition) [[unlikely]] {
        throw_is_not(type, wanted);
    }
}

[[noreturn]] void throw_past_end(const ValueView& value, std::size_t index) {
    throw Error{"index " + std::to_string(index) + " is past the end of a " +
                detail::info_of(value).name + " of size " + std::to_string(value.size())};
}

inline void check_index(const ValueView& value, std::size_t index) {
    if (index >= value.size()) [[unlikely]] {
        throw_past_end(value, index);
    }
}

ValueRef as_ref(ValueView view) {
    return detail::ref_of(detail::info_of(view), const_cast<void*>(view.data()));
}

}  // namespace

void ValueView::throw_empty() {
    throw Error{"this value is empty: test it before use"};
}

const void* detail::data_as(const ValueView& value, const TypeInfo& expected) {
    if (const TypeInfo& given = info_of(value); given != expected) {
        throw Error{"expected a value of type " + expected.name + ", but got " + given.name};
    }
    return value.data();
}

ValueView ValueView::operator[](std::string_view field) const {
    require(info().kind == Kind::record, *type_, "a record, so it has no fields");
    const detail::Member& member = detail::member_named(*type_, field);
    return {*member.type, static_cast<const std::byte*>(data_) + member.offset};
}

std::size_t ValueView::size() const {
    require(has_children(info().kind), *type_, "a container");
    return detail::child_count(*type_, data_);
}

ValueView ValueView::at(std::size_t index) const {
    check_index(*this, index);
    return {detail::child_type(*type_, data_, index), detail::child_of(*type_, data_, index)};
}

const std::string& ValueView::name_at(std::size_t index) const {
    require(kind() == Kind::record || kind() == Kind::variant, *type_, "a record or a variant");
    check_index(*this, index);
    return (kind() == Kind::record ? type_->members[index] : detail::alternative_of(*type_, data_))
        .name;
}

Int128 ValueView::units() const {
    require(is_number(kind()) && !is_float(kind()), *type_, "a whole or exact number");
    return detail::load_units(kind(), data_);
}

bool ValueRef::set_units(Int128 units) const {
    require(is_number(kind()) && !is_float(kind()), *type_, "a whole or exact number");
    return detail::store_units(kind(), data(), units);
}

ValueView ValueView::key_at(std::size_t index) const {
    require(info().kind == Kind::map, *type_, "a map");
    check_index(*this, index);
    return {*type_->key, type_->container.key(data_, index)};
}

bool operator==(const ValueView& a, const ValueView& b) {
    if (!a || !b) {
        return !a && !b;
    }
    return *a.type_ == *b.type_ && detail::equal(*a.type_, a.data_, b.data_);
}

ValueRef ValueRef::operator[](std::string_view field) const {
    return as_ref(ValueView::operator[](field));
}

ValueRef ValueRef::at(std::size_t index) const {
    return as_ref(ValueView::at(index));
}

void ValueRef::assign(ValueView other) const {
    detail::assign(info(), data(), detail::data_as(other, info()));
}

void ValueRef::resize(std::size_t size) const {
    const Kind kind = info().kind;
    require(kind == Kind::vector || (kind == Kind::optional && size <= 1) ||
                (kind == Kind::map && size == 0),
            *type_, "a container that can take this size");
    type_->container.resize(*type_, data(), size);
}

ValueRef ValueRef::emplace(ValueView key) const {
    require(info().kind == Kind::map, *type_, "a map");
    return {*type_->element,
            type_->container.emplace(*type_, data(), detail::data_as(key, *type_->key))};
}

ValueRef ValueRef::select(std::string_view alternative) const {
    require(info().kind == Kind::variant, *type_, "a variant");
    const auto index = &detail::member_named(*type_, alternative) - type_->members.data();
    type_->container.resize(*type_, data(), static_cast<std::size_t>(index));
    return at(0);
}

Value::Value(Type type) : owner_{std::move(type)} {
    require(owner_.kind() != Kind::table, detail::info_of(owner_), "a value but a table");
    construct(detail::info_of(owner_), nullptr);
}

Value& Value::operator=(const Value& other) {
    if (this != &other) {
        *this = Value{other};
    }
    return *this;
}

Value& Value::operator=(Value&& other) noexcept {
    if (this != &other) {
        if (data_ != nullptr) {
            release();
        }
        take(other);
    }
    return *this;
}

void Value::construct(const TypeInfo& type, const void* source) {
    if (type.run_time && !owner_) {
        owner_ = detail::type_from(type);
    }
    const auto free_storage = [](void* storage) { ::operator delete(storage); };
    std::unique_ptr<void, decltype(free_storage)> heap{
        type.size > inline_size ? ::operator new(type.size) : nullptr, free_storage};
    void* storage = heap ? heap.get() : inline_.data();
    if (source == nullptr) {
        type.lifetime.construct(type, storage);
    } else {
        detail::copy_construct(type, storage, source);
    }
    type_ = &type;
    data_ = heap ? heap.release() : storage;
}

void Value::take(Value& other) noexcept {
    owner_ = std::move(other.owner_);
    type_ = std::exchange(other.type_, nullptr);
    data_ = std::exchange(other.data_, nullptr);
    if (data_ == other.inline_.data()) {
        if (!detail::copy_words(*type_, inline_.data(), other.inline_.data())) {
            type_->lifetime.move(*type_, inline_.data(), other.inline_.data());
            detail::destroy(*type_, other.inline_.data());
        }
        data_ = inline_.data();
    }
}

void Value::release() noexcept {
    void* storage = const_cast<void*>(std::exchange(data_, nullptr));
    detail::destroy(*type_, storage);
    if (storage != inline_.data()) {
        ::operator delete(storage);
    }
}

}  // namespace takt
