# Writes page.cpp from the files that the server sends. SOURCE is this folder.
file(READ ${SOURCE}/play.html page_html)
file(READ ${SOURCE}/../routes/openapi.json openapi_json)
file(READ play.css page_css)
file(READ play.js page_js)
file(READ takt-client.js client_js)
configure_file(${SOURCE}/page.cpp.in page.cpp @ONLY)
file(TOUCH page.cpp)
