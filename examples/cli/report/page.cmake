find_file(EBB_CHART_JS chart.min.js REQUIRED NO_DEFAULT_PATH
          PATHS /usr/share/javascript/chart.js
          DOC "chart.min.js of Chart.js 3, from Debian's libjs-chart.js or npm's chart.js")

# Compiles the report's page into `target`, with its style, its scripts and Chart.js inside it.
function(ebb_embed_report_page target)
  set(here ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  # They share one scope, and main.js runs at once, so it goes last.
  set(scripts words elements charts saving cost demand hosts main)
  list(TRANSFORM scripts REPLACE ".+" "${here}/\\0.js")
  set(script "")
  foreach(file IN LISTS scripts)
    file(READ ${file} text)
    string(APPEND script "\n${text}")
  endforeach()
  file(READ ${here}/theme.css theme)
  file(READ ${here}/page.css style)
  file(READ ${EBB_CHART_JS} chart_js)
  file(READ ${here}/page.html page)
  string(CONFIGURE "${page}" page @ONLY)

  set(source ${CMAKE_CURRENT_BINARY_DIR}/report_page.cpp)
  configure_file(${here}/page.cpp.in ${source} @ONLY)
  set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)
  target_sources(${target} PRIVATE ${source})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
               ${scripts} ${here}/theme.css ${here}/page.css ${here}/page.html ${EBB_CHART_JS})
endfunction()
