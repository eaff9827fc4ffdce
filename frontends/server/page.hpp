// The contents of the files in page/, which the build embeds in the library.

#pragma once

namespace takt::frontend {

extern const char* const page_html;
extern const char* const page_css;
extern const char* const page_js;

}  // namespace takt::frontend
