// The files in page/, which the build puts into the library.

#pragma once

namespace takt::detail {

extern const char* const page_html;
extern const char* const page_css;
extern const char* const page_js;

}  // namespace takt::detail
