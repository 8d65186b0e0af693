-- Uses a pattern in every way there is, and gives all the results as one text.
local function show(...)
  local values = table.pack(...)
  for at = 1, values.n do
    values[at] = type(values[at]) .. " " .. tostring(values[at])
  end
  return table.concat(values, ",")
end

return function(text, pattern, start)
  local results = {
    show(text:find(pattern)),
    show(text:find(pattern, start)),
    show(text:find(pattern, start, true)),
    show(text:match(pattern, start)),
    show(text:gsub(pattern, "<%0|%1%%>")),
    show(text:gsub(pattern, show, start)),
    show(text:gsub(pattern, { a = "A", b = false, [2] = 2.5 })),
  }
  for first, second in text:gmatch(pattern, start) do
    results[#results + 1] = show(first, second)
  end
  return table.concat(results, ";")
end
