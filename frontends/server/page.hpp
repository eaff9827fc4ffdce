// The bundled page and client, and routes/openapi.json, which the build embeds in the
// library.

#pragma once

namespace takt::frontend {

extern const char* const page_html;
extern const char* const page_css;
extern const char* const page_js;
extern const char* const client_js;
extern const char* const openapi_json;

}  // namespace takt::frontend
