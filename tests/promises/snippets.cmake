# cmake -DROOT=FOLDER -DPAGES=LIST -DCONTEXT=FILE -DOUT=FILE -P snippets.cmake
#
# Writes the context with each @PAGE N@ replaced by that page's Nth block of C++. The compiler's errors name the page's
# own lines. It fails on a block that has no place, and on a place that has no block.
cmake_minimum_required(VERSION 3.25)

# The number of the line that the text ends on.
function(last_line text result)
  string(REGEX REPLACE "[^\n]" "" breaks "${text}")
  string(LENGTH "${breaks}." line)
  set(${result} ${line} PARENT_SCOPE)
endfunction()

file(READ ${CONTEXT} context)
set(unit "${context}")

foreach(page ${PAGES})
  file(READ ${ROOT}/${page} rest)
  set(passed "")
  set(count 0)

  while(rest MATCHES "```(cpp|c\\+\\+)\n")
    string(FIND "${rest}" "${CMAKE_MATCH_0}" start)
    string(LENGTH "${CMAKE_MATCH_0}" fence)
    math(EXPR start "${start} + ${fence}")
    string(SUBSTRING "${rest}" 0 ${start} before)
    string(SUBSTRING "${rest}" ${start} -1 rest)
    string(APPEND passed "${before}")
    last_line("${passed}" line)

    string(FIND "${rest}" "```" end)
    string(SUBSTRING "${rest}" 0 ${end} block)

    math(EXPR count "${count} + 1")
    set(place "@${page} ${count}@")
    string(FIND "${context}" "${place}" at)
    if(at EQUAL -1)
      message(FATAL_ERROR "${page}:${line}: nothing compiles this block. Put ${place} in ${CONTEXT}.")
    endif()

    string(SUBSTRING "${context}" 0 ${at} before)
    last_line("${before}" resumed)
    string(REPLACE "${place}" "#line ${line} \"${ROOT}/${page}\"\n${block}#line ${resumed} \"${CONTEXT}\"\n"
           unit "${unit}")
  endwhile()
endforeach()

if(unit MATCHES "@[^@\n]+\\.md [0-9]+@")
  message(FATAL_ERROR "${CONTEXT}: there is no block for ${CMAKE_MATCH_0}.")
endif()
file(WRITE ${OUT} "${unit}")
