takt_frontend(explorer)
takt_pages(takt_explorer BUNDLE explorer=pages/explorer/main.tsx
  FILES explorer_html=${PROJECT_SOURCE_DIR}/frontends/pages/explorer/explorer.html
        explorer_js=explorer.js explorer_css=explorer.css)
target_link_libraries(takt_explorer PRIVATE takt::experiment takt::server spdlog::spdlog)
