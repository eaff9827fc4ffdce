#include "experiment/input/transcoding.hpp"

#include <unicode/ucnv.h>
#include <boost/locale/encoding_utf.hpp>

#include <map>
#include <memory>

namespace takt::frontend {

std::string to_utf8(std::string_view bytes, const char* encoding) {
    UErrorCode status = U_ZERO_ERROR;
    thread_local std::map<const char*, std::shared_ptr<UConverter>> converters;
    std::shared_ptr<UConverter>& converter = converters[encoding];
    if (!converter) {
        converter.reset(ucnv_open(encoding, &status), ucnv_close);
        ucnv_setToUCallBack(converter.get(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                            &status);
    }
    std::u16string units(bytes.size(), u'\0');
    const auto size = static_cast<std::int32_t>(bytes.size());
    units.resize(static_cast<std::size_t>(
        ucnv_toUChars(converter.get(), units.data(), size, bytes.data(), size, &status)));
    return boost::locale::conv::utf_to_utf<char>(units) + (U_FAILURE(status) != 0 ? "\xFF\n" : "");
}

}  // namespace takt::frontend
