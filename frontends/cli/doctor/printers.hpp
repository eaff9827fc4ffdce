#pragma once

#include <takt/diagnosis.hpp>

#include <ostream>

namespace takt::frontend {

// Each is in the file of its name.
void print_text(std::ostream& out, const Diagnosis& diagnosis);
void print_dot(std::ostream& out, const std::string& model, const Diagnosis& diagnosis);

}  // namespace takt::frontend
