return {
  value = function()
    error("<b>hoarse</b>")
  end,
}
